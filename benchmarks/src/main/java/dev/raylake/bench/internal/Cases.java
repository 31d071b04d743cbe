package dev.raylake.bench.internal;

import static dev.raylake.bench.internal.Target.Format.DELTA;
import static dev.raylake.bench.internal.Target.Format.ICEBERG;
import static dev.raylake.bench.internal.Target.Format.PARQUET;

import dev.raylake.Dataset;
import dev.raylake.api.Datasource;
import dev.raylake.api.Expr;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.ReadTask;
import dev.raylake.api.SaveMode;
import dev.raylake.api.TableWriteOptions;
import dev.raylake.api.WriteOptions;
import dev.raylake.api.internal.Suggestion;
import dev.raylake.delta.DeltaWriteOptions;
import dev.raylake.engine.internal.source.RangeSource;
import dev.raylake.expressions.internal.sql.SqlParser;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The benchmark's cases. Those without "copy" in their name decode and encode every column. */
public final class Cases {
  private static final Consumer<WriteOptions.Builder<?>> ENCODE =
      options -> options.copyColumnChunks(false);
  private static final Consumer<WriteOptions.Builder<?>> BY_FLAG =
      ENCODE.andThen(options -> options.partitionBy("l_returnflag"));
  private static final List<String> PEERS_BY_FLAG = List.of("--partition-by", "l_returnflag");
  private static final Map<String, Consumer<Bench>> ALL = new LinkedHashMap<>();

