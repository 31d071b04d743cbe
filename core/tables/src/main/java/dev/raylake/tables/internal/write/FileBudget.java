package dev.raylake.tables.internal.write;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;

/**
 * Divides a writer's memory among the files that it has open. Their row groups may fill all of it,
 * and of that their open pages and dictionaries half. Their footers get a further quarter.
 */
final class FileBudget {
  private static final int MAX_OPEN_FILES = 32;

  /** With less for each column, a file's row groups would be mostly metadata. */
  private static final long LEAST_FOR_COLUMN = 32 << 10;

  private final long bytes;
  private final Collection<PartitionFiles> open;

  /** Takes a live view of the open files. */
  FileBudget(long bytes, Collection<PartitionFiles> open) {
    this.bytes = bytes;
    this.open = open;
  }

  boolean hasRoomForFile(int columns) {
    return open.isEmpty()
        || (open.size() < MAX_OPEN_FILES
            && (open.size() + 1) * LEAST_FOR_COLUMN * columns <= bytes);
  }

  /** Returns one file's room for open pages and dictionaries. */
  long forBuffers() {
    return bytes / 2 / Math.max(1, open.size());
  }

  /** Returns one file's room for its footer. */
  long forFooter() {
    return forBuffers() / 2;
  }

  /** Returns whether there is room for this much of a row group that cannot be ended early. */
  boolean hasRoomForPages(long stored) {
    return stored <= bytes / 2;
  }

  /** Writes out the largest row groups until the others fit. */
  void enforce() {
    while (open.stream().mapToLong(PartitionFiles::memoryBytes).sum() > bytes) {
      Collections.max(open, Comparator.comparingLong(PartitionFiles::memoryBytes)).flushRowGroup();
    }
  }
}
