package dev.raylake.formats.internal.text;

import dev.raylake.api.Block;
import dev.raylake.api.Cursor;
import dev.raylake.api.TaskContext;
import dev.raylake.api.internal.Cursors;
import dev.raylake.api.internal.SizedRead;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.block.Constant;
import dev.raylake.columnar.internal.cast.Cast;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.formats.internal.planning.Guess;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Reads some splits of text as blocks with the columns of all files.
 *
 * @param rows {@link #UNPROFILED} if the task is to do the first pass too, and report on each split
 */
record TextTask(List<Column> columns, List<SplitReader> readers, long rows) implements SizedRead {
  static final long UNPROFILED = -1;

  /** Tasks are sized by the Parquet that they write, which is about a third of the text. */
  private static final int SHRINKAGE = 3;

  static long bytesOf(SplitReader reader) {
    return reader.aligned().split().cost() / SHRINKAGE;
  }

  @Override
  public long bytes() {
    return SizedRead.bytesOf(readers, TextTask::bytesOf);
  }

  @Override
  public OptionalLong rowCount() {
    return rows == UNPROFILED ? OptionalLong.empty() : OptionalLong.of(rows);
  }

  @Override
  public Cursor<Block> read(TaskContext context) {
    return Cursors.flatMap(Cursor.of(readers), (SplitReader reader) -> read(reader, context));
  }

  private Cursor<Block> read(SplitReader reader, TaskContext context) {
    Cast cast =
        new Cast(
            Stream.concat(
                    reader.columns().stream(), reader.constants().stream().map(Constant::column))
                .toList(),
            columns,
            false);
    return Cursors.map(
        rows == UNPROFILED
            ? reader.openAndProfile(((Guess.Findings) context)::add)
            : reader.open((row, line, text) -> {}),
        batch ->
            cast.apply(
                Constant.append(
                    ColumnBlock.of(reader.columns(), batch, context.allocator()),
                    reader.constants())));
  }
}
