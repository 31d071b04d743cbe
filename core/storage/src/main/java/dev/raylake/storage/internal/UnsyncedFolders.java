package dev.raylake.storage.internal;

import dev.raylake.api.RaylakeException;
import dev.raylake.api.internal.InParallel;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Local folders with new names that a crash could still undo. One sync serves all of a folder's
 * files. Thread-safe.
 */
public final class UnsyncedFolders {
  private final Set<Path> folders = ConcurrentHashMap.newKeySet();

  void add(Path folder) {
    folders.add(folder);
  }

  int size() {
    return folders.size();
  }

  /** Makes the names durable. Call it once their publishing has ended. */
  public void sync() {
    List<Path> all = List.copyOf(folders);
    folders.clear();
    InParallel.map(
        all,
        folder -> {
          sync(folder);
          return folder;
        });
    if (!all.isEmpty() && Thread.currentThread().isInterrupted()) {
      // An interrupt ends a sync as if the file system had none.
      throw new RaylakeException("Syncing " + all.get(0) + " was interrupted.");
    }
  }

  static void sync(Path folder) {
    try (FileChannel entries = FileChannel.open(folder, StandardOpenOption.READ)) {
      entries.force(/* metaData= */ true);
    } catch (IOException unsupported) {
      // Some file systems cannot sync a folder. The file's own bytes are synced already.
    }
  }
}
