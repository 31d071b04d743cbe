package dev.raylake.bench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.api.Cursor;
import dev.raylake.api.Datasource;
import dev.raylake.api.ReadTask;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.BytesValues;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;

/** Whole processes that load awkward shapes of data in a small heap, to both table formats. */
final class MemoryCases {
  private static final double VALUES_AT_SCALE_1 = 1e8;

  private MemoryCases() {}

  static void sevenPartitions(Bench bench) {
    load(bench, bench.lineitem(), "256m", "--partition-by", "l_shipmode");
  }

  static void manyColumns(Bench bench, int columns, String heap) {
    long rows = (long) (bench.settings.scale() * VALUES_AT_SCALE_1 / columns);
    load(
        bench,
        bench.input(
            columns + "-columns", () -> bench.lake.read(SyntheticSource.dense(columns, rows))),
        heap);
  }

  /** No peer rewrites this input, since it would not keep the value in a dictionary. */
  static void longValue(Bench bench) {
    String source = bench.settings.scratch().resolve("input/long-value").toString();
    bench.lake.read(new LongValue()).writeParquet(source);
    load(bench, source, "1g");
  }

  /** A text column in which 40 of the rows share one value of 50 MB. */
  private record LongValue() implements Datasource {
    private static final List<Column> COLUMNS =
        List.of(Column.of("text", DataType.of(Kind.STRING)));

    @Override
    public Optional<Schema> schema() {
      return Optional.of(ArrowTypes.toSchema(COLUMNS));
    }

    @Override
    public List<ReadTask> plan(int parallelism) {
      return List.of(
          context -> {
            Values entries =
                BytesValues.build(
                    200,
                    null,
                    entry ->
                        (entry == 0 ? "x".repeat(50_000_000) : "value " + entry).getBytes(UTF_8));
            Batch rows =
                new Batch(
                    8000,
                    List.of(
                        entries.take(IntStream.range(0, 8000).map(row -> row % 200).toArray())));
            return Cursor.of(List.of(ColumnBlock.of(COLUMNS, rows, context.allocator())));
          });
    }
  }

  private static void load(Bench bench, String source, String heap, String... flags) {
    Map<String, Long> expected = bench.checksumsOf(source);
    List<String> encoding = Stream.concat(Stream.of("--no-copy"), Stream.of(flags)).toList();
    for (Target.Format format : List.of(Target.Format.DELTA, Target.Format.ICEBERG)) {
      String title = format.name().toLowerCase(Locale.ROOT) + " with -Xmx" + heap;
      List<Meter.Reading> readings = new ArrayList<>();
      long bytes = 0;
      for (int run = 0; run < bench.settings.runs(); run++) {
        Target target = bench.localTarget(format);
        readings.add(
            bench.writeAsProcess(withHeap(bench.settings.self(), heap), source, target, encoding));
        bytes = bench.verifyAndRemove(title, target, expected);
      }
      bench.report(title, readings, Checksums.rows(expected), bytes, Map.of());
    }
  }

  /** Takes the launcher script alone, or a JVM's command. */
  private static List<String> withHeap(List<String> self, String heap) {
    if (self.size() == 1) {
      return List.of("env", "RAYLAKE_JAVA_OPTS=-Xmx" + heap, self.get(0));
    }
    List<String> command = new ArrayList<>(self);
    command.removeIf(option -> option.matches("-Xm[snx].*"));
    command.add(1, "-Xmx" + heap);
    return command;
  }
}
