package dev.raylake.tables.internal.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.raylake.api.Block;
import dev.raylake.api.Datasource;
import dev.raylake.api.Expr;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.TableDatasink;
import dev.raylake.api.TableWriteOptions;
import dev.raylake.api.TaskContext;
import dev.raylake.api.WriteContext;
import dev.raylake.api.WriteOptions;
import dev.raylake.api.WriteResult;
import dev.raylake.api.WriteSummary;
import dev.raylake.api.internal.JoinsTasks;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.cast.SchemaUnion;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.cloud.StorageSetup;
import dev.raylake.tables.internal.change.Intent;
import dev.raylake.tables.internal.change.Rewriter;
import dev.raylake.tables.internal.commit.FolderWrite;
import dev.raylake.tables.internal.commit.TableWrite;
import dev.raylake.tables.internal.commit.Transaction;
import dev.raylake.tables.internal.commit.VersionedWrite;
import dev.raylake.tables.internal.format.Changes;
import dev.raylake.tables.internal.format.TableFormat;
import dev.raylake.tables.internal.landing.Receipt;
import dev.raylake.tables.internal.rules.IdentityCounter;
import dev.raylake.tables.internal.scan.TableScan;
import dev.raylake.tables.internal.scan.TableSource;
import dev.raylake.tables.internal.schema.SchemaChange;
import dev.raylake.tables.internal.schema.SchemaRules;
import dev.raylake.tables.internal.write.DataWriter;
import dev.raylake.tables.internal.write.FileNames;
import dev.raylake.tables.internal.write.FilePlan;
import dev.raylake.tables.internal.write.FolderFormat;
import dev.raylake.tables.internal.write.PartitionKeys;
import dev.raylake.tables.internal.write.Sweeper;
import dev.raylake.tables.internal.write.TaskFiles;
import dev.raylake.tables.internal.write.WrittenFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The steps of a write, for every format and for plain folders: plan, write in tasks, settle the
 * schema, commit.
 */
public class FileDatasink implements TableDatasink {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(FileDatasink.class);
  private static final int MAX_SCHEMA_ROUNDS = 3;

  private final String name;
  private @Nullable Expr required;

  /**
   * Null unless rows are needed, so that a task that is rerun for another sink writes nothing here.
   */
  private @Nullable FilePlan plan;

  /**
   * Not the context's UUID, which two sinks of one write would share, and with it their file names.
   */
  private @Nullable UUID write;

  private @Nullable SharedFolderProbe probe;

  private final transient Intent given;

  /** What was given, at the time of the write that is under way. */
  private transient Intent intent;

  private final transient BiFunction<WriteContext, UUID, TableWrite> opener;
  private transient PhaseClock clock = new PhaseClock();
  private transient @Nullable TableWrite table;
  private transient @Nullable Transaction transaction;
  private transient @Nullable WriteSummary summary;

  /** The folder that stays when temporary files go. A dry run leaves none that it has made. */
  private transient @Nullable Location keptFolder;

  private transient int retries;
  private transient boolean readsOwnTable;

  /** Writes rows to a table, as the options' mode says. */
  public FileDatasink(String name, TableFormat format, TableWriteOptions options) {
    this(name, format, options, Intent.of(options));
  }

  /** Changes a table as the intent says. */
  public FileDatasink(String name, TableFormat format, TableWriteOptions options, Intent intent) {
    this(
        name,
        intent,
        (context, write) ->
            VersionedWrite.onLatest(
                format.openForWrite(
                    StorageSetup.of(
                        context.storageOptions(), format.retries(), context::startActor),
                    options,
                    write),
                options,
                intent.operation(),
                Receipt.among(context.sources())));
  }

  /** Writes rows to a plain folder of Parquet files. */
  public FileDatasink(String name, Location folder, WriteOptions options) {
    this(name, folder, new FolderFormat.Parquet(), options);
  }

  /** Writes rows to a plain folder. */
  public FileDatasink(String name, Location folder, FolderFormat format, WriteOptions options) {
    this(
        name,
        Intent.of(options),
        (context, write) ->
            new FolderWrite(
                StorageSetup.of(context.storageOptions()).storage(),
                folder,
                format,
                options,
                write));
  }

