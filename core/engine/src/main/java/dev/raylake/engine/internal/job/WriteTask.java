package dev.raylake.engine.internal.job;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.Block;
import dev.raylake.api.Cursor;
import dev.raylake.api.Datasink;
import dev.raylake.api.RemoteTask;
import dev.raylake.api.TaskContext;
import dev.raylake.api.internal.OneOfTasks;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.engine.internal.stage.Pipeline;
import dev.raylake.formats.internal.planning.Guess;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Feeds one pipeline's blocks to a copy of the sink. */
record WriteTask<T extends Serializable>(
    Pipeline pipeline, Datasink<T> sink, UUID write, int taskCount)
    implements RemoteTask<WriteTask.Done<T>> {
  /** The rows so far of each running task, for the writes whose driver is in this JVM. */
  static final Map<UUID, Map<Integer, Long>> RUNNING = new ConcurrentHashMap<>();

  record Done<T extends Serializable>(T result, long rows, List<Serializable> findings)
      implements Serializable {}

  @Override
  public Done<T> run(TaskContext context) {
    Reading reading = new Reading(context, new ArrayList<>());
    try (Cursor<ColumnBlock> cursor = pipeline.open(reading)) {
      Map<Integer, Long> running = RUNNING.getOrDefault(write, new HashMap<>());
      Blocks blocks = new Blocks(cursor, rows -> running.put(context.taskIndex(), rows));
      AtomicBoolean iterated = new AtomicBoolean();
      T result =
          sink.write(
              () -> {
                if (iterated.getAndSet(true)) {
                  throw new IllegalStateException(
                      "The blocks of a task can be iterated only once.");
                }
                return blocks;
              },
              new OneOfTasks(context, taskCount));
      return new Done<>(
          requireNonNull(result, "Datasink.write returned null"), blocks.rows, reading.findings);
    }
  }

  private record Reading(TaskContext task, List<Serializable> findings) implements Guess.Findings {
    @Override
    public int taskIndex() {
      return task.taskIndex();
    }

    @Override
    public int attempt() {
      return task.attempt();
    }

    @Override
    public OptionalInt taskCount() {
      return task.taskCount();
    }

    @Override
    public BufferAllocator allocator() {
      return task.allocator();
    }

    @Override
    public void add(Serializable finding) {
      findings.add(finding);
    }
  }

  private static final class Blocks implements Iterator<Block> {
    private final Cursor<ColumnBlock> cursor;
    private @Nullable Block ahead;
    private long rows;

    private final java.util.function.LongConsumer progress;

    Blocks(Cursor<ColumnBlock> cursor, java.util.function.LongConsumer progress) {
      this.progress = progress;
      this.cursor = cursor;
    }

    @Override
    public boolean hasNext() {
      if (ahead == null) {
        ahead = cursor.next();
      }
      return ahead != null;
    }

    @Override
    public Block next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Block block = requireNonNull(ahead);
      ahead = null;
      progress.accept(rows);
      rows += block.rowCount();
      return block;
    }
  }
}
