package dev.raylake.delta.internal;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.Cursor;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.parquet.internal.decode.ParquetFile;
import dev.raylake.parquet.internal.decode.TimeRules;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.kernel.utils.FileStatus;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads for Kernel the Parquet files of a log, which are its checkpoints and their sidecars. */
record CheckpointFiles(KernelFiles files) implements ParquetHandler {

  /** The predicate is a hint. Kernel does not count on its rows being left out. */
  @Override
  public CloseableIterator<FileReadResult> readParquetFiles(
      CloseableIterator<FileStatus> checkpoints, StructType schema, Optional<Predicate> predicate) {
    Cursor<FileStatus> parts =
        Cursors.onClose(
            () -> checkpoints.hasNext() ? checkpoints.next() : null,
            () -> Utils.closeCloseables(checkpoints));
    return new Lookahead(
        Cursors.flatMap(parts, part -> read(part.getPath(), part.getSize(), schema)));
  }

  private Cursor<FileReadResult> read(String path, long size, StructType schema) {
    List<Column> wanted = KernelBatches.columns(schema);
    ParquetFile file =
        ParquetFile.openForRows(files.storage(), files.locate(path), size, TimeRules.SOURCE);
    List<Column> stored = file.columnsLike(wanted);
    Cursor<Batch> batches =
        Cursors.flatMap(
            Cursor.of(IntStream.range(0, file.rowGroupCount()).boxed().toList()),
            rowGroup -> file.readLike(rowGroup, wanted));
    return Cursors.map(
        Cursors.onClose(batches, file::close),
        batch -> new FileReadResult(KernelBatches.toKernel(batch, stored, schema), path));
  }

  @Override
  public void writeParquetFileAtomically(
      String path, CloseableIterator<FilteredColumnarBatch> data) {
    throw new UnsupportedOperationException("Raylake writes checkpoints without Kernel.");
  }

  @Override
  public CloseableIterator<DataFileStatus> writeParquetFiles(
      String folder,
      CloseableIterator<FilteredColumnarBatch> data,
      List<io.delta.kernel.expressions.Column> statsColumns) {
    throw new UnsupportedOperationException("Raylake writes data files without Kernel.");
  }

  /** A cursor as an iterator. Kernel may close it twice, and ask for more after the end. */
  private static final class Lookahead implements CloseableIterator<FileReadResult> {
    private final Cursor<FileReadResult> batches;
    private @Nullable FileReadResult next;
    private boolean closed;

    Lookahead(Cursor<FileReadResult> batches) {
      this.batches = batches;
    }

    @Override
    public boolean hasNext() {
      if (next == null && !closed) {
        next = batches.next();
        if (next == null) {
          close();
        }
      }
      return next != null;
    }

    @Override
    public FileReadResult next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      FileReadResult result = requireNonNull(next);
      next = null;
      return result;
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        batches.close();
      }
    }
  }
}
