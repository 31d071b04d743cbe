package dev.raylake.columnar.internal.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short cuts for rows that refer to a dictionary, against the same rows spelled out. */
class CodesTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void boundsAndNumbersAreThoseOfThePlainValues(long seed) {
    RandomRows rows = new RandomRows(seed);
    Random random = rows.random();
    for (Column column : rows.columns(12, 0)) {
      DataType type = column.type();
      int size = List.of(2, 7, 90).get(random.nextInt(3));
      Values entries =
          Scalars.toValues(type, Stream.generate(() -> rows.scalar(type)).limit(size).toList());
      ValueIndex coded = ValueIndex.of(type);
      ValueIndex plain = ValueIndex.of(type);
      for (int batch = 0; batch < 4; batch++) {
        int[] codes = random.ints(400, 0, size - 1).toArray();
        // Writers number entries as they meet them. The last entry comes late, or not at all.
        if (seed % 2 == 0) {
          Arrays.setAll(codes, row -> row < size - 1 ? row : codes[row]);
        }
        codes[399] = batch % 2 == 1 ? size - 1 : 0;
        Values values = entries.lookUp(codes);
        assertThat(Bounds.of(values, type)).isEqualTo(Bounds.of(values.compact(), type));
        int[] fast = new int[codes.length];
        int[] slow = new int[codes.length];
        coded.number(values, fast, 0);
        plain.number(values.compact(), slow, 0);
        assertThat(fast).isEqualTo(slow);
      }
    }
  }
}
