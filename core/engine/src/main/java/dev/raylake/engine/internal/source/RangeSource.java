package dev.raylake.engine.internal.source;

import dev.raylake.api.Block;
import dev.raylake.api.Cursor;
import dev.raylake.api.Datasource;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.ReadTask;
import dev.raylake.api.TaskContext;
import dev.raylake.api.internal.Cursors;
import dev.raylake.api.internal.SizedRead;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.LongValues;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.Schema;

/** The numbers from 0, in a column named {@code id}. */
public record RangeSource(long count) implements Datasource {
  private static final List<Column> COLUMNS = List.of(Column.of("id", DataType.of(Kind.INT64)));
  private static final long MAX_TASK_ROWS = 1 << 25;

  public RangeSource {
    if (count < 0) {
      throw new InvalidInputException("A range cannot have " + count + " rows.");
    }
  }

  @Override
  public Optional<Schema> schema() {
    return Optional.of(ArrowTypes.toSchema(COLUMNS));
  }

  @Override
  public List<ReadTask> plan(int parallelism) {
    long step = Math.min(MAX_TASK_ROWS, (count - 1) / parallelism + 1);
    return LongStream.iterate(0, from -> from < count, from -> from + step)
        .<ReadTask>mapToObj(from -> new Task(from, Math.min(count, from + step)))
        .toList();
  }

  private record Task(long from, long to) implements SizedRead {
    @Override
    public long bytes() {
      return 4 * (to - from);
    }

    @Override
    public OptionalLong rowCount() {
      return OptionalLong.of(to - from);
    }

    @Override
    public Cursor<Block> read(TaskContext context) {
      return Cursors.map(
          Cursor.of(
              LongStream.iterate(from, start -> start < to, start -> start + Batch.ROWS)
                  .boxed()
                  .toList()),
          (Long start) -> {
            long[] ids = LongStream.range(start, Math.min(to, start + Batch.ROWS)).toArray();
            return ColumnBlock.of(
                COLUMNS,
                new Batch(ids.length, List.of(new LongValues(ids, null))),
                context.allocator());
          });
    }
  }

  @Override
  public String toString() {
    return "Range of " + count;
  }
}
