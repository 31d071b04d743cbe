package dev.raylake.storage.internal.cloud;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A budget for the bytes that a process holds on their way to or from object stores. Nobody waits
 * for it: who finds no room does with less. Thread-safe.
 */
final class TransferMemory {
  private static final Cleaner CLEANER = Cleaner.create();

  static final TransferMemory READS = ofHeap(160 << 20);
  static final TransferMemory UPLOADS = ofHeap(64 << 20);

  private final long total;
  private final long share;
  private final AtomicLong used = new AtomicLong();

  TransferMemory(long total, long share) {
    this.total = total;
    this.share = share;
  }

  /** Takes an eighth of the heap, but no more than a task on every core has use for. */
  private static TransferMemory ofHeap(long mostPerCore) {
    int cores = Runtime.getRuntime().availableProcessors();
    long total = Math.min(Runtime.getRuntime().maxMemory() / 8, mostPerCore * cores);
    return new TransferMemory(total, total / cores);
  }

  long used() {
    return used.get();
  }

  /** What one file holds. It is given back when the file is collected, should nobody close it. */
  final class Account {
    private final AtomicLong held = new AtomicLong();

    Account() {
      AtomicLong own = held;
      AtomicLong all = used;
      CLEANER.register(this, () -> all.addAndGet(-own.get()));
    }

    /** Returns what is left both of one task's share and of the whole budget. */
    long room() {
      return Math.min(share - held.get(), total - used.get());
    }

    /** Returns the room for what is needed only later. It leaves some for what others need now. */
    long spareRoom() {
      return Math.min(room(), total * 3 / 4 - used.get());
    }

    /** Takes bytes if the whole budget has them. */
    boolean tryTake(long bytes) {
      take(bytes);
      if (used.get() <= total) {
        return true;
      }
      giveBack(bytes);
      return false;
    }

    void take(long bytes) {
      held.addAndGet(bytes);
      used.addAndGet(bytes);
    }

    void giveBack(long bytes) {
      take(-bytes);
    }
  }
}
