package dev.raylake;

import dev.raylake.api.Actor;
import dev.raylake.api.Datasource;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.TableVersion;
import dev.raylake.catalog.Catalog;
import dev.raylake.delta.DeltaConfig;
import dev.raylake.delta.internal.DeltaFormat;
import dev.raylake.engine.internal.plan.Scan;
import dev.raylake.engine.internal.plan.SqlQuery;
import dev.raylake.engine.internal.run.SharedActor;
import dev.raylake.engine.internal.run.TaskExecutor;
import dev.raylake.engine.internal.run.TaskRunner;
import dev.raylake.engine.internal.source.MemorySource;
import dev.raylake.engine.internal.source.OpenSources;
import dev.raylake.engine.internal.source.RangeSource;
import dev.raylake.formats.internal.FileKind;
import dev.raylake.formats.internal.arrow.ArrowSource;
import dev.raylake.formats.internal.files.HivePartitions;
import dev.raylake.formats.internal.files.SourceFiles;
import dev.raylake.formats.internal.jdbc.JdbcSource;
import dev.raylake.formats.internal.parquet.Int96Source;
import dev.raylake.formats.internal.parquet.ParquetSource;
import dev.raylake.formats.internal.text.TextSource;
import dev.raylake.iceberg.IcebergCatalog;
import dev.raylake.iceberg.IcebergConfig;
import dev.raylake.iceberg.internal.CatalogDefinition;
import dev.raylake.iceberg.internal.IcebergFormat;
import dev.raylake.iceberg.internal.IcebergPathFormat;
import dev.raylake.ray.internal.RaySession;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.cloud.StorageSetup;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * A connection to Ray, and where datasets come from.
 *
 * <p>Thread-safe. Instances that are open at once share the JVM's one Ray connection, so they must
 * use the same cluster. Close it when its jobs have ended; its datasets cannot be used afterwards.
 */
public final class Raylake implements AutoCloseable {
  private final RaySession session;
  private final RaylakeOptions options;
  private final SharedActor catalogs;
  private final OpenSources sources = new OpenSources();

  private Raylake(RaylakeOptions options) {
    this.options = options;
    this.session = new RaySession(options.address(), options.workerJvmOptions());
    this.catalogs = new SharedActor(session.executor());
  }

  /** Connects to the cluster in {@code RAY_ADDRESS}, or without that starts Ray inside this JVM. */
  public static Raylake start() {
    return start(RaylakeOptions.builder().build());
  }

  public static Raylake start(RaylakeOptions options) {
    return new Raylake(options);
  }

  /**
   * Reads Parquet files, folders and globs. The files are listed and their footers read now, so the
   * dataset does not see files that come later. Ray tasks also read the INT96 columns that Spark
   * did not write now: they have nanoseconds, or microseconds if a value is outside the years 1678
   * to 2261.
   *
   * <p>Its schema is the union of the files' schemas. Folders named {@code column=value} below a
   * given folder become columns. Names that start with a dot or an underscore are skipped, and a
   * file that is named twice is read once.
   *
   * @throws InvalidInputException if a path has no file, a file is not Parquet, or schemas conflict
   */
  public Dataset readParquet(String... paths) {
    return read(parquet(find(paths)));
  }

  /**
   * Like {@link #readParquet(String...)}, with the options that {@link #readFiles(TextOptions,
   * String...)} allows.
   */
  public Dataset readParquet(TextOptions text, String... paths) {
    return read(FileKind.PARQUET, text, find(paths));
  }

  /** See {@link #readCsv(TextOptions, String...)}. */
  public Dataset readCsv(String... paths) {
    return readCsv(TextOptions.builder().build(), paths);
  }

  /**
   * Reads CSV files, plain or in gzip or zstd, found as by {@link #readParquet}. Ray tasks read
   * them once now, to give each column a type that changes none of its values, and again for each
   * job. A write to an existing table parses the columns as that table's types.
   *
   * @throws InvalidInputException if a row is bad, with its file, line and column. A value that is
   *     ambiguous, or does not fit the table, fails only the job that reads it.
   */
  public Dataset readCsv(TextOptions text, String... paths) {
    return read(FileKind.CSV, text, find(paths));
  }

  /** See {@link #readJson(TextOptions, String...)}. */
  public Dataset readJson(String... paths) {
    return readJson(TextOptions.builder().build(), paths);
  }

