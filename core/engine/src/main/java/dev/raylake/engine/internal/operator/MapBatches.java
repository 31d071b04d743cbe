package dev.raylake.engine.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.Cursor;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.arrow.ArrowExport;
import dev.raylake.columnar.internal.arrow.ArrowImage;
import dev.raylake.columnar.internal.arrow.ArrowImport;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.engine.internal.run.FunctionFailure;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Passes each Arrow batch through a user's function. */
public record MapBatches(BatchCallback function) implements BlockOperator {
  @Override
  public Optional<List<Column>> columns(List<Column> input) {
    return Optional.empty();
  }

  @Override
  public Cursor<ColumnBlock> transform(ColumnBlock block) {
    BufferAllocator allocator = block.allocator();
    ArrowImage before = new ArrowImage();
    return Cursors.flatMap(
        ArrowExport.toRoots(block.read(), block.schema(), allocator, before),
        batch -> asBlock(call(batch, allocator), before, allocator));
  }

  /** Returns a cursor over one block, which owns the result. */
  private static Cursor<ColumnBlock> asBlock(
      VectorSchemaRoot result, ArrowImage before, BufferAllocator allocator) {
    try {
      ColumnBlock block =
          new ColumnBlock(
              ArrowTypes.toColumns(result.getSchema()), result.getRowCount(), allocator) {
            @Override
            public Cursor<Batch> read(List<Integer> indexes) {
              return Cursors.map(
                  new ArrowImport().batches(result, columns(), before),
                  batch -> batch.select(indexes));
            }
          };
      return Cursors.onClose(Cursor.of(List.of(block)), result::close);
    } catch (RuntimeException e) {
      result.close();
      throw e;
    }
  }

  private VectorSchemaRoot call(VectorSchemaRoot batch, BufferAllocator allocator) {
    try {
      return requireNonNull(
          function.apply(batch, allocator), "it returned null in place of a batch");
    } catch (Exception | AssertionError e) {
      throw FunctionFailure.of("The function given to mapBatches", e);
    }
  }

  @Override
  public String describe() {
    return "Map batches";
  }
}
