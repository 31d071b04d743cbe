package dev.raylake.delta.internal;

import dev.raylake.catalog.internal.unity.ManagedTable;
import dev.raylake.storage.internal.PendingFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.List;

/** Copies the commits that a catalog has accepted into the log, so that it need not keep them. */
final class StagedCommits {
  private StagedCommits() {}

  /** Publishes in order, and stops at the first failure, so that the log has no gap. */
  static void publish(DeltaLog log) throws IOException {
    List<ManagedTable.Commit> commits = log.unpublished();
    for (ManagedTable.Commit commit : commits) {
      try (InputStream staged = log.storage().stream(log.staged(commit).location());
          PendingFile file = log.storage().createIfAbsent(log.file(commit.version(), ".json"))) {
        staged.transferTo(file);
        file.publish();
      } catch (FileAlreadyExistsException anotherWasFirst) {
        // Only an accepted commit is ever published.
      }
    }
    if (!commits.isEmpty()) {
      log.managed().orElseThrow().notePublished(commits.get(commits.size() - 1).version());
    }
  }
}
