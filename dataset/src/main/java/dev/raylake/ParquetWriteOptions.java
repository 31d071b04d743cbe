package dev.raylake;

import dev.raylake.api.WriteOptions;

/** Options for {@link Dataset#writeParquet}. Immutable and thread-safe. */
public final class ParquetWriteOptions extends WriteOptions {
  private ParquetWriteOptions(Builder builder) {
    super(builder);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Collects options. Not thread-safe. */
  public static final class Builder extends WriteOptions.Builder<Builder> {
    private Builder() {}

    @Override
    protected Builder self() {
      return this;
    }

    public ParquetWriteOptions build() {
      return new ParquetWriteOptions(this);
    }
  }
}
