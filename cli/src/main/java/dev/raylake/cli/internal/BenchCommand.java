package dev.raylake.cli.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.raylake.Raylake;
import dev.raylake.api.InvalidInputException;
import dev.raylake.bench.internal.Bench;
import dev.raylake.bench.internal.Cases;
import dev.raylake.bench.internal.Chart;
import dev.raylake.bench.internal.Measurement;
import dev.raylake.bench.internal.ReleaseRun;
import dev.raylake.internal.rows.TextTable;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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
      names = "--release",
      paramLabel = "NAME",
      description = "Take cases, scale and runs from a release run, such as sf10-smoke.")
  private @Nullable String release;

  @Option(
      names = "--peers",
      description =
          "Also time DuckDB, delta-rs, PyIceberg, Ray Data and Spark. The first use installs them.")
  private boolean peers;

  @Option(names = "--chart", paramLabel = "FILE", description = "Draw the times in an SVG file.")
  private @Nullable Path chart;

  @Mixin private Connection connection = new Connection();
  @Mixin private Output output = new Output();

  @Override
  public void run() {
    ReleaseRun plan = plan();
    List<String> names = Cases.expand(plan.cases());
    refuseWhatCannotWork(names);
    List<Measurement> results = new ArrayList<>();
    try (Raylake lake = connection.start()) {
      Location folder = Location.parse(scratch).resolve("raylake-bench-" + UUID.randomUUID());
      Path local =
          folder.isLocal()
              ? Files.createDirectories(Path.of(folder.path(), "local"))
              : Files.createTempDirectory("raylake-bench-");
      List<String> self =
          Stream.of(
                  List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()),
                  ManagementFactory.getRuntimeMXBean().getInputArguments(),
                  List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()))
              .flatMap(List::stream)
              .toList();
      new Bench(
              lake,
              new Bench.Settings(
                  Optional.ofNullable(source),
                  plan.scale(),
                  plan.runs(),
                  peers,
                  folder,
                  local,
                  self,
                  connection.storage()),
              results::add)
          .run(names);
      if (chart != null) {
        Files.writeString(chart, Chart.svg(results));
      }
    } catch (IOException e) {
      throw StorageErrors.cannot("write the benchmark's files", e);
    }
    print(results);
  }

  private ReleaseRun plan() {
    if (release == null) {
      return new ReleaseRun(
          "",
          scale == null ? 1 : scale,
          cases.isEmpty() ? List.of("parquet", "delta", "iceberg") : WriteFlags.splitList(cases),
          runs == null ? 3 : runs);
    } else if (!cases.isEmpty() || scale != null || runs != null || source != null) {
      throw new InvalidInputException(
          "--release sets the cases, the scale and the runs, so it takes none of --case, --scale, --runs and --source.");
    }
    return ReleaseRun.named(release);
  }

  private void refuseWhatCannotWork(List<String> names) {
    boolean onDisk =
        Location.parse(scratch).isLocal() && (source == null || Location.parse(source).isLocal());
    Optional<String> localOnly =
        peers
            ? Optional.of("--peers")
            : names.stream().filter(Cases::isLocalOnly).findFirst().map(name -> "The case " + name);
    if ((runs != null && runs < 1) || (scale != null && !(scale > 0 && Double.isFinite(scale)))) {
      throw new InvalidInputException("--runs and --scale must be positive.");
    } else if (scale != null && source != null) {
      throw new InvalidInputException("Give --scale or --source, not both.");
    } else if (localOnly.isPresent() && !onDisk) {
      throw new InvalidInputException(
          localOnly.get() + " needs the source and the scratch folder on this machine's disk.");
    } else if (localOnly.isPresent()
        && (connection.usesCluster() || connection.limitsConcurrency())) {
      throw new InvalidInputException(
          localOnly.get()
              + " runs on all cores of this machine, so it takes neither a cluster nor --concurrency.");
    } else if (chart != null && !Files.isDirectory(chart.toAbsolutePath().resolveSibling("."))) {
      throw new InvalidInputException("The folder for " + chart + " does not exist.");
    }
  }

  private void print(List<Measurement> results) {
    ObjectNode json = Output.object().put("cores", Runtime.getRuntime().availableProcessors());
    ArrayNode entries = json.putArray("results");
    List<List<String>> rows = new ArrayList<>();
    for (Measurement each : results) {
      ObjectNode entry =
          entries
              .addObject()
              .put("case", each.name())
              .put("engine", each.engine())
              .put("finished", !each.seconds().isEmpty());
      if (each.seconds().isEmpty()) {
        rows.add(List.of(each.name(), each.engine(), "did not finish", "", "", "", "", "", "", ""));
        continue;
      }
      double fastest = each.seconds().get(0);
      double slowest = each.seconds().get(each.seconds().size() - 1);
      entry
          .put("seconds", each.median())
          .put("minSeconds", fastest)
          .put("maxSeconds", slowest)
          .put("rowsPerSecond", Math.round(each.rows() / each.median()))
          .put("cpuSeconds", each.cpuSeconds())
          .put("peakMemory", each.peakMemory())
          .put("bytes", each.bytes());
      each.notes().forEach(entry::put);
      String ratio =
          results.stream()
              .filter(
                  ours ->
                      !ours.equals(each)
                          && ours.name().equals(each.name())
                          && ours.engine().equals(Measurement.OURS))
              .map(ours -> format("%.2fx", each.median() / ours.median()))
              .findFirst()
              .orElse("");
      rows.add(
          List.of(
              each.name(),
              each.engine(),
              format("%.3f", each.median()),
              format("%.3f", fastest) + format("-%.3f", slowest),
              ratio,
              format("%,.0f", each.rows() / each.median()),
              each.cpuSeconds() == 0 ? "" : format("%.1f", each.cpuSeconds()),
              each.peakMemory() == 0 ? "" : Output.size(each.peakMemory()),
              Output.size(each.bytes()),
              each.notes().entrySet().stream()
                  .map(note -> note.getKey() + format(" %.1f", note.getValue()))
                  .sorted()
                  .collect(joining(", "))));
    }
    output.print(
        json,
        TextTable.of(
            List.of(
                "case",
                "engine",
                "seconds",
                "spread",
                "vs raylake",
                "rows/s",
                "cpu",
                "peak memory",
                "written",
                "notes"),
            rows));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, double number) {
    return String.format(Locale.ROOT, pattern, number);
  }
}