  static {
    ALL.put("smoke", bench -> load(bench, bench.lineitem(), DELTA, ENCODE, List.of()));
    ALL.put(
        "parquet", bench -> load(bench, bench.lineitem(), PARQUET, ENCODE, List.of(), Peer.DUCKDB));
    ALL.put(
        "delta",
        bench ->
            load(
                bench,
                bench.lineitem(),
                DELTA,
                ENCODE,
                List.of(),
                Peer.DUCKDB,
                Peer.DELTA_RS,
                Peer.RAY_DELTA,
                Peer.SPARK));
    ALL.put(
        "delta-copy",
        bench -> load(bench, bench.lineitem(), DELTA, options -> {}, List.of(), Peer.DUCKDB));
    ALL.put(
        "delta-partitioned",
        bench ->
            load(
                bench,
                bench.lineitem(),
                DELTA,
                BY_FLAG,
                PEERS_BY_FLAG,
                Peer.DUCKDB,
                Peer.DELTA_RS));
    ALL.put("delta-rules", bench -> loadWithRules(bench, ENCODE));
    ALL.put("delta-rules-copy", bench -> loadWithRules(bench, options -> {}));
    ALL.put(
        "iceberg",
        bench ->
            load(
                bench,
                bench.lineitem(),
                ICEBERG,
                ENCODE,
                List.of(),
                Peer.PYICEBERG,
                Peer.RAY_ICEBERG));
    ALL.put(
        "iceberg-copy", bench -> load(bench, bench.lineitem(), ICEBERG, options -> {}, List.of()));
    ALL.put(
        "iceberg-partitioned",
        bench ->
            load(
                bench,
                bench.lineitem(),
                ICEBERG,
                BY_FLAG,
                PEERS_BY_FLAG,
                Peer.PYICEBERG,
                Peer.RAY_ICEBERG));
    ALL.put("append", bench -> intoPopulated(bench, SaveMode.APPEND));
    ALL.put("overwrite", bench -> intoPopulated(bench, SaveMode.OVERWRITE));
    ALL.put("transform", Cases::transform);
    ALL.put(
        "csv", bench -> load(bench, bench.lineitemAsCsv(), DELTA, ENCODE, List.of(), Peer.DUCKDB));
    ALL.put("export-csv", Cases::exportCsv);
    ALL.put("upsert-clustered", bench -> upsert(bench, DELTA, true, Peer.DELTA_RS));
    ALL.put("upsert-spread", bench -> upsert(bench, DELTA, false, Peer.DELTA_RS));
    ALL.put("iceberg-upsert", bench -> upsert(bench, ICEBERG, false, Peer.PYICEBERG));
    ALL.put("upsert-all", Cases::upsertAll);
    ALL.put("merge", bench -> ChangeCases.merge(bench, Set.of(), Peer.DELTA_RS, Peer.SPARK_DELTA));
    ALL.put(
        "merge-vectors",
        bench -> ChangeCases.merge(bench, Set.of(ChangeCases.VECTORS), Peer.SPARK_DELTA));
    ALL.put("merge-feed", bench -> ChangeCases.merge(bench, Set.of(ChangeCases.FEED)));
    ALL.put(
        "merge-vectors-feed",
        bench -> ChangeCases.merge(bench, Set.of(ChangeCases.VECTORS, ChangeCases.FEED)));
    ALL.put("cluster", ClusterCase::run);
    ALL.put("merge-keys", ChangeCases::mergeTextKeys);
    ALL.put("delete-vectors", ChangeCases::deleteWithVectors);
    ALL.put(
        "wide",
        bench ->
            load(
                bench,
                bench.input(
                    "wide",
                    () ->
                        bench.lake.read(
                            SyntheticSource.sparse(200, (long) (bench.settings.scale() * 1e6)))),
                DELTA,
                ENCODE,
                List.of(),
                Peer.DUCKDB,
                Peer.DELTA_RS));
    ALL.put(
        "nested",
        bench ->
            load(
                bench,
                bench.input(
                    "nested",
                    () ->
                        bench.lake.read(
                            SyntheticSource.nested((long) (bench.settings.scale() * 2e6)))),
                DELTA,
                ENCODE,
                List.of(),
                Peer.DUCKDB,
                Peer.DELTA_RS));
    TpchSource.tables()
        .forEach(
            table ->
                ALL.put(
                    "tpch-" + table,
                    bench ->
                        load(
                            bench,
                            bench.input(
                                table,
                                () ->
                                    bench.lake.read(new TpchSource(table, bench.settings.scale()))),
                            DELTA,
                            ENCODE,
                            List.of(),
                            Peer.DUCKDB)));
    ALL.put(
        "process-delta",
        bench ->
            bench.wholeProcess(
                DELTA, bench.lineitem(), List.of("--no-copy"), Peer.DUCKDB, Peer.DELTA_RS));
    ALL.put(
        "process-copy",
        bench -> bench.wholeProcess(DELTA, bench.lineitem(), List.of(), Peer.DUCKDB));
    ALL.put(
        "process-iceberg",
        bench ->
            bench.wholeProcess(ICEBERG, bench.lineitem(), List.of("--no-copy"), Peer.PYICEBERG));
    ALL.put(
        "process-csv",
        bench -> bench.wholeProcess(DELTA, bench.lineitemAsCsv(), List.of(), Peer.DUCKDB));
    ALL.put(
        "process-tiny",
        bench ->
            bench.wholeProcess(
                DELTA,
                bench.input("tiny", () -> bench.lake.range(10).withConcurrency(1)),
                List.of(),
                Peer.DELTA_RS));
    ALL.put("sort", bench -> ExchangeCases.warm(bench, ExchangeCases.Step.SORT, Peer.RAY_SORT));
    ALL.put(
        "dedupe", bench -> ExchangeCases.warm(bench, ExchangeCases.Step.DEDUPE, Peer.RAY_DEDUPE));
    ALL.put("process-exchange", ExchangeCases::inSmallHeap);
    ALL.put("process-partitioned", MemoryCases::sevenPartitions);
    ALL.put("process-500-columns", bench -> MemoryCases.manyColumns(bench, 500, "512m"));
    ALL.put("process-5000-columns", bench -> MemoryCases.manyColumns(bench, 5000, "1g"));
    ALL.put("process-long-value", MemoryCases::longValue);
    ALL.put("q1", bench -> QueryCases.run(bench, QueryCases.Q1, "lineitem"));
    ALL.put("q3", bench -> QueryCases.run(bench, QueryCases.Q3, "customer", "orders", "lineitem"));
    ALL.put("postgres", PostgresCase::run);
    ALL.put("new-files", NewFilesCase::run);
    ALL.put("log", LogCase::run);
    ALL.put("many-files", Cases::manyFiles);
    StoreCases.ALL.forEach((name, work) -> ALL.put(name, bench -> StoreRuns.run(bench, work)));
  }

