package dev.raylake.delta;

import dev.raylake.api.RetryConfig;

/**
 * Retries for Delta writes. Its commit settings hold for every access to the log. Defaults come
 * from {@code RAY_DATA_DELTA_COMMIT_} and {@code RAY_DATA_DELTA_WRITE_FILE_}, each followed by
 * {@code MAX_ATTEMPTS} or {@code RETRY_MAX_BACKOFF_S}.
 */
public final class DeltaConfig extends RetryConfig {
  private DeltaConfig(Builder builder) {
    super(builder);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Collects settings. Not thread-safe. */
  public static final class Builder extends RetryConfig.Builder<Builder> {
    private Builder() {
      super("RAY_DATA_DELTA_COMMIT", "RAY_DATA_DELTA_WRITE_FILE");
    }

    @Override
    protected Builder self() {
      return this;
    }

    public DeltaConfig build() {
      return new DeltaConfig(this);
    }
  }
}
