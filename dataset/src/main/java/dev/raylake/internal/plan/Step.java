package dev.raylake.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.raylake.BatchFunction;
import dev.raylake.api.Block;
import dev.raylake.api.Cursor;
import dev.raylake.api.Expr;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.TaskContext;
import dev.raylake.files.internal.arrow.ColumnBlock;
import dev.raylake.files.internal.filter.Filter;
import dev.raylake.files.internal.model.Column;
import dev.raylake.files.internal.model.Cursors;
import dev.raylake.files.internal.schema.SchemaUnion;
import dev.raylake.internal.ray.TaskRunner;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** One transformation of blocks. It runs inside the task that reads them. */
public interface Step extends Serializable {
  /** Returns the columns that come out, or empty if only running it would show them. */
  Optional<List<Column>> columns(List<Column> input);

  Cursor<ColumnBlock> apply(Cursor<ColumnBlock> blocks, TaskContext context);

  /** Returns the step for one job, with whatever actors it needs started. */
  default Step start(TaskRunner runner) {
    return this;
  }

  record Select(List<String> names) implements Step {
    private List<Integer> indexes(List<Column> input) {
      return names.stream()
          .map(name -> Column.require(input, name, "The selected column"))
          .toList();
    }

    @Override
    public Optional<List<Column>> columns(List<Column> input) {
      return Optional.of(
          SchemaUnion.of(List.of(), indexes(input).stream().map(input::get).toList()));
    }

    @Override
    public Cursor<ColumnBlock> apply(Cursor<ColumnBlock> blocks, TaskContext context) {
      return Cursors.map(
          blocks,
          block -> block.select(indexes(block.columns()), columns(block.columns()).orElseThrow()));
    }
  }

  record Where(Expr condition) implements Step {
    @Override
    public Optional<List<Column>> columns(List<Column> input) {
      var unused = new Filter(condition, input);
      return Optional.of(input);
    }

    @Override
    public Cursor<ColumnBlock> apply(Cursor<ColumnBlock> blocks, TaskContext context) {
      return Cursors.map(
          blocks, block -> block.keep(new Filter(condition, block.columns()).rows(block)));
    }
  }

  record MapBatches(BatchFunction function) implements Step {
    @Override
    public Optional<List<Column>> columns(List<Column> input) {
      return Optional.empty();
    }

    @Override
    public Cursor<ColumnBlock> apply(Cursor<ColumnBlock> blocks, TaskContext context) {
      return Cursors.flatMap(
          blocks,
          block ->
              Cursors.flatMap(
                  block.batches(),
                  batch -> {
                    VectorSchemaRoot result = call(batch, block.allocator());
                    try {
                      return Cursors.onClose(
                          Cursor.of(List.of(ColumnBlock.of(Block.of(result), block.allocator()))),
                          result::close);
                    } catch (RuntimeException e) {
                      result.close();
                      throw e;
                    }
                  }));
    }

    private VectorSchemaRoot call(VectorSchemaRoot batch, BufferAllocator allocator) {
      try {
        return requireNonNull(
            function.apply(batch, allocator), "it returned null in place of a batch");
      } catch (Exception | AssertionError e) {
        throw new InvalidInputException("The function given to mapBatches failed: " + e, e);
      }
    }
  }
}
