package dev.raylake.tables.internal.change;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.Cursor;
import dev.raylake.columnar.internal.spill.TaskMemory;
import dev.raylake.columnar.internal.values.Batch;
import java.io.Serializable;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/**
 * How large a source is in memory, and how much room a task has. A task finds both out, since a
 * file's size tells little of its rows', and the driver's heap nothing of a worker's.
 *
 * @param room how many bytes of rows the heap allows one structure of a task
 */
record SourceSize(long bytes, long room, int cores) implements Serializable {
  /** Sets {@link #memory}, so that tests reach with few rows what a large source needs. */
  private static final String MEMORY_PROPERTY = "raylake.change.memory";

  /**
   * A larger hash table is slower than splitting it, since it no longer fits the processor's cache.
   */
  private static final long MAX_MEMORY = 64 << 20;

  /** A table with this many rows for each of the source's finds few of them in the hash table. */
  static final int SPARSE = 32;

  /**
   * The limit for such a source. Splitting the table's keys would cost more than its few misses.
   */
  private static final long MAX_SPARSE_MEMORY = 256 << 20;

  /** What a row costs in the hash table. */
  private static final int INDEX_BYTES = 24;

  static SourceSize measure(Rewriter rewriter, SourceRows source) {
    Long fixed = Long.getLong(MEMORY_PROPERTY);
    if (source.rows() == 0) {
      return new SourceSize(0, fixed == null ? TaskMemory.forRows() / 2 : fixed, 1);
    }
    Rewriter.Task<SourceSize> task =
        (context, names) -> {
          int cores = Runtime.getRuntime().availableProcessors();
          long room =
              fixed != null
                  ? fixed
                  : Math.max(
                      4 << 20,
                      Math.min(MAX_SPARSE_MEMORY, Runtime.getRuntime().maxMemory() / cores / 6));
          return new SourceSize(estimate(source, context.allocator()), room, cores);
        };
    return rewriter.run(List.of(task)).get(0);
  }

  /** Reads the first batch of some files from all over the source. */
  private static long estimate(SourceRows source, BufferAllocator allocator) {
    double bytes = 0;
    long rows = 0;
    for (int i = 0; i < source.files().size(); i += 1 + source.files().size() / 8) {
      try (Cursor<Batch> batches =
          source.withFiles(List.of(source.files().get(i))).open(allocator)) {
        Batch first = requireNonNull(batches.next());
        bytes += first.byteSize();
        rows += first.size();
      }
    }
    return (long) (source.rows() * (bytes / rows + INDEX_BYTES));
  }

  /** Returns how many bytes of rows one structure of a task may hold. */
  long memory() {
    return Math.min(room, MAX_MEMORY);
  }

  /** Takes whether the source has keys, and is {@link #SPARSE} among the table's rows. */
  boolean fitsInATask(boolean sparse) {
    return bytes <= (sparse ? room : memory());
  }

  /**
   * Returns into how many buckets to split it. Each takes half of the room, since they come out
   * uneven.
   */
  int buckets() {
    return (int) Math.min(Short.MAX_VALUE, 1 + 2 * bytes / memory());
  }
}
