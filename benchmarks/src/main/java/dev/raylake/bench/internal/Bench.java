package dev.raylake.bench.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.raylake.Dataset;
import dev.raylake.Raylake;
import dev.raylake.api.RaylakeException;
import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Runs cases one after another, verifies what each wrote, and collects the measurements. */
public final class Bench {
  /**
   * What to run on.
   *
   * @param source TPC-H lineitem as Parquet, or empty to generate it
   * @param scratch a new folder for the tables
   * @param local a new folder on this machine
   * @param self the command that starts {@code raylake} as a new process
   */
  public record Settings(
      Optional<String> source,
      double scale,
      int runs,
      boolean peers,
      Location scratch,
      Path local,
      List<String> self,
      Storage storage) {}

  /** One run's work. Only {@code timed} is measured. */
  record Work(
      Target.Format format,
      Consumer<Target> prepare,
      ToLongFunction<Target> timed,
      Map<String, Long> expected) {}

  final Raylake lake;
  final Settings settings;
  private final Consumer<Measurement> results;
  private final Map<String, String> inputs = new HashMap<>();
  private final Map<String, Map<String, Long>> checksums = new HashMap<>();
  private String name = "";

  public Bench(Raylake lake, Settings settings, Consumer<Measurement> results) {
    this.lake = lake;
    this.settings = settings;
    this.results = results;
  }

  public void run(List<String> cases) {
    try {
      for (String each : cases) {
        name = each;
        Cases.named(each).accept(this);
      }
    } finally {
      remove(settings.scratch);
      remove(Location.of(settings.local));
    }
  }

  String lineitem() {
    return settings.source.orElseGet(
        () -> input("lineitem", () -> lake.read(new TpchSource("lineitem", settings.scale))));
  }

  /** Returns a folder of Parquet files that is written once for all cases. */
  String input(String key, Supplier<Dataset> rows) {
    String folder = settings.scratch.resolve("input/" + key).toString();
    if (inputs.putIfAbsent(key, folder) == null) {
      rows.get().writeParquet(folder);
    }
    return folder;
  }

  Map<String, Long> checksumsOf(String folder) {
    return checksums.computeIfAbsent(folder, same -> Checksums.of(lake.readParquet(folder)));
  }

  Target newTarget(Target.Format format) {
    String id = UUID.randomUUID().toString();
    return new Target(
        lake, format, settings.scratch.resolve(id), settings.local.resolve(id + ".db"));
  }

  /** Times the work after two runs that warm the JVM up. */
  void warm(Work work) {
    List<Meter.Reading> readings = new ArrayList<>();
    long[] bytes = {0};
    double preparing = 0;
    for (int run = -Math.min(2, settings.runs); run < settings.runs; run++) {
      Target target = newTarget(work.format);
      preparing = Meter.inThisProcess(() -> work.prepare.accept(target)).seconds();
      Meter.Reading reading = Meter.inThisProcess(() -> bytes[0] = work.timed.applyAsLong(target));
      if (run >= 0) {
        readings.add(reading);
        verify(target, work.expected);
      }
      remove(target.place());
    }
    report(
        Measurement.OURS,
        readings,
        Checksums.rows(work.expected),
        bytes[0],
        preparing < 0.001 ? Map.of() : Map.of("preparingSeconds", preparing));
  }

  /** Times {@code raylake write} as a whole process, and the peers likewise. */
  void wholeProcess(Target.Format format, String source, List<String> flags, Peer... peers) {
    List<Meter.Reading> readings = new ArrayList<>();
    Map<String, Long> expected = checksumsOf(source);
    for (int run = 0; run < settings.runs; run++) {
      Path folder = settings.local.resolve(UUID.randomUUID().toString());
      List<String> to =
          format == Target.Format.DELTA
              ? List.of("delta:" + folder)
              : List.of("iceberg:db.t", "--warehouse", folder.toString());
      readings.add(
          Meter.asProcess(
                  Stream.of(settings.self, List.of("write", source, "--to"), to, flags)
                      .flatMap(List::stream)
                      .toList(),
                  output())
              .orElseThrow(
                  () -> new RaylakeException("`raylake write` failed in case " + name + ".")));
      verify(new Target(lake, format, Location.of(folder), folder.resolve("catalog.db")), expected);
      remove(Location.of(folder));
    }
    report(Measurement.OURS, readings, Checksums.rows(expected), 0, Map.of());
    for (Peer peer : settings.peers ? peers : new Peer[0]) {
      List<String> command = peer.command(settings.local, source, 0, List.of());
      report(
          peer.title,
          IntStream.range(0, settings.runs)
              .boxed()
              .flatMap(run -> Meter.asProcess(command, output()).stream())
              .toList(),
          Checksums.rows(expected),
          0,
          Map.of());
    }
  }

  private void verify(Target target, Map<String, Long> expected) {
    Map<String, Long> actual = Checksums.of(target.read());
    if (!actual.equals(expected)) {
      throw new RaylakeException(
          "Case "
              + name
              + " wrote other rows than its source has. Checksums: "
              + actual
              + ", expected "
              + expected
              + ".");
    }
  }

  void report(
      String engine,
      List<Meter.Reading> readings,
      long rows,
      long bytes,
      Map<String, Double> notes) {
    results.accept(
        new Measurement(
            name,
            engine,
            readings.stream().map(Meter.Reading::seconds).toList(),
            rows,
            readings.stream().mapToDouble(Meter.Reading::cpuSeconds).average().orElse(0),
            readings.stream().mapToLong(Meter.Reading::peakMemory).max().orElse(0),
            bytes,
            notes));
  }

  private Path output() {
    return settings.local.resolve("output");
  }

  /** Times warm peers on a source of so many rows. */
  void peers(String source, long rows, List<String> flags, Peer... peers) {
    for (Peer peer : settings.peers ? peers : new Peer[0]) {
      try {
        Optional<Meter.Reading> process =
            Meter.asProcess(peer.command(settings.local, source, settings.runs, flags), output());
        JsonNode result =
            process.isEmpty()
                ? MissingNode.getInstance()
                : new ObjectMapper()
                    .readTree(
                        Files.readAllLines(output()).stream()
                            .filter(line -> line.startsWith("{\"seconds"))
                            .findFirst()
                            .orElse("{}"));
        results.accept(
            new Measurement(
                name,
                peer.title,
                result.path("seconds").valueStream().map(JsonNode::asDouble).toList(),
                rows,
                result.path("cpu").asDouble(),
                process.map(Meter.Reading::peakMemory).orElse(0L),
                result.path("bytes").asLong(),
                Map.of()));
      } catch (IOException e) {
        throw StorageErrors.cannot("read the result of " + peer.title, e);
      }
    }
  }

  void remove(Location folder) {
    try {
      for (FileInfo file : settings.storage.listTree(folder, any -> true)) {
        settings.storage.delete(file.location(), folder.parent());
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(Bench.class).warn("Cannot remove {}: {}", folder, e.getMessage());
    }
  }
}
