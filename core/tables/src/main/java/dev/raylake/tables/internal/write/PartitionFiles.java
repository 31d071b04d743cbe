package dev.raylake.tables.internal.write;

import dev.raylake.columnar.internal.values.Batch;

/** Writes one partition's rows, and starts a new file at the target size. No file is empty. */
sealed interface PartitionFiles extends AutoCloseable permits RollingWriter, RollingTextWriter {
  void write(Batch batch);

  /** Returns the memory that {@link #flushRowGroup} would free. */
  default long memoryBytes() {
    return 0;
  }

  /** Frees the memory of the open row group, if the files have row groups. */
  default void flushRowGroup() {}

  /** Hands the open file, if there is one, to the {@link Publisher}. */
  void finish();

  /** Discards the open file. */
  @Override
  void close();
}
