package dev.raylake.tables.internal.sink;

import dev.raylake.api.Compression;
import dev.raylake.api.RaylakeException;
import dev.raylake.api.SchemaMode;
import dev.raylake.storage.internal.DiscardingStorage;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import dev.raylake.tables.internal.commit.TableWrite;
import dev.raylake.tables.internal.schema.SchemaRules;
import dev.raylake.tables.internal.write.FilePlan;
import dev.raylake.tables.internal.write.HiveLayout;
import java.io.IOException;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Where a change keeps rows that only its own tasks read. The files lie among the table's, so that
 * a vacuum takes those of a killed job.
 */
final class Staging {
  private static final long FILE_SIZE = 64 << 20;

  private Staging() {}

  /** Returns the plan for a source's rows as they are. It stores them in a dry run too. */
  static FilePlan plan(TableWrite table) {
    return new FilePlan(
        storage(table),
        new HiveLayout(table.plan().layout().root(), List.of(), false, false),
        new SchemaRules(List.of(), SchemaMode.MERGE, (type, path) -> type),
        List.of(),
        List.of(),
        List.of(),
        new FilePlan.Settings(Compression.SNAPPY, FILE_SIZE, true, false, false, false));
  }

  /** A file that stays does no harm to the table, so a failure here is only logged. */
  static void remove(TableWrite table, List<Location> files, Location keptFolder) {
    try {
      storage(table).deleteAll(files, keptFolder);
    } catch (IOException | RaylakeException e) {
      LoggerFactory.getLogger(Staging.class)
          .warn("Some temporary files stay until a vacuum. {}", e.getMessage());
    }
  }

  private static Storage storage(TableWrite table) {
    return table
        .scan()
        .map(scan -> scan.reader(List.of()).storage())
        .orElseGet(() -> DiscardingStorage.real(table.plan().storage()));
  }
}
