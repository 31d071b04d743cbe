package dev.raylake.delta.internal;

import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Prefetcher;
import dev.raylake.storage.internal.RangeStream;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.Transfer;
import io.delta.kernel.internal.util.Utils;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Opens a log's JSON files in a known order. Those in an object store are fetched side by side. */
final class LogFiles implements AutoCloseable {
  /** The first request for each brings up to 256 KB, and together they get a 64th of the heap. */
  private static final int FILES_AHEAD =
      (int) Math.min(Transfer.MAX_RUNNING, Runtime.getRuntime().maxMemory() / 64 / (256 << 10));

  private final Deque<Location> expected;
  private final Storage storage;
  private final Map<Location, byte[]> known;
  private final Prefetcher<Location, RangeStream> streams;

  /**
   * Takes files that are read to their ends, and the contents of those that have been read already.
   */
  static LogFiles whole(Storage storage, List<Location> files, Map<Location, byte[]> known) {
    return new LogFiles(storage, files, known, file -> storage.stream(file).expectingAll());
  }

  /** Takes files of which only the first lines are read. */
  static LogFiles starts(Storage storage, List<Location> files) {
    return new LogFiles(storage, files, Map.of(), storage::stream);
  }

  private LogFiles(
      Storage storage,
      List<Location> all,
      Map<Location, byte[]> known,
      Prefetcher.Fetch<Location, RangeStream> open) {
    List<Location> files = all.stream().filter(file -> !known.containsKey(file)).toList();
    this.known = known;
    this.storage = storage;
    this.expected = new ArrayDeque<>(files);
    this.streams =
        new Prefetcher<>(
            files,
            files.stream().allMatch(Location::isLocal) ? 0 : FILES_AHEAD,
            open,
            Utils::closeCloseablesSilently);
  }

  /** Opens any file, and the one whose turn it is sooner. The caller closes the stream. */
  RangeStream open(Location file) throws IOException {
    if (known.containsKey(file)) {
      return new RangeStream(InputFile.of(known.get(file)));
    } else if (!file.equals(expected.peek())) {
      return storage.stream(file);
    }
    RangeStream in = streams.next();
    expected.remove();
    return in;
  }

  @Override
  public void close() {
    expected.clear();
    streams.close();
  }
}