  private FileDatasink(
      String name, Intent intent, BiFunction<WriteContext, UUID, TableWrite> opener) {
    this.name = name;
    this.given = intent;
    this.intent = intent;
    this.opener = opener;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final boolean needsRows() {
    return plan != null;
  }

  @Override
  public final WriteSummary summary() {
    if (summary == null) {
      throw new IllegalStateException(name + " has not completed a write.");
    }
    return summary;
  }

  @Override
  public final void onWriteStart(WriteContext context) {
    clock = new PhaseClock();
    summary = null;
    retries = 0;
    intent = given.atTime(context.startTime());
    required = intent.requiredOfNewRows().orElse(null);
    write = UUID.randomUUID();
    TableWrite opened = opener.apply(context, write);
    table = opened;
    if (opened.alreadyDone().isPresent()) {
      // A sink that wraps this one may need the rows itself.
      if (equals(context.sink())) {
        context.skipTasks();
      }
      return;
    }
    FilePlan first = checkedPlan(opened, context);
    Location root = first.layout().root();
    keptFolder =
        root.isLocal() && opened.plan().settings().dryRun() ? root.nearestExistingFolder() : root;
    transaction = new Transaction(opened, write);
    plan = first;
    if (first.settings().groupByPartition() && !first.partitioning().isEmpty()) {
      context.groupRowsBy(new PartitionKeys(first));
    } else if (!first.partitioning().isEmpty() && context instanceof JoinsTasks tasks) {
      tasks.preferOneTask();
    }
    if (first.layout().root().isLocal() && context.nodeCount() > 1 && !first.settings().dryRun()) {
      probe = SharedFolderProbe.place(first.layout().root(), write);
    }
    clock.end("plan");
  }

  /** Checks all that can be checked before a row is read. */
  private FilePlan checkedPlan(TableWrite opened, WriteContext context) {
    FilePlan bare = opened.plan();
    context.expect(
        ArrowTypes.toSchema(
            bare.rules().existing().stream().filter(column -> !column.type().hasOpaque()).toList()),
        bare.settings().truncateTimes());
    FilePlan first =
        (intent.stagesRows() ? Staging.plan(opened) : bare)
            .withIncoming(
                SchemaUnion.of(
                    List.of(), context.schema().map(ArrowTypes::toColumns).orElse(List.of())));
    readsOwnTable = false;
    for (Datasource source : context.sources()) {
      if (intent.operation().changesExistingRows() && source instanceof TableSource read) {
        opened.scan().ifPresent(read::requireUnchangedIfSame);
        readsOwnTable |= opened.scan().filter(read::reads).isPresent();
      }
    }
    List<Column> schema = first.resolve(first.incoming());
    if (!schema.isEmpty()) {
      schema = intent.stagesRows() ? intent.schemaAfterStaging(opened, first.incoming()) : schema;
      opened.check(schema);
      intent.check(opened, schema, first.incoming());
    }
    return first;
  }

  @Override
  public final TableDatasink.Writer newWriter(TaskContext context) {
    if (plan == null) {
      return new TaskWriter(null, context.allocator());
    }
    Optional.ofNullable(probe).ifPresent(SharedFolderProbe::requireSeen);
    return new TaskWriter(
        new DataWriter(
            plan,
            FileNames.ofAttempt(requireNonNull(write), context.taskIndex(), context.attempt()),
            required,
            IdentityCounter.of(context)),
        context.allocator());
  }

  @Override
  public final TableDatasink.Files write(Iterable<Block> blocks, TaskContext context) {
    try (TableDatasink.Writer writer = newWriter(context)) {
      for (Block block : blocks) {
        writer.write(block);
      }
      return writer.finish();
    }
  }

  /** The next attempt has names of its own, so what the last one left can wait for the commit. */
  @Override
  public final void onTaskRetry(int taskIndex, WriteContext context) {
    if (transaction != null) {
      retries++;
    }
  }

  @Override
  public final void onWriteComplete(WriteResult<TableDatasink.Files> result, WriteContext context) {
    TableWrite opened = requireNonNull(table, "onWriteStart was not called");
    Optional<TableWrite.Outcome> done = opened.alreadyDone();
    summary =
        done.isPresent()
            ? Summary.unchanged(done.get().version(), clock.end("plan"))
            : complete(opened, result.map(TaskFiles.class::cast), context);
    LOG.debug("{}: {}", name, summary);
    end();
  }

  private Summary complete(TableWrite opened, WriteResult<TaskFiles> result, WriteContext context) {
    boolean checked = !requireNonNull(plan).incoming().isEmpty();
    List<Column> ofFiles = settleSchema(result, opened);
    List<Column> schema =
        intent.stagesRows() ? intent.schemaAfterStaging(opened, plan.incoming()) : ofFiles;
    List<WrittenFile> files =
        result.taskResults().stream().flatMap(task -> task.files().stream()).toList();
    clock.end("write");
    if (!checked && !files.isEmpty()) {
      intent.check(opened, schema, plan.incoming());
    }
    SchemaChange change = new SchemaChange(opened.columnsBefore(), schema);
    Rewriter rewriter = new Rewriter(opened, plan, schema, context, requireNonNull(write));
    boolean dryRun = opened.plan().settings().dryRun();
    return (dryRun
            ? dryRun(opened, rewriter, files)
            : commit(
                opened,
                rewriter,
                schema,
                files,
                IdentityCounter.highest(
                    result.taskResults().stream().map(TaskFiles::identitiesUsed))))
        .with(dryRun, result.rowsSetAside(), change);
  }

  /** A dry run stores no new rows, so it cannot look for the rows that they would replace. */
  private Summary dryRun(TableWrite opened, Rewriter rewriter, List<WrittenFile> files) {
    Changes.Operation operation = intent.operation();
    Intent known =
        operation == Changes.Operation.OVERWRITE || operation.needsTable() || intent.stagesRows()
            ? intent
            : new Intent.Append();
    Intent.Planned planned = planned(opened, known, rewriter, files);
    removeProbe();
    if (retries > 0) {
      sweepStaging(opened);
    }
    OptionalLong version = opened.scan().map(TableScan::versionIfAny).orElse(OptionalLong.empty());
    return Summary.of(
        new TableWrite.Outcome(true, version),
        newRows(files),
        planned,
        retries,
        0,
        clock.end("commit"));
  }

  private Intent.Planned planned(
      TableWrite opened, Intent meant, Rewriter rewriter, List<WrittenFile> files) {
    Intent.Planned planned = meant.plan(rewriter, files);
    retries += rewriter.retries();
    Staging.remove(opened, rewriter.temporaryFiles(), requireNonNull(keptFolder));
    return planned;
  }

  private List<WrittenFile> newRows(List<WrittenFile> written) {
    return intent.stagesRows() ? List.of() : written;
  }

  /** The transaction of a dry run knows of no stored file. */
  private void sweepStaging(TableWrite opened) {
    if ((intent.stagesRows() || intent.operation() == Changes.Operation.OPTIMIZE)
        && opened.plan().settings().dryRun()) {
      new Sweeper(Staging.plan(opened), requireNonNull(write)).removeAll();
    }
  }

  private Summary commit(
      TableWrite opened,
      Rewriter rewriter,
      List<Column> schema,
      List<WrittenFile> files,
      Map<String, Long> identitiesUsed) {
    // With no schema there are no rows, and so no keys or partitions to replace.
    Intent.Planned planned =
        planned(
            opened,
            schema.isEmpty() && intent.operation() != Changes.Operation.OVERWRITE
                ? new Intent.Append()
                : intent,
            rewriter,
            files);
    clock.end("rewrite");
    removeProbe();
    Transaction committing = requireNonNull(transaction);
    committing.sweepBeside(rewriter.temporaryFiles());
    long newRows = planned.newRows(newRows(files));
    Changes.RowCounts counts =
        new Changes.RowCounts(
            newRows - planned.rowsUpdated(), planned.rowsUpdated(), planned.rowsDeleted());
    Changes changes = planned.changes().withCounts(counts).usingIdentities(identitiesUsed);
    // A whole overwrite conflicts with every change of rows as it is.
    if (readsOwnTable && intent.operation() != Changes.Operation.OVERWRITE) {
      changes = changes.dependingOnAll(rewriter.fileKeys());
    }
    TableWrite.Outcome outcome =
        committing.commit(
            changes,
            retries > 0 ? Transaction.Leftovers.IN_SAME_FOLDERS : Transaction.Leftovers.NONE);
    return Summary.of(
        outcome,
        newRows(files),
        planned,
        retries,
        requireNonNull(plan).storage().credentialRefreshes(),
        clock.end("commit"));
  }

  /**
   * Widens the plan to the columns of all written rows, and reruns the tasks whose files no longer
   * fit.
   */
  private List<Column> settleSchema(WriteResult<TaskFiles> result, TableWrite opened) {
    for (int round = 0; round < MAX_SCHEMA_ROUNDS; round++) {
      List<TaskFiles> tasks = result.taskResults();
      boolean anyRows = tasks.stream().anyMatch(task -> !task.files().isEmpty());
      FilePlan widened =
          requireNonNull(plan)
              .withIncoming(
                  tasks.stream()
                      .filter(task -> !anyRows || !task.files().isEmpty())
                      .map(TaskFiles::incoming)
                      .reduce(plan.incoming(), SchemaUnion::of));
      plan = widened;
      List<Column> schema = widened.schemaAfter(widened.incoming(), anyRows);
      Predicate<List<Column>> fits =
          written ->
              opened.allowsMissingColumns()
                  ? SchemaRules.fits(written, schema)
                  : written.equals(schema);
      Set<Integer> outgrown =
          IntStream.range(0, tasks.size())
              .filter(
                  i ->
                      !tasks.get(i).files().stream()
                          .map(WrittenFile::schema)
                          .distinct()
                          .allMatch(fits))
              .boxed()
              .collect(toSet());
      if (outgrown.isEmpty()) {
        return schema;
      }
      outgrown.forEach(index -> requireNonNull(transaction).discard(tasks.get(index).files()));
      result.rerun(outgrown);
    }
    throw new InvalidInputException(
        "The data has other columns each time that it is read. A function must give the same schema for the same rows.");
  }

  @Override
  public final void onWriteFailed(Throwable failure, WriteContext context) {
    try {
      removeProbe();
      if (transaction != null) {
        transaction.abort(true);
        sweepStaging(requireNonNull(table));
      }
    } finally {
      end();
    }
  }

  private void removeProbe() {
    Optional.ofNullable(probe).ifPresent(SharedFolderProbe::remove);
    probe = null;
  }

  /**
   * From here on no step touches a file, though a sink that wraps this one may still retry tasks or
   * fail.
   */
  private void end() {
    TableWrite opened = table;
    table = null;
    transaction = null;
    plan = null;
    if (opened != null) {
      opened.close();
    }
  }
}
