package dev.raylake;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Options for {@link LakeTable#optimize}. Immutable and thread-safe. */
public final class OptimizeOptions {
  private final List<String> sortBy;
  private final @Nullable Long targetFileSize;

  private OptimizeOptions(Builder builder) {
    sortBy = builder.sortBy;
    targetFileSize = builder.targetFileSize;
  }

  public static Builder builder() {
    return new Builder();
  }

  List<String> sortBy() {
    return sortBy;
  }

  Optional<Long> targetFileSize() {
    return Optional.ofNullable(targetFileSize);
  }

  /** Collects options. Not thread-safe. */
  public static final class Builder {
    private List<String> sortBy = List.of();
    private @Nullable Long targetFileSize;

    private Builder() {}

    /** Rewrites all files, large ones too, with their rows in ascending order of these columns. */
    public Builder sortBy(String... columns) {
      this.sortBy = List.of(columns);
      return this;
    }

    /** Sets the size to pack files to. The default is the table's. */
    public Builder targetFileSize(long bytes) {
      this.targetFileSize = bytes;
      return this;
    }

    public OptimizeOptions build() {
      return new OptimizeOptions(this);
    }
  }
}
