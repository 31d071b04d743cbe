package dev.raylake.api;

import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A run of rows that share one schema, read as Arrow batches.
 *
 * <p>The schema and row count cost nothing: a block that stands for a Parquet row group is decoded
 * only when its batches are asked for. Two blocks of one dataset may differ in schema. A block is
 * valid until the next one is asked for, and is not thread-safe.
 */
public interface Block {
  Schema schema();

  long rowCount();

  /** Opens the rows from the start. The caller closes the cursor, which owns the batches. */
  Cursor<VectorSchemaRoot> batches();

  /** Passes each batch to {@code action}, which must neither close it nor keep it. */
  default void forEachBatch(Consumer<VectorSchemaRoot> action) {
    try (Cursor<VectorSchemaRoot> batches = batches()) {
      for (VectorSchemaRoot batch = batches.next(); batch != null; batch = batches.next()) {
        action.accept(batch);
      }
    }
  }

  /** Returns a view of one batch. The caller still owns it, and closes it after the block's use. */
  static Block of(VectorSchemaRoot batch) {
    return new Block() {
      @Override
      public Schema schema() {
        return batch.getSchema();
      }

      @Override
      public long rowCount() {
        return batch.getRowCount();
      }

      @Override
      public Cursor<VectorSchemaRoot> batches() {
        return Cursor.of(List.of(batch));
      }
    };
  }
}
