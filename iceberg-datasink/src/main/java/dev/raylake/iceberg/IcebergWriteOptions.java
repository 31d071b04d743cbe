package dev.raylake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.TableWriteOptions;
import org.apache.iceberg.SnapshotRef;

/**
 * Options for writing an Iceberg table. Immutable and thread-safe.
 *
 * <p>{@code partitionBy} also takes transforms: {@code year(c)}, {@code month(c)}, {@code day(c)},
 * {@code hour(c)}, {@code bucket(16, c)} and {@code truncate(4, c)}. Commit metadata becomes
 * snapshot properties. The table property {@code format-version} is 2 unless it is set to 3.
 */
public final class IcebergWriteOptions extends TableWriteOptions {
  private final IcebergCatalog catalog;
  private final String branch;
  private final IcebergConfig config;

  private IcebergWriteOptions(Builder builder) {
    super(builder);
    catalog = builder.catalog;
    branch = builder.branch;
    config = builder.config;
  }

  public static Builder builder() {
    return new Builder();
  }

  public IcebergCatalog catalog() {
    return catalog;
  }

  public String branch() {
    return branch;
  }

  public IcebergConfig config() {
    return config;
  }

  /** Collects options. Not thread-safe. */
  public static final class Builder extends TableBuilder<Builder> {
    private IcebergCatalog catalog = IcebergCatalog.embedded();
    private String branch = SnapshotRef.MAIN_BRANCH;
    private IcebergConfig config = IcebergConfig.builder().build();

    private Builder() {}

    @Override
    protected Builder self() {
      return this;
    }

    /** Sets the catalog. The default is {@link IcebergCatalog#embedded()}. */
    public Builder catalog(IcebergCatalog catalog) {
      this.catalog = requireNonNull(catalog);
      return this;
    }

    /** Sets the branch to write to. A new one starts from {@code main}. */
    public Builder branch(String branch) {
      this.branch = requireNonNull(branch);
      return this;
    }

    public Builder config(IcebergConfig config) {
      this.config = requireNonNull(config);
      return this;
    }

    public IcebergWriteOptions build() {
      return new IcebergWriteOptions(this);
    }
  }
}
