package dev.raylake.columnar.internal.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BytesValuesTest {
  @Test
  void joiningDoesNotRepeatALongEntry() {
    DataType text = DataType.of(Kind.STRING);
    Bytes value = Bytes.of("x".repeat(1 << 20));
    int[] codes = new int[5000];
    codes[1] = -1;
    codes[2] = 1;
    Values coded = RandomRows.toValues(text, List.of(value, Bytes.of("y"))).take(codes);
    Values plain = RandomRows.toValues(text, Arrays.asList(Bytes.of("a"), null));
    BytesValues joined = (BytesValues) Values.concat(List.of(plain, coded, plain));
    assertThat(joined.data().length).isLessThan(2 << 20);
    assertThat(
            IntStream.of(0, 1, 2, 3, 4, 5001, 5002, 5003)
                .mapToObj(row -> RandomRows.get(joined, text, row)))
        .containsExactly(
            Bytes.of("a"), null, value, null, Bytes.of("y"), value, Bytes.of("a"), null);
  }
}
