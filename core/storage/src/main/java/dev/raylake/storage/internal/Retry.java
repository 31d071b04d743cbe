package dev.raylake.storage.internal;

import dev.raylake.api.RetryConfig;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The retry policy for all remote calls.
 *
 * @param attempts the most calls, the first included, unless a server throttles them
 * @param extraErrors texts from the user. A failure that contains one, or whose cause does, is
 *     retried even if it is not transient
 */
public record Retry(int attempts, Duration maxBackoff, List<String> extraErrors)
    implements Serializable {
  public static final Retry DEFAULT = new Retry(10, Duration.ofSeconds(32), List.of());

  private static final Logger LOG = LoggerFactory.getLogger(Retry.class);
  private static final long FIRST_BACKOFF_MILLIS = 200;
  private static final int THROTTLED_PER_ATTEMPT = 10;

  /** A call that may be repeated. */
  public interface Call<T> {
    T run() throws IOException;
  }

  public static Retry ofCommits(RetryConfig config) {
    return new Retry(config.commitMaxAttempts(), config.commitMaxBackoff(), config.retriedErrors());
  }

  public static Retry ofFiles(RetryConfig config) {
    return new Retry(
        config.fileWriteMaxAttempts(), config.fileWriteMaxBackoff(), config.retriedErrors());
  }

  /**
   * Repeats a call while it fails in a transient way. When the attempts run out, it throws the last
   * failure.
   */
  public <T> T call(Predicate<Throwable> isTransient, Call<T> call) throws IOException {
    return call(isTransient, failure -> false, call);
  }

  /**
   * Also takes the failures by which a server asks for less load. Ten of those use up one attempt.
   */
  public <T> T call(
      Predicate<Throwable> isTransient, Predicate<Throwable> isThrottling, Call<T> call)
      throws IOException {
    long patience = (attempts - 1L) * THROTTLED_PER_ATTEMPT;
    for (int failures = 1; ; failures++) {
      try {
        return call.run();
      } catch (IOException | RuntimeException failure) {
        patience -= isThrottling.test(failure) ? 1 : THROTTLED_PER_ATTEMPT;
        if (patience < 0
            || !(isTransient.test(failure) || matchesExtraErrors(failure))
            || !pauseAfter(failures, failure)) {
          throw failure;
        }
      }
    }
  }

  private boolean pauseAfter(int failures, Exception last) throws InterruptedIOException {
    if (failures == attempts) {
      LOG.warn("A request is throttled, and waits longer: {}", last.getMessage());
    } else {
      LOG.info("Trying again after: {}", last.toString());
    }
    try {
      return Transfer.pause(
          Backoff.delay(Duration.ofMillis(FIRST_BACKOFF_MILLIS), failures, maxBackoff));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  private boolean matchesExtraErrors(Throwable failure) {
    return causes(failure)
        .anyMatch(cause -> extraErrors.stream().anyMatch(cause.toString()::contains));
  }

  /** Returns a failure and its causes. */
  public static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(20);
  }
}
