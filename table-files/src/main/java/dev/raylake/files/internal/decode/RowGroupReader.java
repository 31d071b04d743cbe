package dev.raylake.files.internal.decode;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.Cursor;
import dev.raylake.files.internal.model.Batch;
import dev.raylake.files.internal.model.IntBuilder;
import dev.raylake.files.internal.model.Kind;
import dev.raylake.files.internal.model.NestedValues;
import dev.raylake.files.internal.model.Values;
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
   * Reads a field of so many top-level rows. A level starts a value of the field if it is at least
   * {@code entryDefinition} and repeats at most at {@code entryRepetition}, which are the levels of
   * the entries of the nearest list or map around it.
   */
  private Values assemble(StoredField field, int rows, int entryDefinition, int entryRepetition) {
    ChunkDecoder decoder = requireNonNull(decoders.get(field.firstLeaf().index()));
    if (field.leaf() != null) {
      Values present = decoder.read(rows);
      if (rowsLeft == 0) {
        decoder.requireEnd();
      }
      return spread(present, decoder.definitions(), field.definition(), entryDefinition);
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
    IntBuilder repetitions = decoder.repetitions();
    boolean[] nulls = new boolean[decoder.definitions().size()];
    boolean anyNull = false;
    IntBuilder offsets = new IntBuilder();
    int entries = 0;
    for (int i = 0; i < nulls.length; i++) {
      int repetition = repetitions.size() == 0 ? 0 : repetitions.array()[i];
      if (repetition <= entryRepetition && definitions[i] >= entryDefinition) {
        nulls[offsets.size()] = definitions[i] < field.definition();
        anyNull |= nulls[offsets.size()];
        offsets.add(entries);
      }
      entries += repetition <= field.repetition() && definitions[i] > field.definition() ? 1 : 0;
    }
    int size = offsets.size();
    offsets.add(entries);
    for (Values child : children) {
      if (child.size() != (struct ? size : entries)) {
        throw new MalformedParquetException("its fields disagree on the number of values");
      }
    }
    return new NestedValues(
        size,
        anyNull ? Arrays.copyOf(nulls, size) : null,
        struct ? null : offsets.toArray(),
        children);
  }

  private static Values spread(
      Values present, IntBuilder definitions, int definition, int entryDefinition) {
    if (present.size() == definitions.size()) {
      return present;
    }
    int[] levels = definitions.array();
    int[] rows = new int[definitions.size()];
    int size = 0;
    for (int i = 0, next = 0; i < rows.length; i++) {
      if (levels[i] >= entryDefinition) {
        rows[size++] = levels[i] == definition ? next++ : -1;
      }
    }
    return present.take(size == rows.length ? rows : Arrays.copyOf(rows, size));
  }
}
