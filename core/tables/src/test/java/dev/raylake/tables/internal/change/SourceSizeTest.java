package dev.raylake.tables.internal.change;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SourceSizeTest {
  @Test
  void onlyASparseSourceMayFillAllTheRoomOfALargeHeap() {
    SourceSize size = new SourceSize(100 << 20, 200 << 20, 2);
    assertThat(size.fitsInATask(true)).isTrue();
    assertThat(size.fitsInATask(false)).isFalse();
    assertThat(size.buckets()).isEqualTo(4);
    assertThat(new SourceSize(100 << 20, 40 << 20, 2).fitsInATask(true)).isFalse();
  }
}