  private Cases() {}

  /** Returns the cases that the names stand for, and refuses a wrong one. */
  public static List<String> expand(List<String> names) {
    List<String> cases =
        names.stream()
            .flatMap(
                name ->
                    name.equals("tpch")
                        ? TpchSource.tables().stream().map(table -> "tpch-" + table)
                        : name.equals("store") ? StoreCases.ALL.keySet().stream() : Stream.of(name))
            .distinct()
            .toList();
    cases.forEach(Cases::named);
    return cases;
  }

  /** Returns whether a case starts processes of its own, which run on this machine alone. */
  public static boolean isLocalOnly(String name) {
    return name.startsWith("process-")
        || name.startsWith("store-")
        || Set.of("log", "postgres", "new-files").contains(name);
  }

  public static boolean readsLineitem(String name) {
    return !name.startsWith("tpch-")
        && !name.matches("store-(partitions|wide|sparse|open|vacuum)")
        && !Set.of(
                "upsert-all",
                "merge-keys",
                "wide",
                "nested",
                "process-tiny",
                "process-500-columns",
                "process-5000-columns",
                "process-long-value",
                "log",
                "many-files",
                "q1",
                "q3",
                "new-files")
            .contains(name);
  }

  /**
   * Refuses a source that lacks the columns of lineitem, if a case refers to them. The plain loads
   * take any table.
   */
  static void requireColumns(List<String> cases, Dataset source) {
    List<String> present = source.schema().getFields().stream().map(Field::getName).toList();
    for (String name : cases) {
      for (String column :
          List.of("l_orderkey", "l_partkey", "l_linenumber", "l_returnflag", "l_shipdate")) {
        if (readsLineitem(name)
            && name.matches(
                "transform|cluster|sort|dedupe|postgres|.*(partitioned|rules|upsert|merge|delete|csv|exchange).*")
            && !present.contains(column)) {
          throw new InvalidInputException(
              "The case "
                  + name
                  + " needs TPC-H lineitem, and the source has no column '"
                  + column
                  + "'.");
        }
      }
    }
  }

