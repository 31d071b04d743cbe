package dev.raylake.api;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Items that are pulled one at a time. The cursor owns each item, which is valid until the next
 * call to {@link #next} or {@link #close}. Not thread-safe.
 */
public interface Cursor<T> extends AutoCloseable {
  /** Returns the next item, or null after the last. */
  @Nullable T next();

  /** Frees what the cursor holds. Whoever opened the cursor calls this. */
  @Override
  default void close() {}

  /** Returns a cursor over items that need no freeing. */
  static <T> Cursor<T> of(Iterable<? extends T> items) {
    Iterator<? extends T> iterator = items.iterator();
    return () -> iterator.hasNext() ? iterator.next() : null;
  }
}
