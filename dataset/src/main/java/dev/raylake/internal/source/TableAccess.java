package dev.raylake.internal.source;

import dev.raylake.iceberg.internal.CatalogTable;
import dev.raylake.delta.internal.DeltaLog;
import dev.raylake.delta.internal.DeltaWrite;
import dev.raylake.delta.DeltaWriteOptions;
import dev.raylake.iceberg.IcebergCatalog;
import dev.raylake.iceberg.IcebergConfig;
import dev.raylake.iceberg.internal.IcebergWrite;
import dev.raylake.iceberg.IcebergWriteOptions;
import dev.raylake.storage.internal.Location;
import java.util.Map;
import java.util.Optional;
import dev.raylake.storage.internal.Storage;
import dev.raylake.delta.internal.StoredDeltaTable;
import dev.raylake.iceberg.internal.StoredIcebergTable;
import dev.raylake.files.internal.change.StoredTable;
import dev.raylake.files.internal.write.TableWrite;
import dev.raylake.api.WriteContext;

/** Opens one table, in either format. */
public interface TableAccess {
  StoredTable open();

  /** Opens the table for a write that brings no rows of its own. */
  TableWrite change(WriteContext context, Optional<Long> targetFileSize);

  /** A Delta table. */
  record Delta(String table, Map<String, String> storageOptions) implements TableAccess {
    private DeltaLog log() {
      return new DeltaLog(Storage.of(storageOptions), Location.parse(table));
    }

    @Override
    public StoredTable open() {
      return new StoredDeltaTable(log());
    }

    public TableWrite write(WriteContext context, DeltaWriteOptions options) {
      return new DeltaWrite(log(), options, context.writeUuid());
    }

    @Override
    public TableWrite change(WriteContext context, Optional<Long> targetFileSize) {
      DeltaWriteOptions.Builder options = DeltaWriteOptions.builder();
      targetFileSize.ifPresent(options::targetFileSize);
      return write(context, options.build());
    }
  }

  /** An Iceberg table. */
  record Iceberg(String table, IcebergCatalog catalog, Map<String, String> storageOptions) implements TableAccess {
    @Override
    public StoredTable open() {
      return new StoredIcebergTable(new CatalogTable(catalog, table, Storage.of(storageOptions), IcebergConfig.builder().build()));
    }

    public TableWrite write(WriteContext context, IcebergWriteOptions options) {
      return new IcebergWrite(new CatalogTable(catalog, table, Storage.of(storageOptions), options.config()), options, context.writeUuid());
    }

    @Override
    public TableWrite change(WriteContext context, Optional<Long> targetFileSize) {
      IcebergWriteOptions.Builder options = IcebergWriteOptions.builder();
      targetFileSize.ifPresent(options::targetFileSize);
      return write(context, options.build());
    }
  }
}
