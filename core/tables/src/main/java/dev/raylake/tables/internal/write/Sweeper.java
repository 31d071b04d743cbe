package dev.raylake.tables.internal.write;

import dev.raylake.api.CommitConflictException;
import dev.raylake.api.internal.InParallel;
import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Prefetcher;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Deletes a write's own files, half-written ones included. */
public record Sweeper(FilePlan plan, UUID write) {

  private static final int SAMPLE = 32;

  public void removeAll() {
    remove(file -> FileNames.belongs(file, write));
  }

  /** Removes the write's other files from all folders. It takes a listing of the whole tree. */
  public void removeAllBut(List<Location> kept) {
    remove(isUnused(kept));
  }

  /**
   * Removes the write's other files from the folders of {@code neighbours}, of which it lists only
   * the write's names.
   */
  public void removeAllBut(List<Location> kept, List<Location> neighbours) {
    record Listing(Location folder, String prefix) {}
    Predicate<Location> unused = isUnused(kept);
    InParallel.map(
        neighbours.stream()
            .map(file -> new Listing(file.parent(), FileNames.prefixLike(file, write)))
            .distinct()
            .toList(),
        listing -> {
          try {
            for (FileInfo file :
                plan.storage().listStartingWith(listing.folder(), listing.prefix())) {
              if (unused.test(file.location())) {
                plan.storage().delete(file.location(), plan.layout().root());
              }
            }
            return listing;
          } catch (IOException e) {
            throw StorageErrors.cannot("remove unused files from " + listing.folder(), e);
          }
        });
  }

  private Predicate<Location> isUnused(List<Location> kept) {
    Set<Location> locations = Set.copyOf(kept);
    return file -> FileNames.belongs(file, write) && !locations.contains(file);
  }

  /**
   * Fails if a forced vacuum deleted the files before their commit. In an object store it checks a
   * sample, to save requests.
   */
  public void requireStillThere(List<Location> files) {
    int step = plan.layout().root().isLocal() ? 1 : 1 + files.size() / SAMPLE;
    List<Location> checked =
        IntStream.iterate(0, i -> i < files.size(), i -> i + step).mapToObj(files::get).toList();
    // A few looks at a disk are done before a thread has started.
    int atOnce = plan.layout().root().isLocal() && files.size() < SAMPLE ? 1 : SAMPLE;
    try {
      Prefetcher.forEach(
          checked,
          atOnce,
          file ->
              plan.storage()
                  .stat(file)
                  .orElseThrow(
                      () ->
                          new CommitConflictException(
                              file
                                  + " was deleted before it was committed, perhaps by a forced vacuum. Nothing was written; run it again.")));
    } catch (IOException e) {
      throw StorageErrors.cannot("check the new files in " + plan.layout().root(), e);
    }
  }

  private void remove(Predicate<Location> which) {
    Location root = plan.layout().root();
    try {
      plan.storage()
          .deleteAll(
              plan.storage().listTree(root, which).stream().map(FileInfo::location).toList(), root);
    } catch (IOException e) {
      throw StorageErrors.cannot("remove unused files from " + root, e);
    }
  }
}
