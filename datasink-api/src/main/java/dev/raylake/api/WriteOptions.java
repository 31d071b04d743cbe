package dev.raylake.api;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The options that all table formats share. Immutable and thread-safe. */
public abstract class WriteOptions {
  private final SaveMode mode;
  private final @Nullable List<String> partitionBy;
  private final @Nullable Compression compression;
  private final long targetFileSize;
  private final boolean copyColumnChunks;
  private final boolean truncateTimestamps;

  private final boolean groupByPartition;
  private final boolean dryRun;

  protected WriteOptions(Builder<?> builder) {
    groupByPartition = builder.groupByPartition;
    dryRun = builder.dryRun;
    mode = builder.mode;
    partitionBy = builder.partitionBy;
    compression = builder.compression;
    targetFileSize = builder.targetFileSize;
    copyColumnChunks = builder.copyColumnChunks;
    truncateTimestamps = builder.truncateTimestamps;
  }

  public final SaveMode mode() {
    return mode;
  }

  public final List<String> partitionBy() {
    return partitionBy == null ? List.of() : partitionBy;
  }

  /** Returns whether a partitioning was set, if only to none. */
  public final boolean isPartitioningGiven() {
    return partitionBy != null;
  }

  public final Optional<Compression> compression() {
    return Optional.ofNullable(compression);
  }

  public final OptionalLong targetFileSize() {
    return targetFileSize == 0 ? OptionalLong.empty() : OptionalLong.of(targetFileSize);
  }

  public final boolean copyColumnChunks() {
    return copyColumnChunks;
  }

  public final boolean truncateTimestamps() {
    return truncateTimestamps;
  }

  public final boolean groupByPartition() {
    return groupByPartition;
  }

  public final boolean dryRun() {
    return dryRun;
  }

  /** Collects options. Not thread-safe. */
  public abstract static class Builder<B extends Builder<B>> {
    private SaveMode mode = SaveMode.APPEND;
    private @Nullable List<String> partitionBy;
    private @Nullable Compression compression;
    private long targetFileSize;
    private boolean copyColumnChunks = true;
    private boolean truncateTimestamps;

    private boolean groupByPartition;
    private boolean dryRun;

    protected Builder() {}

    protected abstract B self();

    /** Sets what happens if the table exists. The default is to append. */
    public final B mode(SaveMode mode) {
      this.mode = requireNonNull(mode);
      return self();
    }

    /**
     * Sets the partitioning of a new table. An existing table keeps its own, and a different one is
     * refused unless the schema is overwritten too. Then no columns remove it.
     */
    public final B partitionBy(String... columns) {
      return partitionBy(List.of(columns));
    }

    /** See {@link #partitionBy(String...)}. */
    public final B partitionBy(List<String> columns) {
      this.partitionBy = List.copyOf(columns);
      return self();
    }

    /**
     * Sets whether rows are first shuffled so that one task writes each partition. By default every
     * task writes a file to each partition that it has rows for.
     */
    public final B groupByPartition(boolean group) {
      this.groupByPartition = group;
      return self();
    }

    /**
     * Sets whether a dataset's rows are only read, checked and encoded, with nothing stored. The
     * summary then has the rows, files, bytes and schema that the write would have. It does not
     * look for an upsert's keys, nor for the rows that an overwrite of a part of the table
     * replaces.
     */
    public final B dryRun(boolean enabled) {
      this.dryRun = enabled;
      return self();
    }

    /** Sets the codec. The default is the table's own setting, else the format's usual codec. */
    public final B compression(Compression compression) {
      this.compression = requireNonNull(compression);
      return self();
    }

    /**
     * Sets the size, in bytes written, at which a task starts a new file. The default is the
     * table's own setting, else the format's usual size.
     */
    public final B targetFileSize(long bytes) {
      if (bytes <= 0) {
        throw new InvalidInputException(
            "The target file size must be positive, not " + bytes + ".");
      }
      this.targetFileSize = bytes;
      return self();
    }

    /**
     * Sets whether a column that passes from Parquet to Parquet unchanged may be copied without
     * being decoded. The default is true.
     */
    public final B copyColumnChunks(boolean copy) {
      this.copyColumnChunks = copy;
      return self();
    }

    /**
     * Sets whether times finer than the table can hold are rounded down. By default they are
     * refused.
     */
    public final B truncateTimestamps(boolean truncate) {
      this.truncateTimestamps = truncate;
      return self();
    }
  }
}
