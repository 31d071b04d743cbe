package dev.raylake.tables.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.PendingFile;
import dev.raylake.storage.internal.Retry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PublisherTest {
  private final List<String> published = new ArrayList<>();
  private final Publisher publisher = new Publisher(file -> published.add(file.location().name()));

  /** A file whose upload ends when the test says so. */
  private static final class SlowFile extends PendingFile {
    final CompletableFuture<Boolean> succeeds = new CompletableFuture<>();
    final CompletableFuture<Boolean> started = new CompletableFuture<>();
    volatile boolean retries;
    boolean closed;

    @Override
    public void publish() throws IOException {
      started.complete(true);
      new Retry(Integer.MAX_VALUE, Duration.ofDays(1), List.of())
          .call(
              failure -> retries,
              () -> {
                if (!succeeds.join()) {
                  throw new IOException("the disk is full");
                }
                return true;
              });
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {}

    @Override
    public void close() {
      closed = true;
    }
  }

  private SlowFile publish(String name) {
    SlowFile out = new SlowFile();
    publisher.publish(
        out,
        new WrittenFile(
            Location.parse("/table/" + name),
            1,
            1,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of()));
    out.started.join();
    return out;
  }

  @Test
  void filesUploadTogetherAndAreReportedInOrderOnceTheyAreDone() {
    SlowFile first = publish("a");
    SlowFile second = publish("b");
    second.succeeds.complete(true);
    publisher.collectFinished();
    assertThat(published).isEmpty();

    first.succeeds.complete(true);
    publisher.awaitAll();
    assertThat(published).containsExactly("a", "b");
    assertThat(List.of(first, second)).allMatch(file -> file.closed);
  }

  @Test
  void aFailureHasItsCauseAndClosingAccountsForEveryOtherFile() {
    List<SlowFile> files = List.of(publish("a"), publish("b"), publish("c"));
    files.get(0).succeeds.complete(false);
    files.get(1).retries = true;
    files.get(1).succeeds.complete(false);
    files.get(2).succeeds.complete(true);
    assertThatThrownBy(publisher::awaitAll)
        .hasMessage("Cannot write /table/a: the disk is full.")
        .hasCauseInstanceOf(IOException.class);

    Thread.currentThread().interrupt();
    publisher.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(published).containsExactly("c");
    assertThat(files).allMatch(file -> file.closed);
  }
}