  static Consumer<Bench> named(String name) {
    return Optional.ofNullable(ALL.get(name))
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "There is no case '"
                        + name
                        + "'."
                        + Suggestion.of(name, ALL.keySet())
                        + " The cases are: tpch, store, "
                        + String.join(", ", ALL.keySet())
                        + "."));
  }

  private static void load(
      Bench bench,
      String source,
      Target.Format format,
      Consumer<WriteOptions.Builder<?>> options,
      List<String> peerFlags,
      Peer... peers) {
    bench.warm(
        new Bench.Work(
            format,
            target -> {},
            target -> target.write(bench.lake.readFiles(source), options),
            bench.checksumsOf(source)),
        new PeerRuns(bench, source, bench.checksumsOf(source), peerFlags, peers));
  }

  /**
   * The files are read back with guessed types, so they are compared with a CSV file of the same
   * rows.
   */
  private static void exportCsv(Bench bench) {
    Map<String, Long> expected = bench.checksumsOf(bench.lineitemAsCsv());
    bench.warm(
        new Bench.Work(
            Target.Format.CSV,
            target -> {},
            target -> target.write(bench.lake.readParquet(bench.lineitem()), options -> {}),
            expected),
        new PeerRuns(bench, bench.lineitem(), expected, List.of(), Peer.DUCKDB_CSV));
  }

  /** Loads a table that checks one column, and computes a further one. */
  private static void loadWithRules(Bench bench, Consumer<WriteOptions.Builder<?>> options) {
    String year = "year(l_shipdate)";
    Consumer<WriteOptions.Builder<?>> rules =
        builder ->
            ((DeltaWriteOptions.Builder) builder)
                .check("part", "l_partkey > 0")
                .generatedColumn("l_shipyear", year);
    bench.warm(
        new Bench.Work(
            DELTA,
            target -> {},
            target -> target.write(bench.lake.readFiles(bench.lineitem()), options.andThen(rules)),
            Checksums.of(
                bench
                    .lake
                    .readFiles(bench.lineitem())
                    .withColumn("l_shipyear", SqlParser.expression(year)))));
  }

  private static Consumer<Target> populate(Bench bench) {
    return target -> target.write(bench.lake.readParquet(bench.lineitem()), options -> {});
  }

  private static void intoPopulated(Bench bench, SaveMode mode) {
    Map<String, Long> expected = new TreeMap<>(bench.checksumsOf(bench.lineitem()));
    expected.replaceAll((column, sum) -> mode == SaveMode.APPEND ? 2 * sum : sum);
    bench.warm(
        new Bench.Work(
            DELTA,
            populate(bench),
            target ->
                target.write(
                    bench.lake.readParquet(bench.lineitem()),
                    ENCODE.andThen(options -> options.mode(mode))),
            expected));
  }

  /** Moves every ship date a day on, in Arrow. */
  private static Dataset shippedLater(Dataset rows) {
    return rows.mapBatches(
        (batch, allocator) -> {
          DateDayVector dates = (DateDayVector) batch.getVector("l_shipdate");
          IntStream.range(0, batch.getRowCount())
              .forEach(row -> dates.set(row, dates.get(row) + 1));
          return batch;
        });
  }

  private static void transform(Bench bench) {
    Dataset rows = shippedLater(bench.lake.readParquet(bench.lineitem()));
    bench.warm(
        new Bench.Work(
            DELTA, target -> {}, target -> target.write(rows, ENCODE), Checksums.of(rows)));
  }

  /**
   * Upserts 1% of the rows. If {@code clustered}, they are the lowest order keys, which are in few
   * files. Otherwise they are the lowest part keys, which are in every file.
   */
  private static void upsert(Bench bench, Target.Format format, boolean clustered, Peer peer) {
    Dataset all = bench.lake.readParquet(bench.lineitem());
    Expr changed =
        clustered
            ? Expr.col("l_orderkey").le(Math.max(1, all.count() / 100))
            : Expr.col("l_partkey").le(Math.max(1, all.count() / 3000));
    String changes = bench.input("changes-" + clustered, () -> shippedLater(all.filter(changed)));
    Map<String, Long> expected = Checksums.of(all.filter(changed.not()));
    bench.checksumsOf(changes).forEach((column, sum) -> expected.merge(column, sum, Long::sum));
    bench.warm(
        new Bench.Work(
            format,
            populate(bench),
            target ->
                target.write(
                    bench.lake.readParquet(changes), upsertOn("l_orderkey", "l_linenumber")),
            expected),
        new PeerRuns(bench, bench.lineitem(), expected, List.of("--upsert", changes), peer));
  }

  private static Consumer<WriteOptions.Builder<?>> upsertOn(String... keys) {
    return options -> ((TableWriteOptions.TableBuilder<?>) options).upsertOn(keys);
  }

  /** Upserts twenty million keys for each unit of scale, of which half are in the table. */
  private static void upsertAll(Bench bench) {
    long keys = (long) (bench.settings.scale() * 2e7);
    bench.warm(
        new Bench.Work(
            DELTA,
            target -> target.write(bench.lake.range(keys / 2), ENCODE),
            target -> target.write(bench.lake.range(keys), upsertOn("id")),
            Checksums.of(bench.lake.range(keys))));
  }

  /** Writes with ten thousand tasks for each unit of scale, and ten files from each task. */
  private static void manyFiles(Bench bench) {
    int tasks = (int) Math.max(1, bench.settings.scale() * 1e4);
    Dataset rows =
        bench.lake.read(
            new Datasource() {
              @Override
              public Optional<Schema> schema() {
                return new RangeSource(0).schema();
              }

              @Override
              public List<ReadTask> plan(int parallelism) {
                return new RangeSource(10L * tasks).plan(tasks);
              }
            });
    bench.warm(
        new Bench.Work(
            DELTA,
            target -> {},
            target -> target.write(rows, options -> options.targetFileSize(1)),
            Checksums.of(bench.lake.range(10L * tasks))));
  }
}
