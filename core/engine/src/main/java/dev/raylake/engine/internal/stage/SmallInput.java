package dev.raylake.engine.internal.stage;

import dev.raylake.api.ReadTask;
import dev.raylake.api.internal.SizedRead;
import dev.raylake.engine.internal.operator.Head;
import dev.raylake.engine.internal.operator.Operator;
import dev.raylake.engine.internal.operator.Project;
import dev.raylake.engine.internal.operator.ViewOperator;
import dev.raylake.engine.internal.operator.WithExpr;
import java.util.List;

/** Joins the tasks of a small input, for a sink that pays for each task with many files. */
public final class SmallInput {
  /** One core writes about this much in a second, so that is the most that joining loses. */
  private static final long MAX_BYTES = 48 << 20;

  private static final long MAX_ROWS = 2_000_000;

  private SmallInput() {}

  /** Returns one task with the rows of all if they are known to be little work, or else all. */
  public static List<Pipeline> joined(List<Pipeline> tasks) {
    long bytes = 0;
    long rows = 0;
    for (Pipeline task : tasks) {
      if (!task.operators().stream().allMatch(SmallInput::isCheap)) {
        return tasks;
      }
      for (ReadTask read : task.reads()) {
        if (!(read instanceof SizedRead sized)) {
          return tasks;
        }
        bytes += sized.bytes();
        rows += sized.rowCount().orElse(0);
        if (bytes > MAX_BYTES || rows > MAX_ROWS) {
          return tasks;
        }
      }
    }
    return tasks.isEmpty() ? tasks : List.of(Pipeline.concat(tasks));
  }

  /** Others run a user's code, add rows, or give each task's rows an order. */
  private static boolean isCheap(Operator operator) {
    return operator instanceof ViewOperator
        || operator instanceof Project
        || operator instanceof WithExpr
        || operator instanceof Head;
  }
}
