package dev.raylake.bench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.raylake.Dataset;
import dev.raylake.Raylake;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RaylakeException;
import dev.raylake.api.WriteSummary;
import dev.raylake.api.internal.Versions;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Runs cases one after another, verifies what each wrote, and collects the measurements. */
public final class Bench {
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private static final double ROWS_AT_SCALE_1 = 6e6;

  /**
   * What to run on.
   *
   * @param source TPC-H lineitem as Parquet, or empty to generate it
   * @param peers from {@link #peersNamed}
   * @param scratch a new folder for the tables
   * @param local a new folder on this machine
   * @param self the command that starts {@code raylake} as a new process
   */
  public record Settings(
      Optional<String> source,
      double scale,
      int runs,
      Set<String> peers,
      Location scratch,
      Path local,
      List<String> self,
      Storage storage) {}

  /** One run's work. Only {@code timed} is measured. */
  record Work(
      Target.Format format,
      Consumer<Target> prepare,
      Function<Target, WriteSummary> timed,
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

  /**
   * Returns the titles of the peers with these names, in any letter case, or of all if there are
   * none.
   */
  public static Set<String> peersNamed(List<String> names) {
    Map<String, String> titles = new TreeMap<>();
    Stream.of(Peer.values())
        .filter(peer -> peer != Peer.PYARROW)
        .forEach(peer -> titles.put(asFlag(peer.title), peer.title));
    for (String name : names) {
      if (!titles.containsKey(asFlag(name))) {
        throw new InvalidInputException(
            "There is no peer '"
                + name
                + "'. The peers are: "
                + String.join(", ", titles.keySet())
                + ".");
      }
    }
    return names.isEmpty()
        ? Set.copyOf(titles.values())
        : names.stream().map(name -> requireNonNull(titles.get(asFlag(name)))).collect(toSet());
  }

  private static String asFlag(String title) {
    return title.toLowerCase(Locale.ROOT).replace(' ', '-');
  }

  public void run(List<String> cases) {
    try {
      settings.source.ifPresent(source -> Cases.requireColumns(cases, lake.readParquet(source)));
      for (String each : cases) {
        name = each;
        Cases.named(each).accept(this);
      }
    } finally {
      cleanUp();
    }
  }

  private void cleanUp() {
    // An interrupt would make the clean-up's own I/O fail.
    boolean interrupted = Thread.interrupted();
    if (!settings.scratch.isLocal()) {
      remove(settings.scratch);
    }
    Path folder = settings.scratch.isLocal() ? Path.of(settings.scratch.path()) : settings.local;
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (NoSuchFileException prunedWithItsLastFile) {
      // Nothing is left.
    } catch (IOException | UncheckedIOException e) {
      LoggerFactory.getLogger(Bench.class).warn("Cannot remove {}: {}", folder, e.getMessage());
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  String lineitem() {
    return settings.source.orElseGet(
        () -> input("lineitem", () -> lake.read(new TpchSource("lineitem", settings.scale))));
  }

  /** Returns a folder of Parquet files that is written once for all cases. */
  String input(String key, Supplier<Dataset> rows) {
    String folder = settings.scratch.resolve("input/" + key).toString();
    if (inputs.putIfAbsent(key, folder) != null) {
      return folder;
    } else if (settings.peers.isEmpty()) {
      rows.get().writeParquet(folder);
      return folder;
    }
    Location draft = settings.scratch.resolve("input/draft");
    rows.get().writeParquet(draft.toString());
    List<String> rewrite =
        Peer.PYARROW.command(
            settings.local, draft.toString(), Location.parse(folder), 0, List.of());
    if (runProcess(rewrite).isEmpty()) {
      throw new RaylakeException("PyArrow could not rewrite the input " + key + ": " + lastError());
    }
    remove(draft);
    return folder;
  }

  /** Returns lineitem as one CSV file. Its checksums are those of the types that CSV gives. */
  String lineitemAsCsv() {
    Location file = settings.scratch.resolve("input/lineitem.csv");
    if (!checksums.containsKey(file.toString())) {
      Dataset rows = lake.readParquet(lineitem());
      CsvFile.write(rows, settings.storage, file);
      checksums.put(
          file.toString(),
          Checksums.of(rows, ArrowTypes.toColumns(lake.readCsv(file.toString()).schema())));
    }
    return file.toString();
  }

  Map<String, Long> checksumsOf(String folder) {
    return checksums.computeIfAbsent(folder, same -> Checksums.of(lake.readParquet(folder)));
  }

  Target newTarget(Target.Format format) {
    String id = UUID.randomUUID().toString();
    return new Target(
        lake, format, settings.scratch.resolve(id), settings.local.resolve(id + ".db"));
  }

  /** Times work that no peer runs. */
  void warm(Work work) {
    warm(work, new PeerRuns(this, "", work.expected, List.of()));
  }

  /** Times the work after up to two runs that warm the JVM up. */
  void warm(Work work, PeerRuns peers) {
    warm(work, peers, Map.of());
  }

  /** Also reports some further figures. */
  void warm(Work work, PeerRuns peers, Map<String, Double> figures) {
    List<Meter.Reading> readings = new ArrayList<>();
    List<WriteSummary> writes = new ArrayList<>();
    Map<String, Double> notes = new HashMap<>(figures);
    for (int run = -Math.min(2, settings.runs); run < settings.runs; run++) {
      Target target = newTarget(work.format);
      double preparing = Meter.inThisProcess(() -> work.prepare.accept(target)).seconds();
      long prepared = sizeOf(target, any -> true);
      Meter.Reading reading = Meter.inThisProcess(() -> writes.add(work.timed.apply(target)));
      if (run >= 0) {
        readings.add(reading);
        if (prepared > 0) {
          notes.put("preparingSeconds", preparing);
          // Unlike the size of the data files, this counts deletion vectors and the log.
          notes.put("addedBytes", (double) (sizeOf(target, any -> true) - prepared));
        }
        verify(Measurement.OURS, target, work.expected);
      }
      remove(target.place());
      if (run >= 0) {
        peers.warmTurn();
      }
    }
    report(Measurement.OURS, readings, writes.get(0).rows(), writes.get(0).bytes(), notes);
    peers.finish(writes.get(0).rows());
  }

  /** Times {@code raylake write} as a whole process, and the peers likewise. */
  void wholeProcess(Target.Format format, String source, List<String> flags, Peer... peers) {
    List<Meter.Reading> readings = new ArrayList<>();
    Map<String, Long> expected = checksumsOf(source);
    PeerRuns others = new PeerRuns(this, source, expected, List.of(), peers);
    long bytes = 0;
    for (int run = 0; run < settings.runs; run++) {
      Target target = localTarget(format);
      readings.add(writeAsProcess(settings.self, source, target, flags));
      bytes = verifyAndRemove(Measurement.OURS, target, expected);
      others.wholeProcessTurn();
    }
    report(Measurement.OURS, readings, Checksums.rows(expected), bytes, Map.of());
    others.finish(Checksums.rows(expected));
  }

  /** Runs {@code raylake write}, given the command that starts {@code raylake}. */
  Meter.Reading writeAsProcess(
      List<String> raylake, String source, Target target, List<String> flags) {
    List<String> to =
        target.format() == Target.Format.DELTA
            ? List.of("delta:" + target.place())
            : List.of("iceberg:db.t", "--warehouse", target.place().toString());
    return runProcess(
            Stream.of(raylake, List.of("write", source, "--to"), to, flags)
                .flatMap(List::stream)
                .toList())
        .orElseThrow(
            () ->
                new RaylakeException(
                    "`raylake write` failed in case " + name + ": " + lastError()));
  }

  Target localTarget(Target.Format format) {
    Path folder = settings.local.resolve(UUID.randomUUID().toString());
    return new Target(lake, format, Location.of(folder), folder.resolve("catalog.db"));
  }

  /**
   * Runs and measures a process. Its time limit is two minutes for each run, warm-up included,
   * times the scale.
   */
  Optional<Meter.Reading> runProcess(List<String> command) {
    double scale =
        settings
            .source
            .map(folder -> Checksums.rows(checksumsOf(folder)) / ROWS_AT_SCALE_1)
            .orElse(settings.scale);
    return Meter.asProcess(
        command,
        output(),
        Duration.ofMinutes(2L * (settings.runs + 2) * Math.max(1, Math.round(scale))));
  }

  /** Returns the command that runs a class of the benchmark in a JVM of its own. */
  static List<String> javaWithHeap(String heap, Class<?> main, String... arguments) {
    return Stream.concat(
            Stream.of(
                JAVA,
                "-Xmx" + heap,
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            Stream.of(arguments))
        .toList();
  }

  String lastError() {
    try {
      return new String(Files.readAllBytes(Path.of(output() + ".log")), UTF_8)
          .lines()
          .filter(line -> !line.isBlank())
          .reduce("", (earlier, later) -> later);
    } catch (IOException e) {
      return e.toString();
    }
  }

  /** Verifies what an engine wrote, removes it, and returns the size of its data files. */
  long verifyAndRemove(String engine, Target target, Map<String, Long> expected) {
    verify(engine, target, expected);
    try {
      return sizeOf(target, file -> file.name().endsWith(".parquet"));
    } finally {
      remove(target.place());
    }
  }

  private long sizeOf(Target target, Predicate<Location> counted) {
    try {
      return settings.storage.listTree(target.place(), counted).stream()
          .mapToLong(FileInfo::size)
          .sum();
    } catch (IOException e) {
      throw StorageErrors.cannot("list " + target.place(), e);
    }
  }

  private void verify(String engine, Target target, Map<String, Long> expected) {
    Map<String, Long> actual = Checksums.of(target.read());
    if (!actual.equals(expected)) {
      throw new RaylakeException(
          "In case "
              + name
              + ", "
              + engine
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
    report(engine, Versions.RAYLAKE, readings, rows, bytes, notes);
  }

  void report(
      String engine,
      String version,
      List<Meter.Reading> readings,
      long rows,
      long bytes,
      Map<String, Double> notes) {
    results.accept(
        new Measurement(
            name,
            engine,
            version,
            readings.stream().map(Meter.Reading::seconds).toList(),
            rows,
            readings.stream().mapToDouble(Meter.Reading::cpuSeconds).average().orElse(0),
            readings.stream().mapToLong(Meter.Reading::peakMemory).max().orElse(0),
            bytes,
            notes));
  }

  /** Returns the file with the standard output of the last process. */
  Path output() {
    return settings.local.resolve("output");
  }

  void remove(Location folder) {
    try {
      settings.storage.deleteAll(
          settings.storage.listTree(folder, any -> true).stream().map(FileInfo::location).toList(),
          folder.parent());
    } catch (IOException e) {
      LoggerFactory.getLogger(Bench.class).warn("Cannot remove {}: {}", folder, e.getMessage());
    }
  }
}
