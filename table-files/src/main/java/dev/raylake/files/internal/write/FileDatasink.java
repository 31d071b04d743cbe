package dev.raylake.files.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.raylake.api.Block;
import dev.raylake.api.Datasink;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.TaskContext;
import dev.raylake.api.WriteContext;
import dev.raylake.api.WriteResult;
import dev.raylake.api.WriteSummary;
import dev.raylake.files.internal.arrow.ArrowTypes;
import dev.raylake.files.internal.arrow.ColumnBlock;
import dev.raylake.files.internal.model.Column;
import dev.raylake.files.internal.schema.SchemaRules;
import dev.raylake.files.internal.schema.SchemaUnion;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The write protocol, for every format: plan, write in tasks, settle the schema, commit. */
public final class FileDatasink implements Datasink<TaskFiles> {
  private static final int MAX_SCHEMA_ROUNDS = 3;

  private final String name;
  private final transient Function<WriteContext, TableWrite> opener;
  private transient @Nullable TableWrite table;
  private transient @Nullable WriteSummary summary;
  private transient long startNanos;
  private transient boolean retried;
  private @Nullable FilePlan plan;
  private @Nullable UUID write;

  public FileDatasink(String name, Function<WriteContext, TableWrite> opener) {
    this.name = name;
    this.opener = opener;
  }

  @Override
  public String name() {
    return name;
  }

  /** Returns the summary of the write, which must have succeeded. */
  public WriteSummary summary() {
    return requireNonNull(summary);
  }

  @Override
  public void onWriteStart(WriteContext context) {
    startNanos = System.nanoTime();
    write = context.writeUuid();
    TableWrite opened = opener.apply(context);
    table = opened;
    Optional<TableWrite.Outcome> done = opened.alreadyDone();
    if (done.isPresent()) {
      summary = Summary.of(done.get(), List.of(), startNanos);
      context.skipTasks();
      return;
    }
    FilePlan first =
        opened
            .plan()
            .withIncoming(
                SchemaUnion.of(
                    List.of(), context.schema().map(ArrowTypes::toColumns).orElse(List.of())));
    List<Column> schema = first.resolve(first.incoming());
    if (!schema.isEmpty()) {
      opened.check(schema);
    }
    plan = first;
  }

  @Override
  public TaskFiles write(Iterable<Block> blocks, TaskContext context) {
    try (DataWriter writer =
        new DataWriter(
            requireNonNull(plan), new FileNames(requireNonNull(write), context.taskIndex()))) {
      for (Block block : blocks) {
        writer.write(ColumnBlock.of(block, context.allocator()));
      }
      return writer.finish();
    }
  }

  @Override
  public void onTaskRetry(int taskIndex, WriteContext context) {
    retried = true;
    sweeper().removeTask(taskIndex);
  }

  @Override
  public void onWriteComplete(WriteResult<TaskFiles> result, WriteContext context) {
    TableWrite opened = requireNonNull(table);
    if (summary == null) {
      List<Column> schema = settleSchema(result, opened);
      List<WrittenFile> files =
          result.taskResults().stream().flatMap(task -> task.files().stream()).toList();
      TableWrite.Outcome outcome = opened.commit(schema, files);
      summary = Summary.of(outcome, files, startNanos);
      if (retried || (!outcome.committed() && !files.isEmpty())) {
        sweeper().removeAllBut(outcome.committed() ? files : List.of());
      }
    }
    opened.close();
  }

  /** Widens the plan to all rows that were written, and reruns the tasks that it outgrew. */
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
      List<Column> schema = widened.resolve(widened.incoming());
      Set<Integer> outgrown =
          IntStream.range(0, tasks.size())
              .filter(
                  i ->
                      !tasks.get(i).files().stream()
                          .map(WrittenFile::schema)
                          .distinct()
                          .allMatch(
                              written ->
                                  opened.allowsMissingColumns()
                                      ? SchemaRules.fits(written, schema)
                                      : written.equals(schema)))
              .boxed()
              .collect(toSet());
      if (outgrown.isEmpty()) {
        return schema;
      }
      result.rerun(outgrown);
    }
    throw new InvalidInputException(
        "The data has other columns each time that it is read. A function must give the same schema for the same rows.");
  }

  @Override
  public void onWriteFailed(Throwable failure, WriteContext context) {
    try (TableWrite opened = table) {
      if (opened != null && plan != null && !opened.mayHaveCommitted()) {
        sweeper().removeAll();
      }
    }
  }

  private Sweeper sweeper() {
    return new Sweeper(requireNonNull(plan), requireNonNull(write));
  }
}
