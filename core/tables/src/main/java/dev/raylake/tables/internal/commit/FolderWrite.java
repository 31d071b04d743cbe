package dev.raylake.tables.internal.commit;

import dev.raylake.api.Compression;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.SaveMode;
import dev.raylake.api.SchemaMode;
import dev.raylake.api.WriteOptions;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.formats.internal.files.SourceFiles;
import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.PendingFile;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import dev.raylake.tables.internal.format.Changes;
import dev.raylake.tables.internal.schema.SchemaRules;
import dev.raylake.tables.internal.write.FilePlan;
import dev.raylake.tables.internal.write.FolderFormat;
import dev.raylake.tables.internal.write.HiveLayout;
import dev.raylake.tables.internal.write.WrittenFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;

/** A write to a plain folder. With no log to commit to, each file is visible once it is written. */
public final class FolderWrite implements TableWrite {
  private static final long TARGET_FILE_SIZE = 256 << 20;

  private final Storage storage;
  private final Location root;
  private final FolderFormat format;
  private final WriteOptions options;
  private final UUID write;
  private final List<Location> oldFiles;
  private boolean replacing;

  public FolderWrite(
      Storage storage, Location root, FolderFormat format, WriteOptions options, UUID write) {
    this.storage = storage;
    this.root = root;
    this.format = format;
    this.options = options;
    this.write = write;
    this.oldFiles = SourceFiles.inFolder(storage, root).stream().map(FileInfo::location).toList();
    if (options.mode() == SaveMode.UPSERT) {
      throw new InvalidInputException(
          "Mode upsert needs a Delta or Iceberg table, not a plain folder.");
    } else if (options.mode() == SaveMode.ERROR && !oldFiles.isEmpty()) {
      throw new InvalidInputException(
          root + " already has files, and the mode is error. Use mode append or overwrite.");
    }
    for (Location file : options.mode() == SaveMode.OVERWRITE ? oldFiles : List.<Location>of()) {
      if (!format.isNameOfFile(file.name())) {
        throw new InvalidInputException(
            "Will not overwrite "
                + root
                + ": it holds "
                + root.relativize(file)
                + ", which is not a "
                + format.title()
                + " file. Choose another folder.");
      }
    }
  }

  @Override
  public Optional<Outcome> alreadyDone() {
    return options.mode() == SaveMode.IGNORE && !oldFiles.isEmpty()
        ? Optional.of(new Outcome(false, OptionalLong.empty()))
        : Optional.empty();
  }

  @Override
  public FilePlan plan() {
    HiveLayout layout = new HiveLayout(root, options.partitionBy(), false, false);
    return new FilePlan(
        storage,
        format.layout(layout),
        new SchemaRules(List.of(), SchemaMode.MERGE, (type, path) -> type),
        List.of(),
        layout.partitioning(false),
        List.of(),
        FilePlan.Settings.of(options, () -> Compression.SNAPPY, () -> TARGET_FILE_SIZE));
  }

  @Override
  public boolean allowsMissingColumns() {
    return false;
  }

  @Override
  public Outcome commit(Changes changes) {
    List<Column> schema = changes.schema();
    List<WrittenFile> files = changes.added();
    boolean overwrite = options.mode() == SaveMode.OVERWRITE;
    try {
      if (files.isEmpty()
          && !schema.isEmpty()
          && options.partitionBy().isEmpty()
          && (overwrite || oldFiles.isEmpty())) {
        writeSchemaOnly(schema);
      }
      replacing = overwrite;
      if (overwrite) {
        storage.deleteAll(oldFiles, root);
      }
    } catch (IOException e) {
      throw StorageErrors.cannot(
          "finish the write to " + root + ", which may hold both old and new files", e);
    }
    return new Outcome(overwrite || !files.isEmpty(), OptionalLong.empty());
  }

  /**
   * Writes a file without rows, since a folder has nowhere else to keep its schema. The sweeper
   * does not match its name.
   */
  private void writeSchemaOnly(List<Column> schema) throws IOException {
    try (PendingFile out =
        storage.createIfAbsent(root.resolve(write + "-empty" + format.extension()))) {
      format.writeEmpty(out, schema);
      out.publish();
    }
  }

  @Override
  public boolean mayHaveCommitted() {
    return replacing;
  }

  @Override
  public boolean showsEveryFile() {
    return true;
  }
}
