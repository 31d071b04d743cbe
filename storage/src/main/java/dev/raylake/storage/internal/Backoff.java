package dev.raylake.storage.internal;

import dev.raylake.api.RaylakeException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits between attempts. */
public final class Backoff {
  private Backoff() {}

  /** Waits a random time of up to {@code first}, doubled for each failure after the first. */
  public static void pause(Duration first, int failures, Duration longest) {
    long limit =
        (long) Math.min((double) longest.toMillis(), first.toMillis() * Math.pow(2, failures - 1));
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(limit / 2, limit + 1));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RaylakeException("Interrupted while waiting to try again.", e);
    }
  }
}
