package dev.raylake.engine.internal.source;

import dev.raylake.api.Block;
import dev.raylake.api.Cursor;
import dev.raylake.api.Datasource;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.ReadTask;
import dev.raylake.api.TaskContext;
import dev.raylake.api.internal.Cursors;
import dev.raylake.api.internal.Packing;
import dev.raylake.api.internal.SizedRead;
import dev.raylake.columnar.internal.arrow.ArrowImport;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.arrow.ExtensionTypes;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.cast.Cast;
import dev.raylake.columnar.internal.cast.SchemaUnion;
import dev.raylake.columnar.internal.rows.DecimalTypes;
import dev.raylake.columnar.internal.rows.JavaType;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.engine.internal.operator.TypedBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Rows that were copied from the driver's Arrow batches, and travel with their tasks. */
public final class MemorySource implements Datasource {
  private final List<TypedBatch> parts = new ArrayList<>();
  private List<Column> columns = List.of();

  public static MemorySource of(List<VectorSchemaRoot> batches) {
    MemorySource source = new MemorySource();
    batches.forEach(
        root -> source.add(root, ArrowTypes.toColumns(root.getSchema()), new ArrowImport()));
    ExtensionTypes.warn(
        ExtensionTypes.lostIn(
            batches.stream().flatMap(root -> root.getSchema().getFields().stream()).toList()));
    return source;
  }

  public static MemorySource of(ArrowReader reader) {
    MemorySource source = new MemorySource();
    try {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      source.columns = SchemaUnion.of(List.of(), ArrowTypes.toColumns(root.getSchema(), reader));
      ExtensionTypes.warn(ExtensionTypes.lostIn(root.getSchema().getFields()));
      while (reader.loadNextBatch()) {
        source.add(root, source.columns, new ArrowImport(reader));
      }
    } catch (IOException e) {
      throw new InvalidInputException("Cannot read the Arrow stream: " + e.getMessage(), e);
    }
    return source;
  }

  /** Times have microseconds, unless one is finer. The write then decides whether to cut it. */
  public static MemorySource ofRecords(Class<?> type, DecimalTypes decimals, List<?> records) {
    try {
      return ofRecords(JavaType.of(type, decimals), records);
    } catch (InvalidInputException mayBeFiner) {
      return ofRecords(JavaType.withNanos(type, decimals), records);
    }
  }

  private static MemorySource ofRecords(JavaType type, List<?> records) {
    MemorySource source = new MemorySource();
    source.columns = SchemaUnion.of(List.of(), type.type().children());
    for (int from = 0; from < records.size(); from += Batch.ROWS) {
      source.parts.add(
          new TypedBatch(
              source.columns,
              type.toBatch(records.subList(from, Math.min(records.size(), from + Batch.ROWS)))));
    }
    return source;
  }

  @Override
  public String toString() {
    return "Rows in memory: " + parts.stream().mapToLong(part -> part.batch().size()).sum();
  }

  private void add(VectorSchemaRoot root, List<Column> ofRoot, ArrowImport importer) {
    columns = SchemaUnion.of(columns, ofRoot);
    Cursors.drain(
        importer.batches(root, ofRoot), batch -> parts.add(new TypedBatch(ofRoot, batch)));
  }

  @Override
  public Optional<Schema> schema() {
    return columns.isEmpty() ? Optional.empty() : Optional.of(ArrowTypes.toSchema(columns));
  }

  @Override
  public List<ReadTask> plan(int parallelism) {
    // The caller chose the batches, so even small ones are worth a task.
    return Packing.pack(parts, part -> part.batch().byteSize() + (1 << 20), parallelism).stream()
        .<ReadTask>map(share -> new Task(columns, share))
        .toList();
  }

  private record Task(List<Column> columns, List<TypedBatch> parts) implements SizedRead {
    @Override
    public long bytes() {
      return parts.stream().mapToLong(part -> part.batch().byteSize() / 2).sum();
    }

    @Override
    public OptionalLong rowCount() {
      return OptionalLong.of(parts.stream().mapToLong(part -> part.batch().size()).sum());
    }

    @Override
    public Cursor<Block> read(TaskContext context) {
      return Cursors.map(
          Cursor.of(parts),
          (TypedBatch part) ->
              new Cast(part.columns(), columns, false)
                  .apply(ColumnBlock.of(part.columns(), part.batch(), context.allocator())));
    }
  }
}
