package dev.raylake.parquet.internal.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.api.Compression;
import dev.raylake.api.Cursor;
import dev.raylake.columnar.internal.spill.TaskMemory;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.ColumnStats;
import dev.raylake.columnar.internal.values.Values;
import dev.raylake.parquet.internal.decode.StoredChunk;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Writes one Parquet file to a stream, which it neither owns nor closes. Not thread-safe. */
public final class ParquetWriter {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  private final CountingOutput out;
  private final FileSchema schema;
  private final PageWriter pageWriter;
  private final PageStore pages = new PageStore();
  private final List<List<ChunkEncoder>> encoders = new ArrayList<>();
  private final FileFooter footer;
  private long bufferedRows;

  /** The memory of the encoders' open pages and dictionaries. */
  private long bufferBytes;

  private long bufferLimit = TaskMemory.forOpenFiles() / 2;

  public ParquetWriter(OutputStream out, FileSchema schema, Compression compression)
      throws IOException {
    this.out = new CountingOutput(out);
    this.schema = schema;
    this.pageWriter = new PageWriter(compression);
    this.footer = new FileFooter(schema);
    this.out.write(MAGIC);
    startRowGroup();
  }

  private void startRowGroup() {
    encoders.clear();
    pages.clear();
    bufferedRows = 0;
    Iterator<Leaf> leaves = schema.leaves().iterator();
    for (Column column : schema.columns()) {
      encoders.add(
          Stream.generate(() -> new ChunkEncoder(leaves.next(), pageWriter, pages))
              .limit(FileSchema.leafCount(column))
              .toList());
    }
    bufferBytes = sum(ChunkEncoder::bufferBytes);
  }

  /**
   * Sets the memory for open pages and dictionaries. Beyond it, the columns that take more than
   * their share get smaller ones.
   */
  public void limitBuffers(long bytes) {
    bufferLimit = bytes;
  }

  /** Adds rows to the row group in memory. */
  public void write(Batch batch) {
    if (batch.size() > 0) {
      for (int i = 0; i < encoders.size(); i++) {
        encode(i, batch.column(i));
      }
      bufferedRows += batch.size();
    }
  }

  private void encode(int column, Values values) {
    List<ChunkEncoder> leaves = encoders.get(column);
    for (ChunkEncoder leaf : leaves) {
      bufferBytes -= leaf.bufferBytes();
    }
    Shredder.write(schema.columns().get(column), values, leaves);
    long share = bufferLimit / schema.leaves().size();
    for (ChunkEncoder leaf : leaves) {
      long held = leaf.bufferBytes();
      if (bufferBytes + held > bufferLimit && held > share) {
        leaf.shrink(share);
      }
      bufferBytes += leaf.bufferBytes();
    }
  }

  /**
   * Writes a row group of its own.
   *
   * @param copied the chunks to copy, by the position of their column
   * @param rest the other columns, in order
   */
  public void writeRowGroup(long rows, Map<Integer, StoredChunk> copied, Cursor<Batch> rest)
      throws IOException {
    flushRowGroup();
    for (Batch batch = rest.next(); batch != null; batch = rest.next()) {
      Iterator<Values> values = batch.columns().iterator();
      for (int i = 0; i < encoders.size(); i++) {
        if (!copied.containsKey(i)) {
          encode(i, values.next());
        }
      }
    }
    bufferedRows = rows;
    flush(copied);
  }

  public void flushRowGroup() throws IOException {
    flush(Map.of());
  }

  private void flush(Map<Integer, StoredChunk> copied) throws IOException {
    if (bufferedRows == 0) {
      return;
    }
    long start = out.position();
    Iterator<Leaf> leaves = schema.leaves().iterator();
    for (int i = 0; i < encoders.size(); i++) {
      StoredChunk source = copied.get(i);
      for (ChunkEncoder encoder : encoders.get(i)) {
        Leaf leaf = leaves.next();
        footer.addChunk(
            source == null
                ? encoder.writeTo(out)
                : ChunkCopier.copy(source, leaf, pageWriter, out));
      }
    }
    footer.endRowGroup(bufferedRows, start, out.position());
    if (pageWriter.memoryBytes() > bufferLimit / 8) {
      pageWriter.release();
    }
    startRowGroup();
  }

  public long rows() {
    return footer.rows() + bufferedRows;
  }

  public long bufferedRows() {
    return bufferedRows;
  }

  /** Returns the bytes that went to the stream. */
  public long position() {
    return out.position();
  }

  /** Returns the size of the finished pages that are still in memory. */
  public long storedBytes() {
    return sum(ChunkEncoder::storedBytes);
  }

  /** Returns the size, before compression, of what is not in a finished page yet. */
  public long pendingBytes() {
    return sum(ChunkEncoder::pendingBytes);
  }

  /** Returns the memory of the open row group. */
  public long memoryBytes() {
    return bufferedRows == 0 ? 0 : sum(ChunkEncoder::memoryBytes) + pageWriter.memoryBytes();
  }

  /** Returns the memory for the written row groups, which is held until the file is finished. */
  public long footerBytes() {
    return footer.memoryBytes();
  }

  private long sum(ToLongFunction<ChunkEncoder> measure) {
    long sum = 0;
    for (List<ChunkEncoder> column : encoders) {
      for (ChunkEncoder encoder : column) {
        sum += measure.applyAsLong(encoder);
      }
    }
    return sum;
  }

  /** Writes the last row group, the page indexes and the footer. */
  public void finish() throws IOException {
    flushRowGroup();
    footer.writeTo(out);
    out.write(MAGIC);
    out.flush();
  }

  /** Returns the statistics of the written row groups, for each primitive field, depth first. */
  public List<ColumnStats> stats() {
    return footer.stats();
  }

  public List<Long> rowGroupOffsets() {
    return footer.rowGroupOffsets();
  }
}
