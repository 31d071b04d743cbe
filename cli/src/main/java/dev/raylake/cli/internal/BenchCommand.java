package dev.raylake.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.raylake.Raylake;
import dev.raylake.api.InvalidInputException;
import dev.raylake.bench.internal.Bench;
import dev.raylake.bench.internal.Cases;
import dev.raylake.bench.internal.Measurement;
import dev.raylake.bench.internal.ReleaseRun;
import dev.raylake.bench.internal.Repeats;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "bench",
    description = "Time Raylake, and other writers beside it, on TPC-H.",
    sortOptions = false,
    footer = {"%nExample:", "  raylake bench --case delta,iceberg --peers"})
final class BenchCommand implements Runnable {
  @Option(
      names = "--case",
      paramLabel = "A,B",
      description = "The cases to run. Default: parquet,delta,iceberg. A wrong name lists all.")
  private List<String> cases = new ArrayList<>();

  @Option(
      names = "--scale",
      paramLabel = "SF",
      description = "The TPC-H scale to generate. Default: 1.")
  private @Nullable Double scale;

  @Option(
      names = "--source",
      paramLabel = "DIR",
      description = "Take lineitem from these Parquet files.")
  private @Nullable String source;

  @Option(
      names = "--scratch",
      paramLabel = "DIR_OR_URI",
      description = "Where to write. Default: the temporary folder.")
  private String scratch = System.getProperty("java.io.tmpdir");

  @Option(names = "--runs", paramLabel = "N", description = "Timed runs of each case. Default: 3.")
  private @Nullable Integer runs;

  @Option(
      names = "--repeat",
      paramLabel = "N",
      description =
          "Run it all in N separate processes, and give the median and range of their medians. Default: 1.")
  private int repeat = 1;

  /** Makes this process one of the repeats. */
  @Option(names = "--save-to", hidden = true)
  private @Nullable Path saveTo;

  @Option(
      names = "--release",
      paramLabel = "NAME",
      description = "Take cases, scale and runs from a release run, such as sf10-smoke.")
  private @Nullable String release;

  @Option(
      names = "--peers",
      description =
          "Also time DuckDB, delta-rs, PyIceberg, Ray Data and Spark. The first use installs them.")
  private boolean allPeers;

  @Option(
      names = "--peer",
      paramLabel = "A,B",
      description = "Like --peers, for only these, such as duckdb,delta-rs.")
  private List<String> namedPeers = new ArrayList<>();

  @Option(names = "--chart", paramLabel = "FILE", description = "Draw the times in an SVG file.")
  private @Nullable Path chart;

  @Spec private CommandLine.Model.@Nullable CommandSpec spec;
  @Mixin private ConnectionFlags connection = new ConnectionFlags();
  @Mixin private Output output = new Output();

  @Override
  public void run() {
    ReleaseRun plan = plan();
    List<String> names = Cases.expand(plan.cases());
    refuseWhatCannotWork(names);
    List<Measurement> results = new ArrayList<>();
    if (saveTo != null) {
      measure(plan, names, results::add);
      Repeats.save(results, saveTo);
      return;
    }
    Repeats repeats = new Repeats();
    try {
      if (repeat == 1) {
        measure(plan, names, results::add);
      } else {
        while (repeats.count() < repeat) {
          output.err().println("Repeat " + (repeats.count() + 1) + " of " + repeat);
          repeats.run(this::sameCommandSavingTo);
        }
      }
    } finally {
      // A failure in a late case or repeat must not cost the results of the earlier ones.
      results.addAll(repeats.combined());
      if (!results.isEmpty()) {
        BenchReport report = new BenchReport(results);
        output.print(
            report.json(source, plan.scale()).put("repeats", Math.max(1, repeats.count())),
            report.table());
      }
    }
    if (chart != null) {
      try {
        Files.writeString(chart, new BenchReport(results).chart());
      } catch (IOException e) {
        throw StorageErrors.cannot("write " + chart, e);
      }
    }
  }

  private void measure(ReleaseRun plan, List<String> names, Consumer<Measurement> results) {
    try (Raylake lake = connection.start()) {
      Location folder = Location.parse(scratch).resolve("raylake-bench-" + UUID.randomUUID());
      Path local =
          folder.isLocal()
              ? Files.createDirectories(Path.of(folder.path(), "local"))
              : Files.createTempDirectory("raylake-bench-");

      new Bench(
              lake,
              new Bench.Settings(
                  Optional.ofNullable(source),
                  plan.scale(),
                  plan.runs(),
                  peers(),
                  folder,
                  local,
                  self(),
                  connection.storage()),
              result -> {
                results.accept(result);
                output.err().println(BenchReport.progress(result));
              })
          .run(names);
    } catch (IOException e) {
      throw StorageErrors.cannot("make a folder in " + scratch, e);
    }
  }

