package dev.raylake.delta.internal;

import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.RangeStream;
import dev.raylake.storage.internal.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the commits that Kernel reads to build one snapshot in an object store. Kernel asks for
 * them one by one, newest first, so the older ones of its listing are fetched along with the first.
 * Small ones are kept for the listing of that snapshot's files.
 */
final class NewestCommits implements AutoCloseable {
  private static final long MAX_KEPT_BYTES =
      Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 64);
  private static final Pattern COMMIT = Pattern.compile("\\d{20}\\.json");

  /** The files at whose version Kernel stops, since they have the protocol and the metadata. */
  private static final Pattern SUMMARY = Pattern.compile("\\d{20}\\.(crc|checkpoint\\..*)");

  private final Storage storage;
  private final NavigableMap<String, FileInfo> listed = new TreeMap<>();
  private final Map<Location, byte[]> kept = new HashMap<>();
  private long keptBytes;
  private @Nullable LogFiles files;
  private boolean closed;

  NewestCommits(Storage storage) {
    this.storage = storage;
  }

  synchronized void note(List<FileInfo> listing) {
    if (!closed) {
      listing.forEach(file -> listed.put(file.location().name(), file));
    }
  }

  synchronized RangeStream open(Location file) throws IOException {
    FileInfo info = listed.get(file.name());
    if (info == null || !info.location().equals(file) || !COMMIT.matcher(file.name()).matches()) {
      return storage.stream(file);
    }
    if (files == null) {
      files = LogFiles.whole(storage, downFrom(file), Map.of());
    }
    RangeStream in = files.open(file);
    if (keptBytes + info.size() > MAX_KEPT_BYTES) {
      return in;
    }
    try (in) {
      byte[] bytes = in.readAllBytes();
      kept.put(file, bytes);
      keptBytes += bytes.length;
      return new RangeStream(InputFile.of(bytes));
    }
  }

  private List<Location> downFrom(Location newest) {
    List<Location> older =
        listed.headMap(newest.name(), true).descendingMap().values().stream()
            .map(FileInfo::location)
            .toList();
    String summarized =
        older.stream()
            .map(Location::name)
            .filter(SUMMARY.asMatchPredicate())
            .findFirst()
            .map(name -> name.substring(0, 20) + ".json")
            .orElse("");
    return older.stream()
        .filter(
            file -> COMMIT.matcher(file.name()).matches() && file.name().compareTo(summarized) > 0)
        .toList();
  }

  /** Returns the commits that were read and are small, by their locations. */
  synchronized Map<Location, byte[]> kept() {
    return Map.copyOf(kept);
  }

  /** The snapshot holds on to this, and may still open files through it. */
  @Override
  public synchronized void close() {
    closed = true;
    listed.clear();
    kept.clear();
    if (files != null) {
      files.close();
    }
  }
}
