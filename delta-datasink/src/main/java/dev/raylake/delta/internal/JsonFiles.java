package dev.raylake.delta.internal;

import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultJsonHandler;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads for Kernel the JSON files of a log, which Kernel's own handler would fetch one by one. */
final class JsonFiles extends DefaultJsonHandler {
  private final KernelFiles files;

  JsonFiles(KernelFiles files) {
    super(files);
    this.files = files;
  }

  @Override
  public CloseableIterator<ColumnarBatch> readJsonFiles(
      CloseableIterator<FileStatus> wanted, StructType schema, Optional<Predicate> predicate)
      throws IOException {
    List<FileStatus> all = wanted.toInMemoryList();
    LogFiles ahead =
        new LogFiles(
            files.storage(), all.stream().map(file -> files.locate(file.getPath())).toList());
    CloseableIterator<ColumnarBatch> batches =
        new DefaultJsonHandler(new KernelFiles(files.storage(), files.root(), ahead::open))
            .readJsonFiles(Utils.toCloseableIterator(all.iterator()), schema, predicate);
    return new CloseableIterator<>() {
      @Override
      public boolean hasNext() {
        return batches.hasNext();
      }

      @Override
      public ColumnarBatch next() {
        return batches.next();
      }

      @Override
      public void close() throws IOException {
        try (ahead) {
          batches.close();
        }
      }
    };
  }
}