  /** Takes the arguments as they were typed, so that a secret in an argument file stays there. */
  private List<String> sameCommandSavingTo(Path file) {
    List<String> command = new ArrayList<>(self());
    command.addAll(requireNonNull(spec).root().commandLine().getParseResult().originalArgs());
    command.add("--save-to=" + file);
    return command;
  }

  /** Returns the launcher script that started this process, or else a JVM like this one. */
  private static List<String> self() {
    String launcher = System.getenv("RAYLAKE_LAUNCHER");
    return launcher != null
        ? List.of(launcher)
        : Stream.of(
                List.of(Bench.JAVA),
                ManagementFactory.getRuntimeMXBean().getInputArguments(),
                List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()))
            .flatMap(List::stream)
            .toList();
  }

  private Set<String> peers() {
    return allPeers || !namedPeers.isEmpty()
        ? Bench.peersNamed(allPeers ? List.of() : FlagValues.splitList(namedPeers))
        : Set.of();
  }

  private ReleaseRun plan() {
    if (release == null) {
      return new ReleaseRun(
          "",
          scale == null ? 1 : scale,
          cases.isEmpty() ? List.of("parquet", "delta", "iceberg") : FlagValues.splitList(cases),
          runs == null ? 3 : runs);
    } else if (!cases.isEmpty() || scale != null || runs != null || source != null) {
      throw new InvalidInputException(
          "--release sets the cases, the scale and the runs, so it takes none of --case, --scale, --runs and --source.");
    }
    ReleaseRun named = ReleaseRun.named(release);
    if (!connection.usesCluster()) {
      throw new InvalidInputException(
          "The run "
              + release
              + " is for the cluster of "
              + named.cluster()
              + ". Submit it there, or give --address.");
    }
    return named;
  }

  private void refuseWhatCannotWork(List<String> names) {
    boolean onDisk =
        Location.parse(scratch).isLocal() && (source == null || Location.parse(source).isLocal());
    Optional<String> localOnly =
        !peers().isEmpty()
            ? Optional.of("--peers")
            : names.stream().filter(Cases::isLocalOnly).findFirst().map(name -> "The case " + name);
    if ((runs != null && runs < 1) || (scale != null && !(scale > 0 && Double.isFinite(scale)))) {
      throw new InvalidInputException("--runs and --scale must be positive.");
    } else if (repeat < 1) {
      throw new InvalidInputException("--repeat must be positive.");
    } else if (scale != null && source != null) {
      throw new InvalidInputException("Give --scale or --source, not both.");
    } else if (source != null && names.stream().noneMatch(Cases::readsLineitem)) {
      throw new InvalidInputException(
          "--source gives lineitem, which none of these cases reads: "
              + String.join(", ", names)
              + ".");
    } else if (localOnly.isPresent() && !onDisk) {
      throw new InvalidInputException(
          localOnly.get() + " needs the source and the scratch folder on this machine's disk.");
    } else if (localOnly.isPresent()
        && (connection.usesCluster() || connection.limitsConcurrency())) {
      throw new InvalidInputException(
          localOnly.get()
              + " runs on all cores of this machine, so it takes neither a cluster nor --concurrency.");
    } else if (connection.namesCatalog()) {
      throw new InvalidInputException(
          "The benchmark makes its own tables in --scratch, so it takes neither --catalog nor --warehouse.");
    } else if (source != null
        && (Location.parse(scratch) + "/").startsWith(Location.parse(source) + "/")) {
      throw new InvalidInputException("--scratch must be outside --source.");
    } else if (!peers().isEmpty()
        && source != null
        && !isFlatFolder(Path.of(Location.parse(source).path()))) {
      throw new InvalidInputException(
          "With --peers, --source must be a folder with only .parquet files in it, which all peers read alike.");
    } else if (chart != null
        && (Files.isDirectory(chart)
            || !Files.isDirectory(chart.toAbsolutePath().resolveSibling(".")))) {
      throw new InvalidInputException("--chart must name a file in a folder that exists: " + chart);
    }
  }

  private static boolean isFlatFolder(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !String.valueOf(entry.getFileName()).matches("[._].*"))
          .allMatch(entry -> Files.isRegularFile(entry) && entry.toString().endsWith(".parquet"));
    } catch (IOException notAFolder) {
      return false;
    }
  }
}
