package dev.raylake.tables.internal.write;

import dev.raylake.storage.internal.PendingFile;
import dev.raylake.storage.internal.StorageErrors;
import dev.raylake.storage.internal.Transfer;
import dev.raylake.storage.internal.UnsyncedFolders;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Publishes a writer's finished files in the background, while it encodes the next ones. Not
 * thread-safe.
 */
final class Publisher implements AutoCloseable {
  private static final int MAX_UNDER_WAY = 32;

  private record UnderWay(PendingFile out, WrittenFile file, Transfer<Boolean> transfer) {}

  private final Consumer<WrittenFile> published;
  private final UnsyncedFolders folders = new UnsyncedFolders();
  private final Deque<UnderWay> underWay = new ArrayDeque<>();

  /** Takes who is told of each file once it is published: on the writer's thread, and in order. */
  Publisher(Consumer<WrittenFile> published) {
    this.published = published;
  }

  /** Takes over a file with all its bytes, even if it throws the failure of an earlier one. */
  void publish(PendingFile out, WrittenFile file) {
    underWay.add(
        new UnderWay(
            out,
            file,
            Transfer.start(
                () -> {
                  out.publish(folders);
                  return true;
                })));
    while (underWay.size() >= MAX_UNDER_WAY) {
      awaitOldest();
    }
    collectFinished();
  }

  /**
   * Passes on the files that are published by now, or throws the failure of one, without waiting.
   */
  void collectFinished() {
    while (!underWay.isEmpty() && underWay.element().transfer.isDone()) {
      awaitOldest();
    }
  }

  /** Waits until every file is published and durable, or throws the first failure. */
  void awaitAll() {
    while (!underWay.isEmpty()) {
      awaitOldest();
    }
    folders.sync();
  }

  private void awaitOldest() {
    UnderWay oldest = underWay.element();
    try {
      oldest.transfer.await();
      underWay.remove();
      published.accept(oldest.file);
      oldest.out.close();
    } catch (IOException e) {
      throw StorageErrors.cannot("write " + oldest.file.location(), e);
    }
  }

  /**
   * Waits for the requests that are under way, so that no file appears later. It passes on the
   * files that they published, and discards the others.
   */
  @Override
  public void close() {
    underWay.forEach(each -> each.transfer.stopRetrying());
    while (!underWay.isEmpty()) {
      UnderWay oldest = underWay.remove();
      if (oldest.transfer.settle()) {
        published.accept(oldest.file);
      }
      try {
        oldest.out.close();
      } catch (IOException e) {
        // The driver sweeps up whatever a failed task leaves.
        LoggerFactory.getLogger(Publisher.class)
            .debug("Cannot discard {}", oldest.file.location(), e);
      }
    }
  }
}
