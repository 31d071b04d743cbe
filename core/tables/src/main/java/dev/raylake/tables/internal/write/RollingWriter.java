package dev.raylake.tables.internal.write;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.Cursor;
import dev.raylake.api.RaylakeException;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.parquet.internal.decode.StoredChunk;
import dev.raylake.parquet.internal.encode.FileSchema;
import dev.raylake.parquet.internal.encode.ParquetWriter;
import dev.raylake.storage.internal.AzureNames;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.PendingFile;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Writes one partition's rows as Parquet files. */
final class RollingWriter implements PartitionFiles {
  private static final long ROW_GROUP_ROWS = 1 << 20;
  private static final long ROW_GROUP_BYTES = 128 << 20;

  private record OpenFile(
      Location location, PendingFile out, FileSchema layout, ParquetWriter writer) {}

  private final FilePlan plan;
  private final List<Column> schema;
  private final FileSchema encodedLayout;
  private final List<@Nullable Object> partition;
  private final FileNames names;
  private final Publisher publisher;
  private final FileBudget budget;
  private final long target;
  private @Nullable OpenFile open;

  /**
   * Compressed size over buffered size at the last flush, for estimating the size of the open row
   * group.
   */
  private double shrinkage = 1;

  RollingWriter(
      FilePlan plan,
      List<Column> schema,
      FileSchema encodedLayout,
      List<@Nullable Object> partition,
      FileNames names,
      Publisher publisher,
      FileBudget budget) {
    this.budget = budget;
    this.plan = plan;
    this.schema = schema;
    this.encodedLayout = encodedLayout;
    this.partition = partition;
    this.names = names;
    this.publisher = publisher;
    this.target = plan.settings().targetFileSize();
  }

  @Override
  public void write(Batch batch) {
    for (int from = 0; from < batch.size(); ) {
      ParquetWriter writer = writer(encodedLayout);
      int rows = batch.size() - from;
      long room = Math.max(target - estimatedSize(writer), target / 16);
      if (room < 32 << 20) {
        rows =
            (int)
                Math.max(
                    1,
                    Math.min(rows, room * (double) batch.size() / (batch.byteSize() * shrinkage)));
      }
      writer.write(batch.slice(from, from + rows));
      from += rows;
      if (estimatedSize(writer) >= target
          || writer.bufferedRows() >= ROW_GROUP_ROWS
          || writer.storedBytes() >= ROW_GROUP_BYTES) {
        flushRowGroup();
      }
    }
  }

  /** Writes a row group of about {@code bytes} from copied chunks and the other columns. */
  void copy(long rows, long bytes, Map<Integer, StoredChunk> chunks, Cursor<Batch> rest) {
    if (open != null && estimatedSize(open.writer) + bytes / 2 > target) {
      finish();
    }
    ParquetWriter writer = writer(new FileSchema(encodedLayout.columns(), chunks));
    try {
      writer.writeRowGroup(rows, chunks, rest);
    } catch (IOException e) {
      throw failure(e);
    }
    if (writer.footerBytes() > budget.forFooter()) {
      finish();
    }
  }

  private long estimatedSize(ParquetWriter writer) {
    return writer.position() + writer.storedBytes() + (long) (writer.pendingBytes() * shrinkage);
  }

  private ParquetWriter writer(FileSchema layout) {
    if (open != null && !open.layout.sameLayout(layout)) {
      finish();
    }
    if (open == null) {
      Location location =
          AzureNames.storable(
              plan.layout().root(), plan.layout().locate(schema, partition, names.next()));
      try {
        PendingFile out = plan.storage().createIfAbsent(location);
        open =
            new OpenFile(
                location,
                out,
                layout,
                new ParquetWriter(out, layout, plan.settings().compression()));
      } catch (IOException e) {
        throw StorageErrors.cannot("write " + location, e);
      }
    }
    open.writer.limitBuffers(budget.forBuffers());
    return open.writer;
  }

  @Override
  public void flushRowGroup() {
    if (open == null) {
      return;
    }
    ParquetWriter writer = open.writer;
    long known = writer.position() + writer.storedBytes();
    long pending = writer.pendingBytes();
    try {
      writer.flushRowGroup();
    } catch (IOException e) {
      throw failure(e);
    }
    shrinkage = Math.max(0.001, Math.min(1, (writer.position() - known) / (pending + 1.0)));
    if (writer.position() >= target * 0.9 || writer.footerBytes() > budget.forFooter()) {
      finish();
    }
  }

  @Override
  public long memoryBytes() {
    return open == null ? 0 : open.writer.memoryBytes();
  }

  @Override
  public void finish() {
    if (open == null) {
      return;
    }
    ParquetWriter writer = open.writer;
    try {
      writer.finish();
    } catch (IOException e) {
      throw failure(e);
    }
    PendingFile out = open.out;
    WrittenFile file =
        new WrittenFile(
            open.location,
            writer.position(),
            writer.rows(),
            schema,
            encodedLayout.columns(),
            partition,
            writer.stats(),
            writer.rowGroupOffsets());
    open = null;
    publisher.publish(out, file);
  }

  private RaylakeException failure(IOException e) {
    return StorageErrors.cannot("write " + requireNonNull(open).location, e);
  }

  @Override
  public void close() {
    if (open != null) {
      try {
        open.out.close();
      } catch (IOException e) {
        // The driver sweeps up whatever a failed task leaves.
        LoggerFactory.getLogger(RollingWriter.class).debug("Cannot discard {}", open.location, e);
      }
      open = null;
    }
  }
}
