package dev.raylake.tables.internal.write;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.Cursor;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.sort.ExternalSorter;
import dev.raylake.columnar.internal.sort.RowGrouping;
import dev.raylake.columnar.internal.sort.RowKeys;
import dev.raylake.columnar.internal.spill.TaskMemory;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.IntBuilder;
import dev.raylake.columnar.internal.values.Scalars;
import dev.raylake.columnar.internal.values.Values;
import dev.raylake.parquet.internal.decode.StoredChunk;
import dev.raylake.parquet.internal.encode.FileSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.parquet.format.FieldRepetitionType;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows of one schema to the files of their partitions, in bounded memory.
 *
 * <p>The first partitions that it meets get a writer each. Rows of further ones are sorted on disk
 * and written at the end, one partition after another, so none is split into small files. A table
 * with a sort order sends all its rows that way.
 */
final class PartitionedWriter implements AutoCloseable {

  /** Smaller row groups are better joined than copied. */
  private static final long MIN_COPIED_ROWS = 16_384;

  private final FilePlan plan;
  private final List<Column> schema;
  private final FileNames names;
  private final Publisher publisher;
  private final List<Integer> stored;
  private final FileSchema layout;
  private final RollingTextWriter.@Nullable Shared text;
  private final List<DataType> partitionTypes;
  private final Map<List<@Nullable Object>, PartitionFiles> writers = new LinkedHashMap<>();
  private final FileBudget budget;
  private final ExternalSorter deferred = new ExternalSorter(TaskMemory.forRows());

  PartitionedWriter(
      FilePlan plan, List<Column> schema, FileNames names, Publisher publisher, long memory) {
    this.budget = new FileBudget(memory, writers.values());
    this.plan = plan;
    this.schema = schema;
    this.names = names;
    this.publisher = publisher;
    this.stored = plan.stored(schema);
    this.layout =
        new FileSchema(
            stored.stream().map(schema::get).map(plan.layout()::inFile).toList(), Map.of());
    this.text =
        plan.layout() instanceof TextFormat.Layout files
            ? new RollingTextWriter.Shared(plan, files.format(), schema, layout.columns())
            : null;
    this.partitionTypes = plan.partitioning().stream().map(field -> field.type(schema)).toList();
  }

  List<Column> schema() {
    return schema;
  }

  /** Takes a block that has exactly this writer's schema. */
  void write(ColumnBlock block, boolean inOnePartition) {
    Map<Integer, StoredChunk> chunks =
        inOnePartition || partitionTypes.isEmpty() ? copyableChunks(block) : Map.of();
    if (chunks.isEmpty()) {
      Cursors.drain(block.read(), this::write);
      return;
    }
    List<Integer> others =
        IntStream.range(0, stored.size())
            .filter(i -> !chunks.containsKey(i))
            .mapToObj(stored::get)
            .toList();
    RollingWriter writer = (RollingWriter) writer(partitionOfFirstRow(block));
    try (Cursor<Batch> rest = block.read(others)) {
      writer.copy(block.rowCount(), storedSize(chunks), chunks, rest);
    }
  }

  private List<@Nullable Object> partitionOfFirstRow(ColumnBlock block) {
    List<@Nullable Object> partition = new ArrayList<>();
    for (DerivedColumn field : plan.partitioning()) {
      int source = field.topLevelIndex(schema);
      try (Cursor<Batch> batches = block.read(List.of(source))) {
        Values values =
            field.compute(List.of(schema.get(source)), requireNonNull(batches.next()).slice(0, 1));
        partition.add(Scalars.get(values, field.type(schema), 0));
      }
    }
    return partition;
  }

  private Map<Integer, StoredChunk> copyableChunks(ColumnBlock block) {
    Map<Integer, StoredChunk> chunks = new HashMap<>();
    if (text != null
        || !plan.settings().copyChunks()
        || !plan.order().isEmpty()
        || block.rowCount() < MIN_COPIED_ROWS) {
      return chunks;
    }
    for (int i = 0; i < stored.size(); i++) {
      StoredChunk chunk = StoredChunk.of(block, stored.get(i)).orElse(null);
      if (chunk != null
          && (chunk.element().repetition_type == FieldRepetitionType.OPTIONAL)
              == layout.columns().get(i).nullable()
          && (plan.layout().allowsAnyPhysicalType() || FileSchema.hasOwnPhysicalType(chunk))
          && chunk.claimedStats().isPresent()) {
        chunks.put(i, chunk);
      }
    }
    if (storedSize(chunks) > plan.settings().targetFileSize()) {
      return Map.of();
    }
    // This reads the file, so it comes last.
    if (fitsWithout(chunks, block)) {
      chunks.values().removeIf(chunk -> !chunk.isCopyable());
    }
    return fitsWithout(chunks, block) ? chunks : Map.of();
  }