  /**
   * Reads JSON Lines, or one array of objects, like {@link #readCsv(TextOptions, String...)}. Inner
   * objects become structs and arrays lists. A field whose values have no one type becomes JSON
   * text.
   */
  public Dataset readJson(TextOptions text, String... paths) {
    return read(FileKind.JSON, text, find(paths));
  }

  /** Reads Arrow IPC files and streams, Feather 2 among them, found as by {@link #readParquet}. */
  public Dataset readArrow(String... paths) {
    return read(new ArrowSource(storage(), find(paths)));
  }

  /**
   * Like {@link #readArrow(String...)}, with the options that {@link #readFiles(TextOptions,
   * String...)} allows.
   */
  public Dataset readArrow(TextOptions text, String... paths) {
    return read(FileKind.ARROW, text, find(paths));
  }

  /** See {@link #readFiles(TextOptions, String...)}. */
  public Dataset readFiles(String... paths) {
    return readFiles(TextOptions.builder().build(), paths);
  }

  /**
   * Reads Parquet, Arrow, CSV or JSON, as the files' names or else their first bytes say. They must
   * all be in one format. Unless that is text, the only options are null values, which apply to
   * folders, and column types, which {@linkplain Dataset#cast cast}.
   */
  public Dataset readFiles(TextOptions text, String... paths) {
    List<SourceFiles.Found> files = find(paths);
    return read(FileKind.of(storage(), files), text, files);
  }

  Dataset read(FileKind kind, TextOptions text, List<SourceFiles.Found> found) {
    List<SourceFiles.Found> files =
        found.stream().map(file -> file.withNullTexts(text.nullValues())).toList();
    if (!kind.isText()) {
      if (text.settings().needsText()
          || (!text.nullValues().isEmpty() && !HivePartitions.areAmong(files))) {
        throw new InvalidInputException(
            "Options for CSV and JSON do not apply to "
                + SourceFiles.describe(files)
                + ", whose format has its own types.");
      }
      Dataset typed =
          read(kind == FileKind.PARQUET ? parquet(files) : new ArrowSource(storage(), files));
      for (var column : text.columnTypes().entrySet()) {
        typed = typed.cast(column.getKey(), column.getValue());
      }
      return typed;
    }
    LazyText rows =
        new LazyText(
            this,
            files,
            kind == FileKind.CSV ? TextSource.Format.CSV : TextSource.Format.JSON,
            text.settings());
    return text.lazy()
        ? new Dataset(this, rows, options.tasks())
        : new Dataset(this, rows.get(), options.tasks());
  }

  private Datasource parquet(List<SourceFiles.Found> files) {
    ParquetSource source = new ParquetSource(storage(), files);
    try (TaskRunner runner = new TaskRunner(executor(), options.tasks(), "read")) {
      return Int96Source.of(source, runner);
    }
  }

  private List<SourceFiles.Found> find(String... paths) {
    if (paths.length == 0) {
      throw new InvalidInputException("No path to read was given.");
    }
    Map<Location, SourceFiles.Found> files = new LinkedHashMap<>();
    for (String path : paths) {
      SourceFiles.find(storage(), Location.parse(path))
          .forEach(found -> files.putIfAbsent(found.file().location(), found));
    }
    return List.copyOf(files.values());
  }

  /** Reads the newest version of a Delta table. See {@link LakeTable#read}. */
  public Dataset readDelta(String location) {
    return readDelta(location, TableVersion.latest());
  }

  public Dataset readDelta(String location, TableVersion version) {
    return deltaTable(location).read(version);
  }

  /** Reads the current snapshot of an Iceberg table. See {@link LakeTable#read}. */
  public Dataset readIceberg(String name, IcebergCatalog catalog) {
    return readIceberg(name, catalog, TableVersion.latest());
  }

  public Dataset readIceberg(String name, IcebergCatalog catalog, TableVersion version) {
    return icebergTable(name, catalog).read(version);
  }

  /** Names a Delta table by its path or URI. This reads nothing. */
  public LakeTable deltaTable(String location) {
    return new LakeTable(
        this, new DeltaFormat(location, Optional.empty(), DeltaConfig.builder().build()));
  }

  /** Names a Delta table in a catalog. This reads nothing. */
  public LakeTable deltaTable(String name, Catalog catalog) {
    return new LakeTable(
        this, new DeltaFormat(name, Optional.of(catalog), DeltaConfig.builder().build()));
  }

