package dev.raylake.iceberg.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.raylake.api.InvalidInputException;
import dev.raylake.api.internal.InParallel;
import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadata;
import org.slf4j.LoggerFactory;

/**
 * Chooses a table's current metadata file with no catalog to ask. Where the folder shows that more
 * than one could be it, this refuses.
 *
 * @param files the folder's metadata files, by ascending version
 */
record MetadataFolder(Storage storage, Location folder, List<MetadataFile> files) {
  private static final String HINT = "version-hint.text";
  private static final int MAX_HINT_BYTES = 300;
  private static final int MAX_NAMES_SHOWN = 5;

  /** Takes a table's folder, or the one that its metadata files are in. */
  static MetadataFolder of(Storage storage, Location table) throws IOException {
    for (Location folder : List.of(table.resolve("metadata"), table)) {
      List<MetadataFile> files =
          storage.listFrom(folder, "").stream()
              .map(FileInfo::location)
              .filter(MetadataFile::hasNameOfOne)
              .map(file -> new MetadataFile(storage, file))
              .sorted(Comparator.comparingLong(MetadataFile::version))
              .toList();
      if (!files.isEmpty()) {
        return new MetadataFolder(storage, folder, files);
      }
    }
    throw new InvalidInputException(
        "There is no Iceberg table at "
            + table
            + ": it is neither a metadata file, nor a folder with metadata/*.metadata.json.");
  }

  TableMetadata current() throws IOException {
    Optional<String> hint = hint();
    MetadataFile chosen =
        hint.isPresent()
            ? hinted(hint.get())
            : only(ofVersion(files.get(files.size() - 1).version()));
    TableMetadata table = chosen.read();
    List<MetadataFile> foreign = new ArrayList<>();
    List<MetadataFile> newer = new ArrayList<>();
    headers(suspects(chosen, table))
        .forEach(
            (file, header) -> {
              if (header.tableUuid() != null && !header.tableUuid().equals(table.uuid())) {
                foreign.add(file);
              } else if (header.updatedMillis() > table.lastUpdatedMillis()
                  || file.version() > chosen.version()) {
                newer.add(file);
              }
            });
    if (!foreign.isEmpty()) {
      throw ambiguous(chosen.name() + " is of one table, and " + names(foreign) + " of another");
    } else if (!newer.isEmpty() && hint.isEmpty()) {
      throw ambiguous(
          chosen.name() + " has the highest version, but is older than " + names(newer));
    } else if (!newer.isEmpty()) {
      LoggerFactory.getLogger(MetadataFolder.class)
          .warn(
              "Reading {} as {} says, although it is older than {}.",
              chosen.location(),
              HINT,
              names(newer));
    }
    requireManifestList(chosen, table);
    return table;
  }

  private Optional<String> hint() throws IOException {
    try (InputStream in = storage.stream(folder.resolve(HINT))) {
      return Optional.of(new String(in.readNBytes(MAX_HINT_BYTES), UTF_8).strip());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** A hint is a version, or with some writers a file's name. */
  private MetadataFile hinted(String hint) throws IOException {
    List<MetadataFile> named =
        hint.matches("\\d{1,18}")
            ? ofVersion(Long.parseLong(hint))
            : files.stream()
                .filter(file -> hint.equals(file.name()) || hint.equals(file.stem()))
                .toList();
    if (named.isEmpty()) {
      throw ambiguous(
          HINT
              + " says '"
              + hint
              + "', and there is no such file. The last is "
              + files.get(files.size() - 1).name());
    }
    MetadataFile file = only(named);
    // Hadoop's catalog writes the hint after the commit and may fail to, so its readers look ahead.
    while (file.isHadoopCommit()) {
      List<MetadataFile> next =
          ofVersion(file.version() + 1).stream().filter(MetadataFile::isHadoopCommit).toList();
      if (next.isEmpty()) {
        break;
      } else if (!Objects.equals(file.read().uuid(), only(next).read().uuid())) {
        throw ambiguous(file.name() + " and " + names(next) + " are of different tables");
      }
      file = only(next);
    }
    return file;
  }

  private List<MetadataFile> ofVersion(long version) {
    return files.stream().filter(file -> file.version() == version).toList();
  }

  private MetadataFile only(List<MetadataFile> candidates) {
    if (candidates.size() > 1) {
      throw ambiguous(
          "these files have the same version, as after a failed commit: " + names(candidates));
    }
    return candidates.get(0);
  }

  private static Map<MetadataFile, MetadataFile.Header> headers(List<MetadataFile> files) {
    Map<MetadataFile, MetadataFile.Header> headers = new LinkedHashMap<>();
    InParallel.map(
            files,
            file -> {
              try {
                return file.header().map(header -> Map.entry(file, header));
              } catch (IOException e) {
                throw StorageErrors.cannot("read " + file.location(), e);
              }
            })
        .forEach(read -> read.ifPresent(entry -> headers.put(entry.getKey(), entry.getValue())));
    return headers;
  }

  /**
   * Returns the files that may end another line of commits. The table's log names only its last
   * ancestors, and thousands may come before those. Of such a run of versions, the last file stands
   * for all.
   */
  private List<MetadataFile> suspects(MetadataFile chosen, TableMetadata table) {
    Set<String> ancestors =
        table.previousFiles().stream()
            .map(entry -> Location.parseVerbatim(entry.file()).name())
            .collect(toSet());
    Map<Long, List<MetadataFile>> others = new TreeMap<>();
    for (MetadataFile file : files) {
      if (!file.name().equals(chosen.name())
          && !ancestors.contains(file.name())
          && !(file.isHadoopDraft() && chosen.isHadoopCommit())) {
        others.computeIfAbsent(file.version(), version -> new ArrayList<>()).add(file);
      }
    }
    return others.entrySet().stream()
        .filter(
            version ->
                version.getKey() < 0
                    || version.getValue().size() > 1
                    || !others.containsKey(version.getKey() + 1))
        .flatMap(version -> version.getValue().stream())
        .toList();
  }

  /** A writer whose commit failed removes its manifests, but often not its metadata file. */
  private void requireManifestList(MetadataFile chosen, TableMetadata table) throws IOException {
    String list =
        table.currentSnapshot() == null ? null : table.currentSnapshot().manifestListLocation();
    if (list != null && storage.stat(Location.parseVerbatim(list)).isEmpty()) {
      throw new InvalidInputException(
          "Cannot read "
              + chosen.location()
              + ": it needs "
              + list
              + ", which does not exist. Either the table was moved, or this file is of a failed commit; then name the one before it.");
    }
  }

  private static String names(List<MetadataFile> files) {
    return files.stream().limit(MAX_NAMES_SHOWN).map(MetadataFile::name).collect(joining(", "))
        + (files.size() > MAX_NAMES_SHOWN
            ? " and " + (files.size() - MAX_NAMES_SHOWN) + " more"
            : "");
  }

  private InvalidInputException ambiguous(String reason) {
    return new InvalidInputException(
        "Cannot tell which metadata file in "
            + folder
            + " is current: "
            + reason
            + ". Name the file to read, or use the table's catalog.");
  }
}
