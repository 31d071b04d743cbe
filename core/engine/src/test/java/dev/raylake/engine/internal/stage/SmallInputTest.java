package dev.raylake.engine.internal.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.api.Block;
import dev.raylake.api.Cursor;
import dev.raylake.api.Expr;
import dev.raylake.api.ReadTask;
import dev.raylake.api.TaskContext;
import dev.raylake.api.internal.SizedRead;
import dev.raylake.engine.internal.operator.ColumnKeys;
import dev.raylake.engine.internal.operator.MapBatches;
import dev.raylake.engine.internal.operator.Sort;
import dev.raylake.engine.internal.operator.Where;
import dev.raylake.engine.internal.plan.Plan;
import dev.raylake.engine.internal.plan.Scan;
import dev.raylake.engine.internal.plan.Union;
import dev.raylake.engine.internal.rewrite.Optimizer;
import dev.raylake.engine.internal.run.InlineExecutor;
import dev.raylake.engine.internal.source.RangeSource;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class SmallInputTest {
  private static final Plan TEN = new Scan(new RangeSource(10));

  private record Read(long bytes) implements SizedRead {
    @Override
    public Cursor<Block> read(TaskContext context) {
      return () -> null;
    }
  }

  private static List<Pipeline> tasks(Plan plan) {
    return SmallInput.joined(
        new TaskPlanner(InlineExecutor.runner()).tasks(Optimizer.forWriting(plan), 0));
  }

  private static List<Pipeline> twice(ReadTask read) {
    return SmallInput.joined(Collections.nCopies(2, new Pipeline(List.of(read), List.of())));
  }

  @Test
  void joinsLittleWork() {
    assertThat(tasks(TEN))
        .singleElement()
        .extracting(Pipeline::rowCount)
        .isEqualTo(OptionalLong.of(10));
    assertThat(tasks(new Union(List.of(TEN, TEN.then(new Where(Expr.col("id").le(7)))))))
        .hasSize(1);
    assertThat(twice(new Read(20 << 20))).hasSize(1);
    assertThat(SmallInput.joined(List.of())).isEmpty();
  }

  @Test
  void leavesMuchOrUnknownWorkToAllTasks() {
    assertThat(twice(new Read(30 << 20))).hasSize(2);
    assertThat(twice(context -> () -> null)).hasSize(2);
    assertThat(tasks(new Scan(new RangeSource(3_000_000)))).hasSize(2);
    assertThat(tasks(TEN.then(new MapBatches((batch, allocator) -> batch)))).hasSize(2);
    assertThat(tasks(TEN.then(new Sort(new ColumnKeys(List.of("id")))))).hasSize(2);
  }
}
