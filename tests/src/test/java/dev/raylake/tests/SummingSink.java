package dev.raylake.tests;

import dev.raylake.api.Actor;
import dev.raylake.api.Block;
import dev.raylake.api.Datasink;
import dev.raylake.api.RemoteTask;
import dev.raylake.api.TaskContext;
import dev.raylake.api.WriteContext;
import dev.raylake.api.WriteResult;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BigIntVector;

/** A user's own sink, which uses all that the contract offers. */
final class SummingSink implements Datasink<Long> {
  final transient List<String> events = new ArrayList<>();
  private final long minRows;
  private final int failingTask;
  private Actor<Long, Long> total;

  SummingSink(long minRows, int failingTask) {
    this.minRows = minRows;
    this.failingTask = failingTask;
  }

  @Override
  public void onWriteStart(WriteContext context) {
    events.add("start");
    AtomicLong sum = new AtomicLong();
    total = context.startActor(sum::addAndGet);
  }

  @Override
  public Long write(Iterable<Block> blocks, TaskContext context) {
    if (context.taskIndex() == failingTask) {
      throw new ArithmeticException("cannot add");
    }
    LongAdder sum = new LongAdder();
    blocks.forEach(
        block ->
            block.forEachBatch(
                batch ->
                    IntStream.range(0, batch.getRowCount())
                        .forEach(row -> sum.add(((BigIntVector) batch.getVector("id")).get(row)))));
    total.call(sum.sum());
    return sum.sum();
  }

  @Override
  public void onWriteComplete(WriteResult<Long> result, WriteContext context) {
    RemoteTask<Integer> seven = task -> 7;
    events.add(
        "complete: "
            + result.taskResults().size()
            + " tasks, "
            + result.rows()
            + " rows, sum "
            + result.taskResults().stream().mapToLong(Long::longValue).sum()
            + ", actor "
            + total.call(0L)
            + ", further "
            + context.runTasks(List.of(seven)));
  }

  @Override
  public void onWriteFailed(Throwable failure, WriteContext context) {
    events.add("failed");
  }

  @Override
  public long minRowsPerTask() {
    return minRows;
  }

  @Override
  public boolean requiresDriverNode() {
    return minRows > 0;
  }
}
