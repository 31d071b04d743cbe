package dev.raylake.files.internal.change;

import dev.raylake.api.Cursor;
import dev.raylake.files.internal.arrow.ColumnBlock;
import dev.raylake.files.internal.model.Batch;
import dev.raylake.files.internal.model.BytesValues;
import dev.raylake.files.internal.model.Cursors;
import dev.raylake.files.internal.scan.TableFile;
import dev.raylake.files.internal.scan.TableReader;
import dev.raylake.files.internal.sort.RowKeys;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;

/** The key columns of some files of an upsert. {@code reader} gives just those. */
record NewKeys(TableReader reader, List<TableFile> files) implements Serializable {

  /**
   * Opens the key columns, followed by their {@link RowKeys}. Keys with a null in them are left
   * out.
   */
  Cursor<Batch> open(BufferAllocator allocator) {
    Cursor<Batch> batches =
        Cursors.flatMap(
            Cursors.flatMap(Cursor.of(files), (TableFile file) -> reader.open(file, allocator)),
            ColumnBlock::read);
    return Cursors.map(
        batches,
        batch -> {
          boolean anyNull = batch.columns().stream().anyMatch(values -> values.nulls() != null);
          Batch whole =
              anyNull
                  ? batch.keep(
                      IntStream.range(0, batch.size())
                          .filter(
                              row ->
                                  batch.columns().stream().noneMatch(values -> values.isNull(row)))
                          .toArray())
                  : batch;
          return whole.with(encode(whole));
        });
  }

  BytesValues encode(Batch keyColumns) {
    return RowKeys.encode(
        IntStream.range(0, reader.columns().size())
            .mapToObj(i -> new RowKeys.Part(keyColumns.column(i), reader.columns().get(i).type()))
            .toList(),
        keyColumns.size());
  }
}
