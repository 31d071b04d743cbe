package dev.raylake.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TerminalProgressTest {
  @Test
  void showsTheRateAndTheTimeLeftAndThenClearsItsLine() {
    ByteArrayOutputStream terminal = new ByteArrayOutputStream();
    AtomicLong nanos = new AtomicLong();
    TerminalProgress progress =
        new TerminalProgress(new PrintStream(terminal, true, UTF_8), nanos::get);
    progress.onProgress(0, 4, 0);
    progress.onRows(10, 0.001);
    assertThat(terminal.size()).as("a quick write shows nothing").isZero();
    nanos.set(Duration.ofSeconds(25).toNanos());
    progress.onRows(50_000, 0.25);
    assertThat(terminal.toString(UTF_8))
        .endsWith("Writing [#####               ] 50,000 rows, 2,000 rows/s, 1:15 left");
    progress.onProgress(4, 4, 200_000);
    assertThat(terminal.toString(UTF_8)).endsWith(TerminalProgress.CLEAR_LINE);
  }
}