  /** Names an Iceberg table as {@code NAMESPACE.NAME}. This reads nothing. */
  public LakeTable icebergTable(String name, IcebergCatalog catalog) {
    return new LakeTable(
        this,
        new IcebergFormat(
            name,
            new CatalogDefinition(catalog.name(), catalog.properties(), catalog.supplied()),
            IcebergConfig.builder().build()));
  }

  /**
   * Names an Iceberg table by the path or URI of a metadata file or of its folder, with no catalog.
   * This reads nothing. The table can only be read: whatever would change it throws {@link
   * InvalidInputException}.
   *
   * <p>In a folder, each use follows {@code version-hint.text}, or else takes the file with the
   * highest version, and refuses if another could be the current one. Only a catalog knows whether
   * that file was committed, so name the file where that matters.
   */
  public LakeTable icebergTableAt(String location) {
    return new LakeTable(this, new IcebergPathFormat(location, IcebergConfig.builder().build()));
  }

  /**
   * Returns the result of one SELECT in DuckDB's SQL, whose tables are these datasets. Only the
   * columns that it needs are read. It reaches no file, network or extension.
   *
   * <p>With no columns in {@code by}, one task runs it on all rows. Otherwise the sources that have
   * those columns are split by them, the others go whole to every part, and the result is that of
   * all parts together. That is right if no result row needs rows that differ in those columns.
   *
   * @throws InvalidInputException if the module raylake-sql is missing, or the SQL is wrong
   */
  public Dataset query(String sql, Map<String, Dataset> sources, String... by) {
    return range(0).query("A query", sql, sources, List.of(by), SqlQuery.Freedom.AS_GIVEN);
  }

  /** See {@link #readJdbc(String, String, JdbcOptions)}. */
  public Dataset readJdbc(String url, String query) {
    return readJdbc(url, query, JdbcOptions.builder().build());
  }

  /**
   * Reads the result of a query in a database's own SQL. Its columns are looked up now, and each
   * job runs it again and streams its rows. The database's driver must be on the class path, or
   * among the options' jars.
   *
   * @throws InvalidInputException if there is no driver, or the database refuses the login or the
   *     query
   */
  public Dataset readJdbc(String url, String query, JdbcOptions jdbc) {
    return read(JdbcSource.open(jdbc.database(url), query, jdbc.splitColumn()));
  }

  /** Returns the numbers from 0 to {@code count - 1} in a 64-bit column named {@code id}. */
  public Dataset range(long count) {
    return read(new RangeSource(count));
  }

  /** Copies the rows now. The caller still owns the batches, and may close them at once. */
  public Dataset fromArrow(VectorSchemaRoot... batches) {
    return read(MemorySource.of(List.of(batches)));
  }

  /** Copies all of a reader's rows now, with dictionaries decoded. The caller closes the reader. */
  public Dataset fromArrow(ArrowReader reader) {
    return read(MemorySource.of(reader));
  }

  /**
   * Copies the records now, with a column for each component. Those may be primitives and their
   * boxes, {@code String}, enums, {@code byte[]}, {@code UUID}, {@code BigInteger}, {@code
   * BigDecimal} (see {@link Decimal}), {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime},
   * {@code Instant}, {@code OffsetDateTime} and {@code ZonedDateTime} (as instants), and lists,
   * maps and records of these.
   */
  public <T extends Record> Dataset fromRecords(Class<T> type, Iterable<? extends T> records) {
    List<T> all = new ArrayList<>();
    records.forEach(all::add);
    return read(MemorySource.ofRecords(type, DecimalAnnotations.INSTANCE, all));
  }

  /**
   * Reads a source of the caller's own. If it is {@link AutoCloseable}, {@link #close} closes it,
   * as {@link Datasource} describes.
   */
  public Dataset read(Datasource source) {
    sources.add(source);
    return new Dataset(this, new Scan(source), options.tasks());
  }

  /**
   * Starts the actor through which a dataset's tasks reach its catalog. It ends when this closes.
   */
  <Q extends Serializable, A extends Serializable> Actor<Q, A> startActor(Actor<Q, A> actor) {
    return catalogs.add(actor);
  }

  TaskExecutor executor() {
    return session.executor();
  }

  RaylakeOptions options() {
    return options;
  }

  Storage storage() {
    return StorageSetup.storageFor(options.storageOptions());
  }

  @Override
  public void close() {
    try (session;
        catalogs) {
      sources.close();
    }
  }
}
