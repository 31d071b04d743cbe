package dev.raylake.iceberg;

import dev.raylake.api.RetryConfig;

/**
 * Retries for Iceberg writes. Its commit settings hold for every call to the catalog. Defaults come
 * from {@code RAY_DATA_ICEBERG_CATALOG_} and {@code RAY_DATA_ICEBERG_WRITE_FILE_}, each followed by
 * {@code MAX_ATTEMPTS} or {@code RETRY_MAX_BACKOFF_S}.
 */
public final class IcebergConfig extends RetryConfig {
  private IcebergConfig(Builder builder) {
    super(builder);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Collects settings. Not thread-safe. */
  public static final class Builder extends RetryConfig.Builder<Builder> {
    private Builder() {
      super("RAY_DATA_ICEBERG_CATALOG", "RAY_DATA_ICEBERG_WRITE_FILE");
    }

    @Override
    protected Builder self() {
      return this;
    }

    public IcebergConfig build() {
      return new IcebergConfig(this);
    }
  }
}
