package dev.raylake.storage.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PrefetcherTest {
  @Test
  void itemsAreFetchedTogetherAndAFailureWaitsForItsTurn() throws IOException {
    Phaser allStarted = new Phaser(4);
    List<Integer> discarded = new ArrayList<>();
    try (Prefetcher<Integer, Integer> numbers =
        new Prefetcher<>(
            List.of(0, 1, 2, 3),
            3,
            item -> {
              allStarted.arriveAndAwaitAdvance();
              if (item == 2) {
                throw new IOException("no 2");
              }
              return item;
            },
            discarded::add)) {
      assertThat(numbers.next()).isZero();
      assertThat(numbers.peek()).containsExactly(1);
      assertThat(numbers.next()).isOne();
      assertThatThrownBy(numbers::next).hasMessage("no 2");
    }
    assertThat(discarded).containsExactly(3);
  }

  @Test
  void withEveryTransferBusyTheCallerDoesTheWork() throws IOException {
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    List<Transfer<Boolean>> busy =
        Stream.generate(() -> Transfer.tryStart(release::join))
            .takeWhile(Objects::nonNull)
            .toList();
    List<Thread> threads = new ArrayList<>();
    try {
      Prefetcher.forEach(List.of(0, 1, 2), 3, item -> threads.add(Thread.currentThread()));
    } finally {
      release.complete(true);
      busy.forEach(Transfer::settle);
    }
    assertThat(threads).hasSize(3).containsOnly(Thread.currentThread());
  }

  @Test
  void stoppingATransferStopsTheOneThatItWaitsFor() {
    Retry forever = new Retry(Integer.MAX_VALUE, Duration.ofDays(1), List.of());
    Transfer<Object> inner =
        Transfer.start(
            () ->
                forever.call(
                    any -> true,
                    () -> {
                      throw new IOException("throttled");
                    }));
    Transfer<Object> outer = Transfer.start(inner::await);
    outer.stopRetrying();
    assertThatThrownBy(outer::await).hasMessage("throttled");
  }
}
