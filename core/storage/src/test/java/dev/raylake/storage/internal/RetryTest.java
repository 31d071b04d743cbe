package dev.raylake.storage.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryTest {
  private static final Retry THREE_TIMES = new Retry(3, Duration.ZERO, List.of("flaky"));
  private int calls;

  private String failTwice(IOException failure) throws IOException {
    if (++calls <= 2) {
      throw failure;
    }
    return "done";
  }

  @Test
  void aTransientFailureIsRetried() throws IOException {
    assertThat(THREE_TIMES.call(any -> true, () -> failTwice(new IOException()))).isEqualTo("done");
    assertThat(calls).isEqualTo(3);
  }

  @Test
  void anyOtherFailureIsThrownAtOnce() {
    IOException failure = new IOException("denied");
    assertThatThrownBy(() -> THREE_TIMES.call(any -> false, () -> failTwice(failure)))
        .isSameAs(failure);
    assertThat(calls).isEqualTo(1);
  }

  @Test
  void aUsersTextInACauseMakesAFailureTransient() throws IOException {
    IOException failure = new IOException("outer", new IllegalStateException("a flaky proxy"));
    assertThat(THREE_TIMES.call(any -> false, () -> failTwice(failure))).isEqualTo("done");
  }

  @Test
  void theLastFailureIsThrownWhenAttemptsRunOut() {
    assertThatThrownBy(
            () ->
                THREE_TIMES.call(
                    any -> true,
                    () -> {
                      throw new IOException("call " + ++calls);
                    }))
        .hasMessage("call 3");
  }

  @ParameterizedTest
  @CsvSource({"1, 200", "2, 400", "3, 800", "4, 1000", "5000, 1000"})
  void theWaitDoublesUpToItsLimit(int failures, long limit) {
    assertThat(Backoff.delay(Duration.ofMillis(200), failures, Duration.ofSeconds(1)).toMillis())
        .isBetween(limit / 2, limit);
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "3, 21"})
  void tenThrottledCallsUseUpOneAttempt(int attempts, int expected) {
    assertThatThrownBy(
            () ->
                new Retry(attempts, Duration.ZERO, List.of())
                    .call(
                        any -> true,
                        any -> true,
                        () -> {
                          throw new IOException("call " + ++calls);
                        }))
        .hasMessage("call " + expected);
  }
}
