package dev.raylake.formats.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.raylake.api.InvalidInputException;
import dev.raylake.api.internal.NearbyPath;
import dev.raylake.storage.internal.ByteRange;
import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the files that a path, folder or glob stands for. */
public final class SourceFiles {
  /**
   * A file, with the folder below which folder names may hold its partition values.
   *
   * @param nullTexts the values that stand for null there, beside Hive's own
   */
  public record Found(FileInfo file, Location base, List<String> nullTexts) {
    /**
     * A path that ends in partition folders, as a shell makes of {@code data/*}, keeps their
     * values.
     */
    public Found {
      while (base.name().indexOf('=') > 0) {
        base = base.parent();
      }
    }

    public Found(FileInfo file, Location base) {
      this(file, base, List.of());
    }

    public Found withNullTexts(List<String> texts) {
      return new Found(file, base, texts);
    }
  }

  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private static final Pattern TABLE_METADATA =
      Pattern.compile("(|.*/)(_delta_log/.*|metadata/[^/]*\\.metadata\\.json)", Pattern.DOTALL);

  /** The last three are what Excel and Windows leave in a folder. */
  private static final Pattern HIDDEN =
      Pattern.compile("(?i)[._]|~\\$|thumbs\\.db$|desktop\\.ini$");

  private SourceFiles() {}

  /** Returns at least one file. A path that exists is never taken as a glob. */
  public static List<Found> find(Storage storage, Location path) {
    return find(storage, path, false);
  }

  private static List<Found> find(Storage storage, Location path, boolean mayBeEmpty) {
    try {
      Optional<FileInfo> file = storage.stat(path);
      if (file.isPresent()) {
        return List.of(new Found(file.get(), path.parent()));
      }
      boolean folder = storage.hasFiles(path);
      Matcher wildcard = WILDCARD.matcher(path.path());
      if (!folder && wildcard.find()) {
        Location base =
            new Location(
                    path.scheme(), path.authority(), path.path().substring(0, wildcard.start() + 1))
                .parent();
        List<Found> matches = glob(storage, path, base);
        if (matches.isEmpty() && !(mayBeEmpty && mayExist(base))) {
          throw new InvalidInputException("No file matches " + path + ".");
        }
        return matches;
      }
      List<Found> found =
          inFolder(storage, path).stream().map(info -> new Found(info, path)).toList();
      if (found.isEmpty() && !(mayBeEmpty && mayExist(path))) {
        throw new InvalidInputException(
            path
                + (folder
                    ? " holds no data files."
                    : " does not exist, or is an empty folder."
                        + path.localPath()
                            .map(local -> NearbyPath.suggest(local, any -> true))
                            .orElse("")));
      }
      return found;
    } catch (IOException e) {
      throw StorageErrors.cannot("list " + path, e);
    }
  }

  /** Like {@link #find}, but a folder or glob may have no file. A local folder must exist. */
  public static List<Found> findAny(Storage storage, Location path) {
    return find(storage, path, true);
  }

  /** Names some files in a few words. */
  public static String describe(List<Found> files) {
    return files.get(0).file.location()
        + (files.size() == 1 ? "" : " and " + (files.size() - 1) + " more");
  }

  /** An object store has no empty folders. */
  private static boolean mayExist(Location folder) {
    return folder.localPath().map(Files::isDirectory).orElse(true);
  }

  private static List<Found> glob(Storage storage, Location glob, Location base)
      throws IOException {
    Glob pattern = new Glob(base.relativize(glob));
    Set<String> tables = new HashSet<>();
    List<Found> found =
        storage
            .listTree(
                base,
                file -> {
                  tableOf(base, file).ifPresent(tables::add);
                  return !isHidden(base, file) && pattern.matches(base.relativize(file));
                })
            .stream()
            .map(file -> new Found(file, base))
            .toList();
    for (String table : tables) {
      if (found.stream()
          .anyMatch(match -> base.relativize(match.file.location()).startsWith(table))) {
        throw notPlain(base.resolve(table));
      }
    }

    return found;
  }

  /** Returns the data files of a plain folder, and refuses a table's, where some files are dead. */
  public static List<FileInfo> inFolder(Storage storage, Location folder) {
    try {
      return storage.listTree(
          folder,
          file -> {
            tableOf(folder, file)
                .ifPresent(
                    table -> {
                      throw notPlain(folder.resolve(table));
                    });
            return !isHidden(folder, file);
          });
    } catch (IOException e) {
      throw StorageErrors.cannot("list " + folder, e);
    }
  }

  /** Returns the relative folder of the table whose metadata a file is, if it is any. */
  private static Optional<String> tableOf(Location base, Location file) {
    return Optional.of(file)
        .filter(any -> any.path().contains("_delta_log/") || any.path().endsWith(".metadata.json"))
        .map(any -> TABLE_METADATA.matcher(base.relativize(any)))
        .filter(Matcher::matches)
        .map(path -> path.group(1));
  }

  private static InvalidInputException notPlain(Location folder) {
    return new InvalidInputException(
        folder + " holds a Delta or Iceberg table, not plain files. Name it as a table.");
  }

  /** Names such as _SUCCESS and .crc are not data. A partition folder may start as it likes. */
  private static boolean isHidden(Location base, Location file) {
    String[] names = base.relativize(file).split("/", -1);
    for (int i = 0; i < names.length; i++) {
      if (HIDDEN.matcher(names[i]).lookingAt()
          && (i == names.length - 1 || !names[i].contains("="))) {
        return true;
      }
    }
    return false;
  }

  /** Returns the first bytes of a file, as Latin-1. */
  public static String magic(Storage storage, FileInfo file) {
    try (InputFile in = storage.open(file.location(), new ByteRange(0, 8))) {
      return new String(in.read(0, (int) Math.min(8, in.size())), ISO_8859_1);
    } catch (IOException e) {
      throw StorageErrors.cannot("read " + file.location(), e);
    }
  }
}
