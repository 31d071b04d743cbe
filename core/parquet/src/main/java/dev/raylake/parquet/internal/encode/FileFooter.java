package dev.raylake.parquet.internal.encode;

import dev.raylake.api.internal.Versions;
import dev.raylake.columnar.internal.values.ByteBuilder;
import dev.raylake.columnar.internal.values.ColumnStats;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** What is kept of a file's written row groups, until it goes to the end of the file. */
final class FileFooter {
  /**
   * This exact form matters: parquet-java ignores the statistics of a file whose writer it cannot
   * parse.
   */
  private static final String CREATED_BY = "raylake version " + Versions.RAYLAKE + " (build 0)";

  /** What a chunk's metadata takes on the heap, without its bounds. */
  private static final int CHUNK_OBJECT_BYTES = 600;

  private final FileSchema schema;
  private final List<RowGroup> rowGroups = new ArrayList<>();
  private final List<ColumnStats> stats;
  private List<ColumnChunk> chunks = new ArrayList<>();
  private long chunkBytes;
  private long rows;

  /**
   * The page indexes are kept encoded, at a tenth of the size of their objects. Until the end, a
   * chunk's offsets are positions in these.
   */
  private final ByteBuilder columnIndexes = new ByteBuilder();

  private final ByteBuilder offsetIndexes = new ByteBuilder();

  FileFooter(FileSchema schema) {
    this.schema = schema;
    this.stats = new ArrayList<>(Collections.nCopies(schema.leaves().size(), ColumnStats.EMPTY));
  }

  /** Records the next chunk of the row group that is being written. */
  void addChunk(ChunkLayout layout) throws IOException {
    ColumnChunk chunk = new ColumnChunk(0).setMeta_data(layout.metadata());
    ColumnIndex index = layout.columnIndex();
    if (index != null) {
      int start = columnIndexes.size();
      Util.writeColumnIndex(index, columnIndexes);
      chunk.setColumn_index_offset(start).setColumn_index_length(columnIndexes.size() - start);
    }
    int start = offsetIndexes.size();
    Util.writeOffsetIndex(layout.offsetIndex(), offsetIndexes);
    chunk.setOffset_index_offset(start).setOffset_index_length(offsetIndexes.size() - start);
    stats.set(chunks.size(), stats.get(chunks.size()).plus(layout.stats()));
    chunks.add(chunk);
    ByteBuffer min = layout.metadata().statistics.min_value;
    chunkBytes += CHUNK_OBJECT_BYTES + (min == null ? 0 : 2L * min.remaining());
  }

  /** Records that the chunks since the last call are a row group, between these positions. */
  void endRowGroup(long rowCount, long start, long end) {
    long uncompressed =
        chunks.stream().mapToLong(chunk -> chunk.meta_data.total_uncompressed_size).sum();
    rowGroups.add(
        new RowGroup(chunks, uncompressed, rowCount)
            .setFile_offset(start)
            .setTotal_compressed_size(end - start));
    chunks = new ArrayList<>();
    rows += rowCount;
  }

  long rows() {
    return rows;
  }

  long memoryBytes() {
    return chunkBytes + columnIndexes.array().length + offsetIndexes.array().length;
  }

  List<ColumnStats> stats() {
    return List.copyOf(stats);
  }

  List<Long> rowGroupOffsets() {
    return rowGroups.stream().map(RowGroup::getFile_offset).toList();
  }

  /** Writes the page indexes, the metadata and its length. Call it once. */
  void writeTo(CountingOutput out) throws IOException {
    for (RowGroup group : rowGroups) {
      for (ColumnChunk chunk : group.columns) {
        if (chunk.isSetColumn_index_offset()) {
          chunk.column_index_offset += out.position();
        }
        chunk.offset_index_offset += out.position() + columnIndexes.size();
      }
    }
    out.write(columnIndexes.array(), 0, columnIndexes.size());
    out.write(offsetIndexes.array(), 0, offsetIndexes.size());
    ByteBuilder tail = new ByteBuilder();
    Util.writeFileMetaData(
        new FileMetaData(1, schema.elements(), rows, rowGroups)
            .setCreated_by(CREATED_BY)
            .setColumn_orders(
                Collections.nCopies(
                    schema.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))),
        tail);
    tail.putInt(tail.size());
    out.write(tail.array(), 0, tail.size());
  }
}
