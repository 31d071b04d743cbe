package dev.raylake;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.CommitConflictException;
import dev.raylake.api.CommitUnknownException;
import dev.raylake.api.Compression;
import dev.raylake.api.Cursor;
import dev.raylake.api.Datasink;
import dev.raylake.api.Expr;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.TableDatasink;
import dev.raylake.api.WriteSummary;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.cast.TypeNames;
import dev.raylake.columnar.internal.rows.JavaType;
import dev.raylake.columnar.internal.rows.LineFormat;
import dev.raylake.columnar.internal.rows.TextTable;
import dev.raylake.columnar.internal.rows.ValueJson;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.JavaValues;
import dev.raylake.delta.DeltaDatasink;
import dev.raylake.delta.DeltaWriteOptions;
import dev.raylake.engine.internal.job.Queries;
import dev.raylake.engine.internal.job.WriteJob;
import dev.raylake.engine.internal.operator.CastColumn;
import dev.raylake.engine.internal.operator.ColumnKeys;
import dev.raylake.engine.internal.operator.Conform;
import dev.raylake.engine.internal.operator.Dedupe;
import dev.raylake.engine.internal.operator.Drop;
import dev.raylake.engine.internal.operator.Explode;
import dev.raylake.engine.internal.operator.FilterRows;
import dev.raylake.engine.internal.operator.FlatMapRows;
import dev.raylake.engine.internal.operator.MapBatches;
import dev.raylake.engine.internal.operator.MapInActors;
import dev.raylake.engine.internal.operator.MapRows;
import dev.raylake.engine.internal.operator.Operator;
import dev.raylake.engine.internal.operator.Rename;
import dev.raylake.engine.internal.operator.Select;
import dev.raylake.engine.internal.operator.Sort;
import dev.raylake.engine.internal.operator.TypedBatch;
import dev.raylake.engine.internal.operator.WithFunction;
import dev.raylake.engine.internal.plan.Explanation;
import dev.raylake.engine.internal.plan.ExpressionSteps;
import dev.raylake.engine.internal.plan.Limit;
import dev.raylake.engine.internal.plan.Plan;
import dev.raylake.engine.internal.plan.Scan;
import dev.raylake.engine.internal.plan.Shuffle;
import dev.raylake.engine.internal.plan.SqlQuery;
import dev.raylake.engine.internal.plan.Union;
import dev.raylake.engine.internal.rewrite.Optimizer;
import dev.raylake.engine.internal.run.OutOfMemory;
import dev.raylake.engine.internal.run.RetryRule;
import dev.raylake.engine.internal.run.TaskRunner;
import dev.raylake.engine.internal.run.TaskSettings;
import dev.raylake.engine.internal.sql.SqlEngine;
import dev.raylake.expressions.internal.sql.SqlParser;
import dev.raylake.iceberg.IcebergDatasink;
import dev.raylake.iceberg.IcebergWriteOptions;
import dev.raylake.storage.internal.Location;
import dev.raylake.tables.internal.landing.Receipt;
import dev.raylake.tables.internal.sink.FileDatasink;
import dev.raylake.tables.internal.write.TextFormat;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are described, not yet read. Immutable and thread-safe.
 *
 * <p>Transformations return a new dataset and run nothing. A write, {@link #count} or {@link #take}
 * reads the source again each time, and runs reading, transformations and writing fused in Ray
 * tasks. Column names match in any letter case.
 */
public final class Dataset {
  private final Raylake lake;
  private final Supplier<Plan> plan;
  private final TaskSettings settings;

  Dataset(Raylake lake, Plan plan, TaskSettings settings) {
    this(lake, () -> plan, settings);
  }

  Dataset(Raylake lake, Supplier<Plan> plan, TaskSettings settings) {
    this.lake = lake;
    this.plan = plan;
    this.settings = settings;
  }

  private Plan plan() {
    return plan.get();
  }

  /** Applies a function to batches of a few thousand rows. Its results may differ in schema. */
  public Dataset mapBatches(BatchFunction function) {
    return then(new MapBatches(new Callbacks.ForBatches(function)));
  }

  /**
   * Applies a function in a pool of so many Ray actors, each of which sets it up once for a job. An
   * actor that dies is restarted, and its batch is sent again.
   */
  public Dataset mapBatches(BatchFunctionFactory factory, int actors) {
    return then(
        new MapInActors(
            new Callbacks.ForActors(factory),
            TaskSettings.positive("number of actors", actors),
            List.of()));
  }

  /**
   * Splits the rows among so many tasks, by way of each node's disk: evenly, or so that rows that
   * are equal in these columns stay together.
   */
  public Dataset repartition(int tasks, String... columns) {
    return shuffle(TaskSettings.positive("number of partitions", tasks), columns);
  }

  /** Like {@link #repartition(int, String...)}, with as many tasks as there were before. */
  public Dataset repartition(String... columns) {
    return shuffle(0, columns);
  }

  private Dataset shuffle(int tasks, String... columns) {
    return from(
        new Shuffle(plan(), tasks, columns.length == 0 ? null : new ColumnKeys(List.of(columns))));
  }

  /**
   * Orders the rows of each task by these columns, ascending with nulls first. Tasks are not
   * ordered.
   */
  public Dataset sortWithinPartitions(String... columns) {
    return then(new Sort(new ColumnKeys(List.of(columns))));
  }

  /** Like {@link #sort(SortKey...)}, ascending with nulls first. */
  public Dataset sort(String... columns) {
    return sort(Stream.of(columns).map(SortKey::asc).toArray(SortKey[]::new));
  }

  /**
   * Orders all rows, in bounded memory. Each task gets one range of them, so the files of a write
   * do not overlap. Rows that tie come in any order. The steps before run twice, first for a
   * sample.
   */
  public Dataset sort(SortKey... keys) {
    if (keys.length == 0) {
      throw new InvalidInputException("Sort by at least one column.");
    }
    return from(Shuffle.sorted(plan(), SortKey.all(keys)));
  }

  /**
   * Keeps one of each set of rows that are equal in all columns. Nulls equal each other, as do
   * NaNs.
   */
  public Dataset distinct() {
    return dropDuplicates();
  }

  /** Keeps any one of each set of rows that are equal in these columns, or with none in all. */
  public Dataset dropDuplicates(String... columns) {
    return dropDuplicates(List.of(columns));
  }

  /**
   * Of the rows that are equal in these columns, keeps the first in an order. So {@code
   * dropDuplicates(List.of("id"), SortKey.desc("updated"))} keeps the latest. Of rows that tie, any
   * one stays.
   */
  public Dataset dropDuplicates(List<String> columns, SortKey... order) {
    return from(Shuffle.deduplicated(plan(), new Dedupe(List.copyOf(columns), SortKey.all(order))));
  }

  /**
   * Repeats each row for each element of a list, which takes the list's place. An entry of a map
   * becomes a struct of {@code key} and {@code value}. A row with a null or empty one is left out.
   */
  public Dataset explode(String column) {
    return then(new Explode(column, false));
  }

  /** Like {@link #explode}, but a row with a null or empty list stays, with a null. */
  public Dataset explodeOuter(String column) {
    return then(new Explode(column, true));
  }

  /**
   * Like {@link #map}, with any number of records for each row. They are asked for a batch at a
   * time.
   */
  public <T extends Record> Dataset flatMap(
      Class<T> type, RowFunction<? extends Iterable<T>> function) {
    return then(
        new FlatMapRows(type, DecimalAnnotations.INSTANCE, new Callbacks.ForRows(function)));
  }

  /** Keeps the rows for which the condition is true, and not those for which it is null. */
  public Dataset filter(Expr condition) {
    return from(ExpressionSteps.filter(plan(), condition));
  }

  /** Like {@link #filter(Expr)}, in Spark SQL: {@code "price * quantity > 100"}. */
  public Dataset filter(String condition) {
    return filter(SqlParser.expression(condition));
  }

  /**
   * Makes the columns that a select list in Spark SQL describes, as in {@code "* EXCEPT (note)",
   * "price * quantity AS total"}. Each text has one or more items. A Parquet column that passes
   * unchanged can still be copied.
   */
  public Dataset selectExpr(String... items) {
    if (items.length == 0) {
      throw new InvalidInputException("Select at least one column.");
    }
    return from(
        ExpressionSteps.select(
            plan(), Stream.of(items).flatMap(sql -> SqlParser.selectList(sql).stream()).toList()));
  }

  /** Keeps these columns, in this order. A Parquet source does not read the others. */
  public Dataset select(String... columns) {
    if (columns.length == 0) {
      throw new InvalidInputException("Select at least one column.");
    }
    return then(new Select(List.of(columns)));
  }

  /**
   * Keeps the rows for which the function returns true. An {@link Expr} is faster, and skips files.
   */
  public Dataset filter(RowFunction<Boolean> condition) {
    return then(new FilterRows(new Callbacks.ForRows(condition)));
  }

  /**
   * Makes a record of each row. Its components become columns, as in {@link Raylake#fromRecords}.
   */
  public <T extends Record> Dataset map(Class<T> type, RowFunction<T> function) {
    return then(new MapRows(type, DecimalAnnotations.INSTANCE, new Callbacks.ForRows(function)));
  }

  /** Adds a column, or replaces the one of that name in its place. */
  public Dataset withColumn(String name, Expr value) {
    return from(ExpressionSteps.withColumn(plan(), requireName(name), requireNonNull(value)));
  }

  /**
   * Adds or replaces a column, of one of the types that {@link Raylake#fromRecords} lists. For a
   * list, a map or a decimal with digits of your choice, use {@link #map}.
   */
  public <T> Dataset withColumn(String name, Class<T> type, RowFunction<T> function) {
    return then(
        new WithFunction(
            requireName(name), type, DecimalAnnotations.INSTANCE, new Callbacks.ForRows(function)));
  }

  /**
   * Gives a column another type, named as for {@link TextOptions.Builder#columnType}. A dotted name
   * reaches a nested field. A value that the type cannot hold fails the job.
   */
  public Dataset cast(String column, String type) {
    return then(new CastColumn(requireName(column), TypeNames.parse(type)));
  }

  public Dataset rename(String column, String newName) {
    return then(new Rename(column, requireName(newName)));
  }

  private static String requireName(String name) {
    if (name.isBlank()) {
      throw new InvalidInputException("A column's name cannot be blank.");
    }
    return name;
  }

  /** Leaves these columns out. Each must exist. */
  public Dataset drop(String... columns) {
    return then(new Drop(List.of(columns)));
  }

  /**
   * Adds the rows of other datasets after these. Columns match by name, a missing one is null, and
   * two types become one that holds both. The result is scheduled as this dataset is.
   */
  public Dataset union(Dataset... others) {
    return from(
        new Union(
            Stream.concat(Stream.of(this), Stream.of(others)).map(each -> each.plan()).toList()));
  }

  /**
   * Groups the rows that are equal in these columns, or with none all rows. Nulls equal each other.
   */
  public GroupedDataset groupBy(String... columns) {
    plan()
        .columns()
        .ifPresent(
            known -> Stream.of(columns).forEach(name -> Column.require(known, name, "Key column")));
    return new GroupedDataset(this, List.of(columns));
  }

  /** An {@linkplain JoinType#INNER inner} {@linkplain #join(Dataset, JoinType, String...) join}. */
  public Dataset join(Dataset right, String... columns) {
    return join(right, JoinType.INNER, columns);
  }

  /**
   * Joins these rows with others on equal values of columns that both have. A null matches nothing.
   * The result has this dataset's columns and then the right's others, and is scheduled as this is.
   *
   * @throws InvalidInputException if the module raylake-sql is missing, or both sides have another
   *     column of one name
   */
  public Dataset join(Dataset right, JoinType type, String... columns) {
    Map<String, Dataset> sides =
        new TreeMap<>(Map.of("left", withKnownColumns(), "right", right.withKnownColumns()));
    String sql =
        Joins.sql(
            sides.values().stream().map(side -> side.plan().columns().orElseThrow()).toList(),
            type,
            List.of(columns));
    return query(
        "join",
        sql,
        sides,
        List.of(columns),
        type == JoinType.RIGHT || type == JoinType.FULL
            ? SqlQuery.Freedom.JOIN
            : SqlQuery.Freedom.JOIN_KEEPING_ONLY_LEFT);
  }

  /** Returns the result of SQL on any datasets, scheduled as this one is. */
  Dataset query(
      String feature,
      String sql,
      Map<String, Dataset> sources,
      List<String> by,
      SqlQuery.Freedom freedom) {
    SqlEngine engine = SqlEngine.installed(feature);
    Map<String, Plan> tables = new TreeMap<>();
    sources.forEach((name, source) -> tables.put(name, source.withKnownColumns().plan()));
    return from(SqlQuery.of(engine, sql, tables, by, freedom));
  }

  private Dataset withKnownColumns() {
    return plan().columns().isPresent()
        ? this
        : then(
            new Conform(
                query("schema", Queries::columns).stream()
                    .map(column -> column.withNullable(true))
                    .toList()));
  }

  /** Keeps the first rows. Where row counts are unknown, as after a filter, one task reads them. */
  public Dataset limit(long rows) {

    return from(new Limit(plan(), rows));
  }

  Dataset withReceipt(Receipt receipt) {
    return from(Scan.withReceipt(plan(), receipt));
  }

  private Dataset from(Plan next) {
    return new Dataset(lake, next, settings);
  }

  private Dataset then(Operator operator) {
    return from(plan().then(operator));
  }

  /** Runs at most so many tasks at once. The default is one for each CPU of the cluster. */
  public Dataset withConcurrency(int tasks) {
    return new Dataset(lake, plan, settings.withConcurrency(tasks));
  }

  /**
   * Makes each task ask Ray for a resource: {@code CPU} (by default 1), {@code GPU}, {@code memory}
   * in bytes, or a custom one. Embedded Ray heeds only {@code CPU}.
   */
  public Dataset withTaskResource(String name, double amount) {
    return new Dataset(lake, plan, settings.withResource(name, amount));
  }

  /**
   * Sets how often a task is started if its worker keeps dying. The default is 4. For a task that
   * throws, see {@link #withRetryExceptions}.
   */
  public Dataset withMaxTaskAttempts(int attempts) {
    return new Dataset(lake, plan, settings.withMaxAttempts(attempts));
  }

  /**
   * Starts a task again at once if it throws one of these exceptions, a subclass, or anything that
   * one of them caused. No row is doubled, but a function sees the task's rows again. Bad input
   * that Raylake finds, an {@link InvalidInputException} that a function throws, and a lack of
   * memory are never retried.
   *
   * @param attempts how often a task may throw before the job fails. Lost workers do not count.
   */
  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only copied.
  public final Dataset withRetryExceptions(int attempts, Class<? extends Exception>... exceptions) {
    return new Dataset(lake, plan, settings.withRetry(RetryRule.of(attempts, List.of(exceptions))));
  }

  /**
   * Gives a task up for dead, and starts it again, if it has not answered so long after it was
   * submitted. That is the only way past a worker that hangs. By default there is no limit.
   */
  public Dataset withTaskTimeout(Duration timeout) {
    return new Dataset(lake, plan, settings.withTimeout(timeout));
  }

  /** Returns the number of rows, from metadata where that is exact. */
  public long count() {
    return query("count", Queries::count);
  }

  /** Returns the schema. After {@link #mapBatches}, it runs the plan up to the first row. */
  public Schema schema() {
    return ArrowTypes.toSchema(query("schema", Queries::columns));
  }

  /**
   * Returns the first rows, each a map in column order. Values are boxed primitives, {@code
   * BigDecimal}, {@code String}, {@code byte[]}, {@code UUID}, {@code LocalDate}, {@code
   * LocalTime}, {@code LocalDateTime}, {@code Instant}, lists, and maps for both maps and structs.
   */
  public List<Map<String, @Nullable Object>> take(int limit) {
    return head(limit, (rows, row) -> JavaValues.row(rows.columns(), rows.batch().columns(), row));
  }

  private <T> List<T> head(int limit, BiFunction<TypedBatch, Integer, T> view) {
    if (limit < 0) {
      throw new InvalidInputException("Cannot take " + limit + " rows.");
    }
    return query("take", queries -> queries.head(limit)).stream()
        .flatMap(
            rows -> IntStream.range(0, rows.batch().size()).mapToObj(row -> view.apply(rows, row)))
        .toList();
  }

  /**
   * Returns all rows as records, in the caller's memory. A component takes the column of its name,
   * ignoring case, spaces, hyphens and underscores. Other columns are left out.
   *
   * @throws InvalidInputException if a component has no column, or cannot hold a value unchanged
   */
  public <T extends Record> List<T> toRecords(Class<T> type) {
    JavaType records = JavaType.of(type, DecimalAnnotations.INSTANCE);
    return take(Integer.MAX_VALUE).stream()
        .map(row -> type.cast(requireNonNull(records.toJava(row, ""))))
        .toList();
  }

  /** Prints the first 20 rows as a table on standard output. */
  public void show() {
    show(20);
  }

  public void show(int rows) {
    List<Map<String, String>> cells =
        head(rows, (some, row) -> ValueJson.texts(some.columns(), some.batch(), row));
    List<String> names =
        Stream.concat(
                plan().columns().map(Column::names).orElse(List.of()).stream(),
                cells.stream().flatMap(row -> row.keySet().stream()))
            .distinct()
            .toList();
    System.out.println(
        TextTable.of(
            names,
            cells.stream()
                .map(row -> names.stream().map(name -> row.getOrDefault(name, "null")).toList())
                .toList()));
  }

  /**
   * Returns the steps as a write would run them, in words for people: with filters and columns
   * pushed down, and operators fused. This reads no rows. The wording may change in any release.
   */
  public String explain() {
    return Explanation.of(Optimizer.forWriting(plan()));
  }

  /**
   * Streams all rows to the caller, in constant memory. The plan runs on the caller's thread, not
   * in Ray tasks. The caller closes the cursor, which owns the batches.
   */
  public Cursor<VectorSchemaRoot> iterBatches(BufferAllocator allocator) {
    TaskRunner runner = new TaskRunner(lake.executor(), settings, "iterBatches");
    Cursor<ColumnBlock> blocks =
        Cursors.flatMap(
            Cursor.of(List.of(new Queries(plan(), runner))),
            (Queries queries) -> queries.blocksHere(allocator));
    return Cursors.onClose(Cursors.flatMap(blocks, ColumnBlock::batches), runner::close);
  }

  private <T> T query(String name, Function<Queries, T> query) {
    try (TaskRunner runner = new TaskRunner(lake.executor(), settings, name)) {
      return OutOfMemory.explaining(() -> query.apply(new Queries(plan(), runner)));
    }
  }

  /** Writes to a sink of the caller's own, and returns once it has completed. */
  public <T extends Serializable> void writeDatasink(Datasink<T> sink) {
    OutOfMemory.explaining(
        () -> {
          new WriteJob<>(
                  lake.executor(),
                  settings,
                  new Callbacks.ForProgress(lake.options().progress()),
                  lake.options().storageOptions(),
                  plan(),
                  sink)
              .run();
          return sink;
        });
  }

  /** Adds files to a plain folder. See {@link #writeParquet(String, ParquetWriteOptions)}. */
  public WriteSummary writeParquet(String folder) {
    return writeParquet(folder, ParquetWriteOptions.builder().build());
  }

  /**
   * Writes Parquet files to a plain folder. This is not atomic: files appear as tasks finish them,
   * and an overwrite deletes the old ones last. A failed write removes its own files.
   */
  public WriteSummary writeParquet(String folder, ParquetWriteOptions options) {
    return write(new FileDatasink("writeParquet", Location.parse(folder), options));
  }

  /** Adds files to a plain folder. See {@link #writeCsv(String, TextWriteOptions)}. */
  public WriteSummary writeCsv(String folder) {
    return writeCsv(folder, TextWriteOptions.builder().build());
  }

  /**
   * Writes CSV files in UTF-8 to a plain folder, each with a header. Null is an empty cell, empty
   * text is {@code ""}, and a nested value is JSON. It has the guarantees of {@link
   * #writeParquet(String, ParquetWriteOptions)}. {@link TextOptions.Builder#exported} reads the
   * files back.
   */
  public WriteSummary writeCsv(String folder, TextWriteOptions options) {
    return writeText("writeCsv", folder, LineFormat.CSV, options);
  }

  /** Adds files to a plain folder. See {@link #writeJson(String, TextWriteOptions)}. */
  public WriteSummary writeJson(String folder) {
    return writeJson(folder, TextWriteOptions.builder().build());
  }

  /**
   * Writes JSON Lines to a plain folder, like {@link #writeCsv(String, TextWriteOptions)}. Each
   * object has every column as a key.
   */
  public WriteSummary writeJson(String folder, TextWriteOptions options) {
    return writeText("writeJson", folder, LineFormat.JSONL, options);
  }

  private WriteSummary writeText(
      String name, String folder, LineFormat lines, TextWriteOptions options) {
    TextFormat format =
        new TextFormat(
            lines, options.escapeFormulas(), options.compression().orElse(Compression.NONE));
    return write(new FileDatasink(name, Location.parse(folder), format, options));
  }

  /** Appends to a Delta table. See {@link #writeDelta(String, DeltaWriteOptions)}. */
  public WriteSummary writeDelta(String table) {
    return writeDelta(table, DeltaWriteOptions.builder().build());
  }

  /**
   * Writes to a Delta table, and creates it if it is missing. Creation, schema change and rows are
   * one atomic commit. An append lands after any concurrent commit that leaves its files valid; an
   * overwrite or upsert fails if another writer changed the same rows since it began.
   *
   * @throws InvalidInputException if the data or options do not fit; the table is unchanged
   * @throws CommitConflictException if a concurrent writer won; the table has only its change
   * @throws CommitUnknownException if storage failed so that the commit may or may not have landed
   */
  public WriteSummary writeDelta(String table, DeltaWriteOptions options) {
    return write(new DeltaDatasink(table, options));
  }

  /**
   * Appends to a table of the embedded catalog. See {@link #writeIceberg(String,
   * IcebergWriteOptions)}.
   */
  public WriteSummary writeIceberg(String table) {
    return writeIceberg(table, IcebergWriteOptions.builder().build());
  }

  /**
   * Writes to the Iceberg table {@code NAMESPACE.NAME} as one snapshot, and creates both if they
   * are missing. It has the guarantees and exceptions of {@link #writeDelta(String,
   * DeltaWriteOptions)}.
   */
  public WriteSummary writeIceberg(String table, IcebergWriteOptions options) {
    return write(new IcebergDatasink(table, options));
  }

  WriteSummary write(TableDatasink sink) {

    // Only our own sinks get guessed types, and only with no step between them and the text.
    if (!(plan instanceof LazyText text
        && text.writeInOnePass(guess -> from(guess).writeDatasink(sink)))) {
      writeDatasink(sink);
    }
    return sink.summary();
  }
}
