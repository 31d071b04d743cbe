package dev.raylake.parquet.internal.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.api.Compression;
import dev.raylake.api.Cursor;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Bytes;
import dev.raylake.columnar.internal.values.BytesValues;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.LittleEndian;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.columnar.internal.values.RandomRows;
import dev.raylake.columnar.internal.values.Values;
import dev.raylake.parquet.internal.encode.FileSchema;
import dev.raylake.parquet.internal.encode.ParquetWriter;
import dev.raylake.storage.internal.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowGroupReaderTest {
  private static Cursor<Batch> writeAndRead(List<Column> columns, List<Batch> batches, long memory)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ParquetWriter writer =
        new ParquetWriter(out, new FileSchema(columns, Map.of()), Compression.SNAPPY);
    batches.forEach(writer::write);
    writer.finish();
    byte[] bytes = out.toByteArray();
    int length = LittleEndian.getInt(bytes, bytes.length - 8);
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
    return new RowGroupReader(
        ParquetFile.inMemory(Location.parse("/rows.parquet"), bytes),
        footer.row_groups.get(0),
        new SchemaParser(footer.schema, new StoredTimes(TimeRules.SOURCE, Map.of())).parse(),
        memory);
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 2 * Batch.ROWS, 20_001})
  void columnsThatWaitOnDiskGiveTheSameRows(int rows) throws IOException {
    RandomRows generator = new RandomRows(rows);
    List<Column> columns = generator.columns(8, 2);
    List<Batch> batch =
        List.of(
            RandomRows.toBatch(
                columns, columns.stream().map(column -> generator.values(column, rows)).toList()));
    List<List<Object>> expected =
        RandomRows.collect(columns, writeAndRead(columns, batch, Long.MAX_VALUE));
    assertThat(expected.get(0)).hasSize(rows);
    for (long memory : new long[] {0, 400_000}) {
      assertThat(RandomRows.collect(columns, writeAndRead(columns, batch, memory)).equals(expected))
          .isTrue();
    }
  }

  @Test
  void rowsThatRepeatALongEntryComeInSmallBatches() throws IOException {
    Values entries =
        RandomRows.toValues(
            DataType.of(Kind.STRING), List.of(Bytes.of("x".repeat(1 << 20)), Bytes.of("y")));
    Batch rows =
        new Batch(
            1000,
            List.of(
                new LongValues(LongStream.range(0, 1000).toArray(), null),
                entries.take(IntStream.range(0, 1000).map(row -> row % 2).toArray())));
    List<Long> ids = new ArrayList<>();
    Cursors.drain(
        writeAndRead(
            List.of(
                Column.of("id", DataType.of(Kind.INT64)),
                Column.of("text", DataType.of(Kind.STRING))),
            List.of(rows),
            0),
        batch -> {
          assertThat(batch.byteSize()).isLessThanOrEqualTo(2 * Batch.BYTES);
          BytesValues text = (BytesValues) batch.column(1);
          for (int row = 0; row < batch.size(); row++) {
            assertThat(text.end(row) - text.start(row))
                .isEqualTo(ids.size() % 2 == 0 ? 1 << 20 : 1);
            ids.add(((LongValues) batch.column(0)).get(row));
          }
        });
    assertThat(ids).hasSize(1000).isSorted().doesNotHaveDuplicates();
  }
}
