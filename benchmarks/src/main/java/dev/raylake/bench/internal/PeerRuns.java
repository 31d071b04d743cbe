package dev.raylake.bench.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Runs the peers of one case, in processes of their own, and verifies what they wrote. Their runs
 * alternate with Raylake's, so that a change in the machine's speed affects both alike.
 */
final class PeerRuns {
  private static final class Tally {
    final List<Meter.Reading> readings = new ArrayList<>();
    JsonNode printed = MissingNode.getInstance();
    boolean failed;
  }

  private final Bench bench;
  private final String source;
  private final Map<String, Long> expected;
  private final List<String> flags;
  private final Map<Peer, Tally> tallies = new LinkedHashMap<>();

  PeerRuns(
      Bench bench, String source, Map<String, Long> expected, List<String> flags, Peer... peers) {
    this.bench = bench;
    this.source = source;
    this.expected = expected;
    this.flags = flags;
    Stream.of(peers)
        .filter(peer -> bench.settings.peers().contains(peer.title))
        .forEach(peer -> tallies.put(peer, new Tally()));
  }

  /** Times one whole process of each peer. */
  void wholeProcessTurn() {
    tallies.keySet().forEach(peer -> run(peer, 0));
  }

  /** Times one warm run of each peer that starts quickly. */
  void warmTurn() {
    tallies.keySet().stream().filter(peer -> !peer.hasWorkers()).forEach(peer -> run(peer, 1));
  }

  /** Gives the peers that start slowly all their runs at once, and reports on every peer. */
  void finish(long rows) {
    tallies.forEach(
        (peer, tally) -> {
          if (peer.hasWorkers()) {
            run(peer, bench.settings.runs());
          }
          bench.report(
              peer.title,
              tally.printed.path("version").asText(),
              tally.failed ? List.of() : tally.readings,
              rows,
              tally.printed.path("bytes").asLong(),
              Map.of());
        });
  }

  private void run(Peer peer, int warmRuns) {
    Tally tally = requireNonNull(tallies.get(peer));
    if (tally.failed) {
      return;
    }
    Target target = bench.localTarget(peer.format);
    Optional<Meter.Reading> process =
        bench.runProcess(
            peer.command(bench.settings.local(), source, target.place(), warmRuns, flags));
    if (process.isEmpty()) {
      tally.failed = true;
      LoggerFactory.getLogger(PeerRuns.class)
          .warn("{} failed or took too long: {}", peer.title, bench.lastError());
      return;
    }
    bench.verifyAndRemove(peer.title, target, expected);
    tally.printed = printedBy(peer);
    if (warmRuns == 0) {
      tally.readings.add(process.get());
    }
    double cpu = peer.hasWorkers() ? 0 : tally.printed.path("cpu").asDouble();
    long peak = peer.hasWorkers() ? 0 : process.get().peakMemory();
    tally
        .printed
        .path("seconds")
        .forEach(time -> tally.readings.add(new Meter.Reading(time.asDouble(), cpu, peak)));
  }

  private JsonNode printedBy(Peer peer) {
    try {
      return new ObjectMapper()
          .readTree(
              Files.readAllLines(bench.output()).stream()
                  .filter(line -> line.startsWith("{\"seconds"))
                  .findFirst()
                  .orElse("{}"));
    } catch (IOException e) {
      throw StorageErrors.cannot("read the result of " + peer.title, e);
    }
  }
}
