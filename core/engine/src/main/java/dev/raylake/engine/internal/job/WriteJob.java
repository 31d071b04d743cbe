package dev.raylake.engine.internal.job;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.Actor;
import dev.raylake.api.Datasink;
import dev.raylake.api.Datasource;
import dev.raylake.api.RemoteTask;
import dev.raylake.api.WriteContext;
import dev.raylake.api.WriteResult;
import dev.raylake.api.internal.JoinsTasks;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.engine.internal.exchange.Exchange;
import dev.raylake.engine.internal.plan.Plan;
import dev.raylake.engine.internal.plan.Scan;
import dev.raylake.engine.internal.plan.Shuffle;
import dev.raylake.engine.internal.rewrite.Optimizer;
import dev.raylake.engine.internal.rewrite.TypePushdown;
import dev.raylake.engine.internal.run.TaskExecutor;
import dev.raylake.engine.internal.run.TaskRunner;
import dev.raylake.engine.internal.run.TaskSettings;
import dev.raylake.engine.internal.stage.Pipeline;
import dev.raylake.engine.internal.stage.SmallInput;
import dev.raylake.engine.internal.stage.TaskPlanner;
import dev.raylake.formats.internal.planning.AdaptiveSource;
import dev.raylake.formats.internal.planning.Guess;
import java.io.Serializable;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Takes one sink through the steps of its contract, on the driver. */
public final class WriteJob<T extends Serializable>
    implements WriteContext, WriteResult<T>, JoinsTasks {

  private static final AtomicInteger UNDER_WAY = new AtomicInteger();

  private final WriteProgress progress;

  /** As the user wrote it, so it has every source that the rows may come from. */
  private Plan plan;

  private final Datasink<T> sink;
  private final UUID uuid = UUID.randomUUID();
  private final Instant startTime = Instant.now();
  private final TaskRunner runner;

  private final SortedMap<Integer, WriteTask.Done<T>> done = new TreeMap<>();
  private List<Scan> scans = List.of();
  private List<Pipeline> tasks = List.of();
  private final Map<String, String> storageOptions;
  private @Nullable List<Column> expected;
  private boolean mayTruncateTimes = true;
  private boolean skipped;
  private final boolean concurrencyIsChosen;
  private boolean joinsSmallInput;
  private long rows;

  public WriteJob(
      TaskExecutor executor,
      TaskSettings settings,
      WriteProgress progress,
      Map<String, String> storageOptions,
      Plan plan,
      Datasink<T> sink) {
    this.storageOptions = storageOptions;
    this.progress = progress;
    this.plan = plan;
    this.sink = sink;
    this.concurrencyIsChosen = settings.concurrency() > 0;
    this.runner =
        new TaskRunner(executor, settings.withDriverNode(sink.requiresDriverNode()), sink.name());
  }

  /** Returns whether a write of this JVM is under way, and so may have files to remove. */
  public static boolean isAnyUnderWay() {
    return UNDER_WAY.get() > 0;
  }

  public void run() {
    UNDER_WAY.incrementAndGet();
    try {
      sink.onWriteStart(this);
      Optional<Guess> guess = guess();
      if (guess.isPresent() && (skipped || !(plan instanceof Scan))) {
        throw new Guess.Withdrawn("The tasks that write would not read the text.");
      }
      if (!skipped) {
        runAllTasks();
      }
      guess.ifPresent(
          source ->
              source.confirm(
                  done.values().stream().flatMap(task -> task.findings().stream()).toList(),
                  runner));
      sink.onWriteComplete(this, this);
    } catch (RuntimeException | Error failure) {
      cleanUp(failure);
      throw failure;
    } finally {
      UNDER_WAY.decrementAndGet();
      WriteTask.RUNNING.remove(uuid);
      runner.close();
    }
  }

  private Optional<Guess> guess() {
    return plan.scans().stream()
        .map(Scan::source)
        .filter(Guess.class::isInstance)
        .map(Guess.class::cast)
        .findFirst();
  }

  private void runAllTasks() {
    Exchange.restartingIfLost(
        runner,
        () -> {
          Plan optimized = Optimizer.forWriting(plan, startTime);
          scans = optimized.scans();
          tasks = new TaskPlanner(runner).tasks(optimized, sink.minRowsPerTask());
          if (joinsSmallInput) {
            tasks = SmallInput.joined(tasks);
          }
          runWriteTasks(IntStream.range(0, tasks.size()).boxed().toList());
          return tasks;
        },
        this::forgetAllTasks);
  }

  private void forgetAllTasks() {
    IntStream.range(0, tasks.size()).forEach(index -> sink.onTaskRetry(index, this));
    tasks = List.of();
    done.clear();
    rows = 0;
  }

  private void cleanUp(Throwable failure) {
    // An interrupt would make the clean-up's own I/O fail.
    boolean interrupted = Thread.interrupted();
    try {
      sink.onWriteFailed(failure, this);
    } catch (RuntimeException | OutOfMemoryError e) {
      if (e != failure) {
        failure.addSuppressed(e);
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** A listener may end the write by throwing, and then means it whatever the types are. */
  private void report(Runnable toListener) {
    try {
      toListener.run();
    } catch (RuntimeException e) {
      guess().ifPresent(Guess::forbidSecondAttempt);
      throw e;
    }
  }

  private void runWriteTasks(Collection<Integer> indexes) {
    report(() -> progress.onTasks(done.size(), tasks.size(), rows));
    Map<Integer, Long> running = new ConcurrentHashMap<>();
    WriteTask.RUNNING.put(uuid, running);
    long total =
        tasks.stream().allMatch(task -> task.rowCount().isPresent())
            ? tasks.stream().mapToLong(task -> task.rowCount().getAsLong()).sum()
            : guess().map(Guess::estimatedRows).orElse(0L);
    runner.run(
        indexes,
        index -> new WriteTask<>(tasks.get(index), sink, uuid, tasks.size()),
        new TaskRunner.Observer<WriteTask.Done<T>>() {
          @Override
          public void finished(int index, WriteTask.Done<T> result) {
            done.put(index, result);
            running.remove(index);
            rows += result.rows();
            report(() -> progress.onTasks(done.size(), tasks.size(), rows));
          }

          @Override
          public void whileWaiting() {
            long soFar = rows + running.values().stream().mapToLong(Long::longValue).sum();
            report(
                () ->
                    progress.onRows(
                        soFar,
                        total > 0
                            ? Math.min(1, soFar / (double) total)
                            : done.size() / (double) tasks.size()));
          }

          @Override
          public void beforeRetry(int index) {
            sink.onTaskRetry(index, WriteJob.this);
          }
        });
  }

  @Override
  public UUID writeUuid() {
    return uuid;
  }

  @Override
  public Instant startTime() {
    return startTime;
  }

  @Override
  public Optional<Schema> schema() {
    return plan.columns().map(ArrowTypes::toSchema);
  }

  @Override
  public Datasink<?> sink() {
    return sink;
  }

  @Override
  public List<Datasource> sources() {
    return plan.scans().stream().flatMap(Scan::sources).toList();
  }

  @Override
  public Map<String, String> storageOptions() {
    return storageOptions;
  }

  @Override
  public void expect(Schema destination, boolean truncateTimes) {
    if (plan instanceof Scan scan && scan.source() instanceof AdaptiveSource text) {
      text.requireSharedName(ArrowTypes.toColumns(destination));
    }
    if (expected == null) {
      expected = ArrowTypes.toColumns(destination);
    }
    mayTruncateTimes &= truncateTimes;
    plan = TypePushdown.apply(plan, mayTruncateTimes ? truncated(expected) : expected);
  }

  /**
   * Marks every column as one whose times may be cut. Those that the table lacks get the null type,
   * which leaves their own type as it is.
   */
  private List<Column> truncated(List<Column> table) {
    var inTable = Column.finder(table);
    return Stream.concat(
            table.stream(),
            plan.columns().orElse(List.of()).stream()
                .filter(column -> inTable.applyAsInt(column.name()) < 0)
                .map(column -> column.withType(DataType.of(Kind.NULL))))
        .map(column -> column.withTrait(Column.Trait.TRUNCATED))
        .toList();
  }

  @Override
  public long rowsSetAside() {
    return scans.stream().mapToLong(Scan::rowsSetAside).sum();
  }

  @Override
  public void skipTasks() {
    skipped = true;
  }

  @Override
  public <R extends Serializable> List<R> runTasks(List<? extends RemoteTask<R>> further) {
    return runner.forStage("further").run(further);
  }

  @Override
  public <Q extends Serializable, A extends Serializable> Actor<Q, A> startActor(
      Actor<Q, A> actor) {
    return runner.startActor(actor);
  }

  @Override
  public void groupRowsBy(KeyFunction keys) {
    plan = new Shuffle(plan, 0, keys);
  }

  @Override
  public void preferOneTask() {
    joinsSmallInput = !concurrencyIsChosen;
  }

  @Override
  public int nodeCount() {
    return runner.nodeCount();
  }

  @Override
  public List<T> taskResults() {
    return done.values().stream().map(WriteTask.Done::result).toList();
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public void rerun(Set<Integer> taskIndexes) {
    for (int index : taskIndexes) {
      rows -= requireNonNull(done.remove(index), "no such task").rows();
      sink.onTaskRetry(index, this);
    }
    try {
      runWriteTasks(new TreeSet<>(taskIndexes));
    } catch (Exchange.RowsLost lost) {
      forgetAllTasks();
      runAllTasks();
    }
  }
}
