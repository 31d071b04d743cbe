package dev.raylake.storage.internal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Fetches something for each item of a list, some items ahead of the caller. A failure is thrown
 * when its item's turn comes. Not thread-safe.
 */
public final class Prefetcher<A, B> implements AutoCloseable {
  /** Fetches for one item, on any thread. */
  public interface Fetch<A, B> {
    B of(A item) throws IOException;
  }

  private final List<A> items;
  private final int depth;
  private final Fetch<A, B> fetch;
  private final Consumer<B> discard;

  /** The transfers for the items from {@link #next} on. */
  private final List<Transfer<B>> ahead = new ArrayList<>();

  private int next;

  /**
   * Starts nothing yet.
   *
   * @param depth for how many items it fetches before they are asked for
   * @param discard takes what was fetched and never asked for
   */
  public Prefetcher(List<A> items, int depth, Fetch<A, B> fetch, Consumer<B> discard) {
    this.items = items;
    this.depth = depth;
    this.fetch = fetch;
    this.discard = discard;
  }

  /** Makes a call for each item, so many at a time. None is running when it returns or throws. */
  public static <A> void forEach(List<A> items, int atOnce, Fetch<A, ?> call) throws IOException {
    try (Prefetcher<A, ?> calls = new Prefetcher<>(items, atOnce - 1, call, unused -> {})) {
      while (calls.hasNext()) {
        calls.next();
      }
    }
  }

  public boolean hasNext() {
    return next < items.size();
  }

  /** Returns the next item's result, which is the caller's from then on. */
  public B next() throws IOException {
    if (ahead.isEmpty() && (depth == 0 || next + 1 == items.size())) {
      return fetch.of(items.get(next++));
    }
    if (ahead.isEmpty()) {
      A item = items.get(next);
      ahead.add(Transfer.start(() -> fetch.of(item)));
    }
    while (ahead.size() <= depth && next + ahead.size() < items.size()) {
      A item = items.get(next + ahead.size());
      Transfer<B> transfer = Transfer.tryStart(() -> fetch.of(item));
      if (transfer == null) {
        break;
      }
      ahead.add(transfer);
    }
    B result = ahead.get(0).await();
    ahead.remove(0);
    next++;
    return result;
  }

  /**
   * Returns the results to come, as far as they are there and have not failed. It waits only for
   * the first. They stay this object's.
   */
  public List<B> peek() {
    List<B> results = new ArrayList<>();
    for (Transfer<B> transfer : ahead) {
      Optional<B> result =
          results.isEmpty() || transfer.isDone() ? resultOf(transfer) : Optional.empty();
      if (result.isEmpty()) {
        break;
      }
      results.add(result.get());
    }
    return results;
  }

  private Optional<B> resultOf(Transfer<B> transfer) {
    try {
      return Optional.of(transfer.await());
    } catch (IOException | RuntimeException thrownInItsTurn) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    ahead.forEach(Transfer::stopRetrying);
    for (Transfer<B> transfer : ahead) {
      if (transfer.settle()) {
        resultOf(transfer).ifPresent(discard);
      }
    }
    ahead.clear();
    next = items.size();
  }
}
