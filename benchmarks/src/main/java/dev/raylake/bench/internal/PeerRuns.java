package dev.raylake.bench.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Runs the peers of one case, each in a process of its own, and verifies what they wrote. */
final class PeerRuns {
  private record Run(Meter.Reading process, JsonNode printed) {}

  private final Bench bench;
  private final String source;
  private final Map<String, Long> expected;
  private final List<Peer> peers;

  PeerRuns(Bench bench, String source, Map<String, Long> expected, Peer... peers) {
    this.bench = bench;
    this.source = source;
    this.expected = expected;
    this.peers = bench.settings.peers() ? List.of(peers) : List.of();
  }

  /** Reports the times that each peer takes of itself, for writing so many rows. */
  void warm(long rows, List<String> flags) {
    for (Peer peer : peers) {
      Optional<Run> run = run(peer, bench.settings.runs(), flags);
      JsonNode printed = run.map(Run::printed).orElse(MissingNode.getInstance());
      long peak = peer.hasWorkers() ? 0 : run.map(done -> done.process.peakMemory()).orElse(0L);
      double cpu = peer.hasWorkers() ? 0 : printed.path("cpu").asDouble();
      report(
          peer,
          printed
              .path("seconds")
              .valueStream()
              .map(time -> new Meter.Reading(time.asDouble(), cpu, peak))
              .toList(),
          rows,
          printed);
    }
  }

  void wholeProcess() {
    for (Peer peer : peers) {
      List<Run> runs =
          Stream.generate(() -> run(peer, 0, List.of()))
              .limit(bench.settings.runs())
              .takeWhile(Optional::isPresent)
              .flatMap(Optional::stream)
              .toList();
      boolean finished = runs.size() == bench.settings.runs();
      report(
          peer,
          finished ? runs.stream().map(Run::process).toList() : List.of(),
          Checksums.rows(expected),
          finished ? runs.get(0).printed : MissingNode.getInstance());
    }
  }

  private void report(Peer peer, List<Meter.Reading> readings, long rows, JsonNode printed) {
    bench.report(
        peer.title,
        printed.path("version").asText(),
        readings,
        rows,
        printed.path("bytes").asLong(),
        Map.of());
  }

  private Optional<Run> run(Peer peer, int runs, List<String> flags) {
    Target target = bench.localTarget(peer.format);
    Optional<Meter.Reading> process =
        bench.runProcess(peer.command(bench.settings.local(), source, target.place(), runs, flags));
    if (process.isEmpty()) {
      LoggerFactory.getLogger(PeerRuns.class)
          .warn("{} failed or took too long: {}", peer.title, bench.lastError());
      return Optional.empty();
    }
    bench.verifyAndRemove(peer.title, target, expected);
    try {
      String line =
          Files.readAllLines(bench.output()).stream()
              .filter(each -> each.startsWith("{\"seconds"))
              .findFirst()
              .orElse("{}");
      return Optional.of(new Run(process.get(), new ObjectMapper().readTree(line)));
    } catch (IOException e) {
      throw StorageErrors.cannot("read the result of " + peer.title, e);
    }
  }
}
