package dev.raylake.parquet.internal.encode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.columnar.internal.values.ByteBuilder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HybridEncoderTest {
  private static String encode(int width, IntStream values) {
    int[] all = values.toArray();
    ByteBuilder out = new ByteBuilder();
    HybridEncoder.encode(all, all.length, width, out);
    return HexFormat.of().formatHex(out.toArray());
  }

  @Test
  void packsMixedValuesAndPadsThemWithZeros() {
    assertThat(encode(3, IntStream.range(0, 8))).isEqualTo("0388c6fa");
    assertThat(encode(16, IntStream.of(0x1234))).isEqualTo("033412" + "00".repeat(14));
  }

  @Test
  void storesALongRunOnce() {
    assertThat(encode(3, IntStream.range(0, 108).map(i -> i < 8 ? i : 5)))
        .isEqualTo("0388c6fa" + "c801" + "05");
  }

  @Test
  void packsEveryWidthAsOneBitAtATimeWould() {
    Random random = new Random(1);
    for (int width = 1; width <= 31; width++) {
      int bits = width;
      int[] values = random.ints(67).map(value -> value >>> (32 - bits)).toArray();
      BitSet expected = new BitSet();
      for (int bit = 0; bit < values.length * width; bit++) {
        expected.set(bit, (values[bit / width] >>> (bit % width) & 1) == 1);
      }
      ByteBuilder out = new ByteBuilder();
      HybridEncoder.packBits(values, 0, values.length, width, out);
      assertThat(out.toArray()).isEqualTo(Arrays.copyOf(expected.toByteArray(), 9 * width));
    }
  }
}
