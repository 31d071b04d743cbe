package dev.raylake.storage.internal;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** All access to files. Thread-safe, and serializable so that tasks use the driver's settings. */
public interface Storage extends Serializable {
  static Storage local() {
    return new LocalStorage();
  }

  /** Returns the file at {@code location}, or empty if there is none, or a folder. */
  Optional<FileInfo> stat(Location location) throws IOException;

  /** Opens a file, or throws {@link NoSuchFileException}. */
  InputFile open(Location location) throws IOException;

  /**
   * Opens a file of which a range is read first, which saves a request to an object store. The
   * range is a guess, and may reach past the end of the file.
   */
  default InputFile open(Location location, ByteRange first) throws IOException {
    return open(location);
  }

  /** Opens a file that is read from its start, and is likely to be small. */
  default RangeStream stream(Location location) throws IOException {
    return new RangeStream(open(location, new ByteRange(0, 256 << 10)));
  }

  /** Starts a file that is published only if absent. Of racing writers, exactly one succeeds. */
  PendingFile createIfAbsent(Location location) throws IOException;

  /** Starts a file that replaces any other in one step. */
  PendingFile createOrReplace(Location location) throws IOException;

  /**
   * Returns the files directly in a folder whose names sort at or after {@code firstName}, sorted.
   */
  List<FileInfo> listFrom(Location folder, String firstName) throws IOException;

  /**
   * Returns the files at any depth of a folder that {@code wanted} accepts, sorted; none if the
   * folder is missing.
   */
  List<FileInfo> listTree(Location folder, Predicate<Location> wanted) throws IOException;

  /**
   * Returns the files directly in a folder whose names start with {@code namePrefix}, unpublished
   * ones too where they can be seen. An object store is asked for those names alone.
   */
  List<FileInfo> listStartingWith(Location folder, String namePrefix) throws IOException;

  /** Deletes a file if it exists, and the folders below {@code root} that this leaves empty. */
  void delete(Location file, Location root) throws IOException;

  /** Like {@link #delete}, for many files in no order. After a failure, any of them may be left. */
  default void deleteAll(List<Location> files, Location root) throws IOException {
    // An interrupt must not leave half of an overwritten folder, so the work has its own thread.
    Transfer<Boolean> all =
        Transfer.start(
            () -> {
              Prefetcher.forEach(
                  files,
                  16,
                  file -> {
                    delete(file, root);
                    return true;
                  });
              return true;
            });
    all.settle();
    all.await();
  }

  /** Returns whether a folder holds anything. */
  boolean hasFiles(Location folder) throws IOException;

  /** Returns the unfinished uploads at any depth of a folder, sorted. Only S3 can list them. */
  default List<UnfinishedUpload> listUploads(Location folder) throws IOException {
    return List.of();
  }

  /** Discards the parts of an upload, if it is still unfinished. */
  default void abort(UnfinishedUpload upload) throws IOException {}

  /**
   * Returns how often a catalog has renewed the credentials, counting the copies of this storage in
   * tasks too.
   */
  default int credentialRefreshes() {
    return 0;
  }
}
