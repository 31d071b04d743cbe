package dev.raylake.parquet.internal.decode;

import dev.raylake.columnar.internal.spill.TaskMemory;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Prefetcher;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * Opens files one after another. Those in an object store are opened, and begun, ahead of their
 * turn.
 */
public final class ParquetQueue implements AutoCloseable {
  private static final int FILES_AHEAD = 16;

  /** Small files arrive whole as they are opened, so this must fit into the budget for reads. */
  private static final long BYTES_AHEAD = Math.min(32 << 20, TaskMemory.forRows() / 2);

  /**
   * A file to open.
   *
   * @param size what it is believed to be, or 0
   * @param rowGroups picks those that will be read. It may run on another thread
   */
  public record Entry(
      Location location, long size, Function<ParquetFile, List<Integer>> rowGroups) {}

  private final Prefetcher<Entry, ParquetFile> files;

  public ParquetQueue(Storage storage, TimeRules rules, List<Entry> entries) {
    long largest = entries.stream().mapToLong(Entry::size).max().orElse(0);
    int depth =
        entries.stream().allMatch(entry -> entry.location.isLocal())
            ? 0
            : (int) Math.min(FILES_AHEAD, 1 + BYTES_AHEAD / Math.max(1, largest));
    this.files =
        new Prefetcher<>(
            entries,
            depth,
            entry -> {
              ParquetFile file =
                  ParquetFile.openForRows(storage, entry.location, entry.size, rules);
              file.willRead(entry.rowGroups.apply(file));
              return file;
            },
            ParquetFile::close);
  }

  /** Opens the next file, which the caller closes. */
  public ParquetFile next() {
    try {
      ParquetFile file = files.next();
      file.fetcher().precede(() -> files.peek().stream().map(ParquetFile::fetcher).toList());
      return file;
    } catch (IOException e) {
      throw StorageErrors.cannot("open the next file", e);
    }
  }

  @Override
  public void close() {
    files.close();
  }
}
