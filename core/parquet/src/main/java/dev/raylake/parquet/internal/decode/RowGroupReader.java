package dev.raylake.parquet.internal.decode;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.Cursor;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.IntBuilder;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.NestedValues;
import dev.raylake.columnar.internal.values.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Reads some columns of a row group as batches, rebuilding nested values from their levels. */
final class RowGroupReader implements Cursor<Batch> {
  private final ParquetFile file;
  private final List<StoredField> fields;
  private final Map<Integer, ChunkDecoder> decoders = new HashMap<>();
  private final int batchRows;
  private long rowsLeft;

  RowGroupReader(ParquetFile file, RowGroup rowGroup, List<StoredField> fields) {
    this.file = file;
    this.fields = fields;
    long bytes = 0;
    for (StoredLeaf leaf : fields.stream().flatMap(StoredField::leaves).toList()) {
      ColumnMetaData chunk = file.chunk(rowGroup, leaf);
      decoders.put(leaf.index(), new ChunkDecoder(new PageReader(file, chunk), leaf));
      bytes += Math.max(chunk.total_uncompressed_size, 8 * chunk.num_values);
    }
    rowsLeft = rowGroup.num_rows;
    batchRows = Batch.rowsFor(rowsLeft, bytes);
  }

  @Override
  public @Nullable Batch next() {
    if (rowsLeft <= 0) {
      return null;
    }
    int rows = (int) Math.min(batchRows, rowsLeft);
    rowsLeft -= rows;
    IdentityHashMap<StoredField, Values> read = new IdentityHashMap<>();
    List<Values> columns = new ArrayList<>();
    for (StoredField field : fields) {
      // A column that was asked for twice is decoded once.
      columns.add(
          read.computeIfAbsent(
              field,
              same -> file.decoding(field.column().name(), () -> assemble(field, rows, 0, 0))));
    }
    return new Batch(rows, columns);
  }

  /**
   * Reads one field for the next {@code rows} top-level rows.
   *
   * <p>{@code entryDefinition} and {@code entryRepetition} are the levels of an entry of the
   * nearest list or map around the field. A pair of levels starts a new value of the field if its
   * definition level is at least {@code entryDefinition} and its repetition level is at most {@code
   * entryRepetition}.
   */
  private Values assemble(StoredField field, int rows, int entryDefinition, int entryRepetition) {
    ChunkDecoder decoder = requireNonNull(decoders.get(field.firstLeaf().index()));
    if (field.leaf() != null) {
      Values present = decoder.read(rows);
      if (rowsLeft == 0) {
        decoder.requireEnd();
      }
      return present.size() == decoder.levelCount()
          ? present
          : spread(present, decoder.definitions(), field.definition(), entryDefinition);
    }
    boolean struct = field.column().kind() == Kind.STRUCT;
    List<Values> children = new ArrayList<>();
    for (StoredField child : field.children()) {
      children.add(
          struct
              ? assemble(child, rows, entryDefinition, entryRepetition)
              : assemble(child, rows, field.definition() + 1, field.repetition()));
    }
    int[] definitions = decoder.definitions().array();
    int count = decoder.definitions().size();
    int[] repetitions =
        decoder.repetitions().size() == 0 ? new int[count] : decoder.repetitions().array();
    boolean[] nulls = new boolean[count];
    int[] offsets = new int[count + 1];
    int anyNull = 0;
    int size = 0;
    int entries = 0;
    // This loop compares by the sign bit of a difference and has no branches, since a processor
    // cannot predict the levels.
    for (int i = 0; i < count; i++) {
      int starts =
          ~((entryRepetition - repetitions[i]) | (definitions[i] - entryDefinition)) >>> 31;
      int isNull = (definitions[i] - field.definition()) >>> 31;
      nulls[size] = isNull != 0;
      offsets[size] = entries;
      anyNull |= isNull & starts;
      size += starts;
      entries +=
          ~((field.repetition() - repetitions[i]) | (definitions[i] - field.definition() - 1))
              >>> 31;
    }
    offsets[size] = entries;
    for (Values child : children) {
      if (child.size() != (struct ? size : entries)) {
        throw new MalformedParquetException("its fields disagree on the number of values");
      }
    }
    return new NestedValues(
        size,
        anyNull == 0 ? null : Arrays.copyOf(nulls, size),
        struct ? null : Arrays.copyOf(offsets, size + 1),
        children);
  }

  /** Puts nulls between the values that are present, where the definition levels say. */
  private static Values spread(
      Values present, IntBuilder definitions, int definition, int entryDefinition) {

    int[] levels = definitions.array();
    int[] rows = new int[definitions.size()];
    int size = 0;
    for (int i = 0, next = 0; i < rows.length; i++) {
      int absent = (levels[i] - definition) >> 31;
      rows[size] = next | absent;
      next += 1 + absent;
      size += ~(levels[i] - entryDefinition) >>> 31;
    }
    return present.take(size == rows.length ? rows : Arrays.copyOf(rows, size));
  }
}
