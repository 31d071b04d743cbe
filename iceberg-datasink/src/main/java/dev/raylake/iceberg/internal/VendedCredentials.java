package dev.raylake.iceberg.internal;

import dev.raylake.iceberg.IcebergCatalog;
import dev.raylake.storage.internal.CredentialBroker;
import dev.raylake.storage.internal.Credentials;
import dev.raylake.storage.internal.Retry;
import dev.raylake.storage.internal.StorageOptions;
import dev.raylake.storage.internal.StorageSetup;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsStorageCredentials;

/**
 * Gets a table's storage credentials from its catalog, by loading it anew.
 *
 * @param location the table's, which a catalog must be told if it has no such table yet
 */
record VendedCredentials(
    String catalog, Map<String, String> properties, String table, String location, Retry retry)
    implements Credentials.Vendor {

  /** Returns what a catalog gave a table's FileIO. */
  static Credentials of(FileIO io, String location) {
    Map<String, String> config = new HashMap<>();
    try {
      config.putAll(io.properties());
    } catch (UnsupportedOperationException e) {
      // A FileIO need not tell its properties.
    }
    if (io instanceof SupportsStorageCredentials scoped) {
      scoped.credentials().stream()
          .filter(credential -> (location + "/").startsWith(credential.prefix()))
          .max(Comparator.comparingInt(credential -> credential.prefix().length()))
          .ifPresent(credential -> config.putAll(credential.config()));
    }
    Optional<Instant> expiry =
        config.entrySet().stream()
            .filter(
                entry ->
                    entry.getKey().matches("(s3|adls|gcs)\\..*-expires-at.*")
                        && entry.getValue().matches("\\d{1,18}"))
            .map(entry -> Instant.ofEpochMilli(Long.parseLong(entry.getValue())))
            .min(Comparator.naturalOrder());
    return Credentials.of(StorageOptions.among(config), expiry);
  }

  @Override
  public Credentials fetch() {
    try (CatalogTable source =
        new CatalogTable(
            IcebergCatalog.of(catalog, properties),
            table,
            new StorageSetup(Map.of(), retry, retry, false, CredentialBroker.Host.HERE))) {
      return of(source.loadOrPreviewAt(location).io(), location);
    }
  }

  @Override
  public String toString() {
    return "credentials for " + table;
  }
}