  /** The columns that are encoded beside copied ones stay in memory for the whole block. */
  private boolean fitsWithout(Map<Integer, StoredChunk> copied, ColumnBlock block) {
    long bytes = 0;
    for (int i = 0; i < stored.size(); i++) {
      if (!copied.containsKey(i)) {
        bytes +=
            StoredChunk.of(block, stored.get(i))
                .map(chunk -> chunk.metadata().total_compressed_size)
                .orElse(
                    Long.BYTES * block.rowCount() * FileSchema.leafCount(layout.columns().get(i)));
      }
    }
    return budget.hasRoomForPages(bytes);
  }

  private static long storedSize(Map<Integer, StoredChunk> chunks) {
    return chunks.values().stream()
        .mapToLong(chunk -> chunk.metadata().total_compressed_size)
        .sum();
  }

  private void write(Batch batch) {
    if (batch.size() == 0) {
      return;
    } else if (!plan.order().isEmpty()) {
      defer(batch);
      return;
    }
    IntBuilder later = new IntBuilder();
    Batch data = batch.select(stored);
    forEachPartition(
        batch,
        (partition, rows) -> {
          if (writers.containsKey(partition)
              || budget.hasRoomForFile(text == null ? layout.leafCount() : 0)) {
            writer(partition).write(data.keep(rows));
          } else {
            Arrays.stream(rows).forEach(later::add);
          }
        });
    if (later.size() > 0) {
      defer(batch.take(later.toArray()));
    }
    budget.enforce();
  }

  private void forEachPartition(Batch batch, BiConsumer<List<@Nullable Object>, int[]> action) {
    List<Values> values =
        plan.partitioning().stream().map(field -> field.compute(schema, batch)).toList();
    for (int[] rows : RowGrouping.of(values, partitionTypes, batch.size())) {
      List<@Nullable Object> partition = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        Object scalar = Scalars.get(values.get(i), partitionTypes.get(i), rows[0]);
        if (scalar == null) {
          requireNullable(plan.partitioning().get(i).source(schema));
        }
        partition.add(scalar);
      }
      action.accept(partition, rows);
    }
  }

  /** The encoder enforces NOT NULL only for the columns that it gets to see. */
  private void requireNullable(Column source) {
    if (!source.nullable() && !plan.layout().stores(source)) {
      throw new InvalidInputException(
          "Column '" + source.name() + "' is NOT NULL, but the data has a null in it.");
    }
  }

  private PartitionFiles writer(List<@Nullable Object> partition) {
    return writers.computeIfAbsent(
        partition,
        key ->
            text != null
                ? new RollingTextWriter(text, key, names, publisher)
                : new RollingWriter(plan, schema, layout, key, names, publisher, budget));
  }

  private void defer(Batch batch) {
    List<RowKeys.Part> key = new ArrayList<>();
    plan.partitioning()
        .forEach(
            field -> key.add(new RowKeys.Part(field.compute(schema, batch), field.type(schema))));
    plan.order()
        .forEach(
            field ->
                key.add(
                    new RowKeys.Part(
                        field.column().compute(schema, batch),
                        field.column().type(schema),
                        field.descending(),
                        field.nullsFirst())));
    deferred.add(batch.with(RowKeys.encode(key, batch.size())));
  }

  /** Hands all files to the publisher. */
  void finish() {
    finishOpenFiles();
    Cursors.drain(
        deferred.sorted(),
        batch ->
            forEachPartition(
                batch,
                (partition, rows) -> {
                  if (!writers.containsKey(partition)) {
                    finishOpenFiles();
                  }
                  writer(partition).write(batch.select(stored).keep(rows));
                  budget.enforce();
                }));
    finishOpenFiles();
  }

  private void finishOpenFiles() {
    writers.values().forEach(PartitionFiles::finish);
    writers.clear();
  }

  @Override
  public void close() {
    writers.values().forEach(PartitionFiles::close);
    deferred.close();
  }
}
