package dev.raylake.storage.internal.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartBufferTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 200_000, 1 << 20})
  void whatTheBudgetHasNoRoomForWaitsOnDisk(int room) throws IOException {
    byte[] bytes = new byte[500_000];
    new Random(1).nextBytes(bytes);
    TransferMemory budget = new TransferMemory(room, room);
    try (PartBuffer part = new PartBuffer(budget.new Account())) {
      for (int at = 0; at < bytes.length; at += 50_000) {
        int inMemory = part.writeToMemory(bytes, at, 50_000);
        if (inMemory < 50_000) {
          part.writeToDisk(bytes, at + inMemory, 50_000 - inMemory);
        }
      }
      assertThat(budget.used()).isLessThanOrEqualTo(Math.max(room, 64 << 10));
      InputStream in = part.stream();
      assertThat(in.readAllBytes()).isEqualTo(bytes);
      in.reset();
      assertThat(in.readAllBytes()).isEqualTo(bytes);
    }
    assertThat(budget.used()).isZero();
  }
}
