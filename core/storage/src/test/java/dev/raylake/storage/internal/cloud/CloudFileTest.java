package dev.raylake.storage.internal.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.raylake.storage.internal.ByteRange;
import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Retry;
import dev.raylake.storage.internal.Transfer;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CloudFileTest {
  private static final int MB = 1 << 20;
  private static final byte[] CONTENT = new byte[12 * MB];

  static {
    new Random(1).nextBytes(CONTENT);
  }

  private final List<ByteRange> requests = new CopyOnWriteArrayList<>();

  private CloudFile open(TransferMemory budget) {
    return open(
        budget,
        (position, length) -> {
          requests.add(new ByteRange(position, position + length));
          return Arrays.copyOfRange(CONTENT, (int) position, (int) position + length);
        });
  }

  private static CloudFile open(TransferMemory budget, CloudFile.Source source) {
    return new CloudFile(Location.parse("s3://lake/file"), CONTENT.length, source, budget);
  }

  private static TransferMemory budget(long bytes) {
    return new TransferMemory(bytes, bytes);
  }

  private static List<ByteRange> ranges(int count, long length, long step) {
    return IntStream.range(0, count)
        .mapToObj(i -> new ByteRange(i * step, i * step + length))
        .toList();
  }

  private static void assertReads(InputFile file, long start, long length) throws IOException {
    assertThat(
            Arrays.mismatch(
                file.read(start, (int) length),
                0,
                (int) length,
                CONTENT,
                (int) start,
                (int) (start + length)))
        .isEqualTo(-1);
  }

  private long fetchedBytes() {
    return requests.stream().mapToLong(ByteRange::length).sum();
  }

  @ParameterizedTest
  @CsvSource({
    "400, 10000, 10000, 1",
    "200, 10000, 20000, 1",
    "3, 10000, 4000000, 3",
    "1, 12000000, 0, 3"
  })
  void neighbouringRangesShareARequest(int count, int length, int step, int expected)
      throws IOException {
    try (CloudFile file = open(budget(64 * MB))) {
      file.expect(ranges(count, length, step));
      for (ByteRange range : ranges(count, length, step)) {
        assertReads(file, range.start(), range.length());
      }
    }
    assertThat(requests).hasSize(expected);
  }

  @ParameterizedTest
  @CsvSource({"3, 4000000, 100000", "400, 30000, 30000"})
  void rangesThatDoNotFitPassThroughTheBudgetOnce(int count, int length, int window)
      throws IOException {
    TransferMemory budget = budget(4 * MB);
    try (CloudFile file = open(budget)) {
      assertThat(file.expectIfRoom(ranges(count, length, length))).isFalse();
      file.expect(ranges(count, length, length));
      for (int done = 0; done < length; done += window) {
        for (ByteRange range : ranges(count, length, length)) {
          assertReads(file, range.start() + done, window);
          assertThat(budget.used()).isLessThanOrEqualTo(4 * MB);
        }
      }
    }
    assertThat(fetchedBytes()).isEqualTo((long) count * length);
    assertThat(requests).hasSizeLessThan(40);
  }

  @Test
  void aStreamIsFetchedAheadAndOnce() throws IOException {
    TransferMemory budget = budget(64 * MB);
    try (CloudFile file = open(budget)) {
      for (ByteRange range : ranges(48, MB / 4, MB / 4)) {
        assertReads(file, range.start(), range.length());
      }
    }
    assertThat(fetchedBytes()).isEqualTo(CONTENT.length);
    assertThat(requests).hasSizeLessThan(14);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2 * MB, 64 * MB})
  void noAnnouncementChangesWhatIsRead(int room) throws IOException {
    Random random = new Random(room);
    Supplier<ByteRange> anyRange =
        () -> {
          long start = random.nextInt(CONTENT.length + MB) - MB / 2L;
          return new ByteRange(start, start + random.nextInt(1 << random.nextInt(23)) - 1);
        };
    TransferMemory budget = budget(room);
    try (CloudFile file = open(budget).holding(MB, Arrays.copyOfRange(CONTENT, MB, 2 * MB))) {
      for (int step = 0; step < 400; step++) {
        int start = random.nextInt(CONTENT.length - MB);
        switch (random.nextInt(6)) {
          case 0 -> file.expect(Stream.generate(anyRange).limit(6).toList());
          case 1 -> file.expectIfRoom(Stream.generate(anyRange).limit(6).toList());
          case 2 -> file.forget(new ByteRange(start / 2, start));
          default -> assertReads(file, start, random.nextInt(MB));
        }
      }
    }
    assertThat(budget.used()).isZero();
  }

  @Test
  void aFailureIsThrownByTheReadThatNeedsItsBytesAndClosingEndsRetries() {
    IOException failure = new IOException("refused");
    Retry forever = new Retry(Integer.MAX_VALUE, Duration.ofDays(1), List.of());
    try (CloudFile file =
        open(
            budget(64 * MB),
            (position, length) ->
                forever.call(
                    any -> position > 0,
                    () -> {
                      throw failure;
                    }))) {
      file.expect(ranges(2, 10, MB));
      assertThatThrownBy(() -> file.read(0, 10)).isSameAs(failure);
    }
    assertThat(Transfer.running()).isZero();
  }
}
