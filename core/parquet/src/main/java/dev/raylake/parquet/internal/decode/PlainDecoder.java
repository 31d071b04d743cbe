package dev.raylake.parquet.internal.decode;

import dev.raylake.columnar.internal.values.BytesValues;
import dev.raylake.columnar.internal.values.LittleEndian;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.columnar.internal.values.ShortCopy;
import dev.raylake.columnar.internal.values.Values;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Reads PLAIN values of any physical type but boolean. */
final class PlainDecoder {
  private final SchemaElement element;
  private final byte[] bytes;
  private final int end;
  private int position;

  PlainDecoder(SchemaElement element, byte[] bytes, int start, int end) {
    this.element = element;
    this.bytes = bytes;
    this.position = start;
    this.end = end;
  }

  /** Returns the size of one value, or 0 if it varies. */
  static int width(SchemaElement element) {
    return switch (element.type) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> element.type_length;
      case BYTE_ARRAY -> 0;
    };
  }

  Values read(int count) {
    if (element.type == Type.BYTE_ARRAY) {
      return readVariable(count);
    }
    int width = width(element);
    int start = position;
    requireLeft((long) count * width);
    position += count * width;
    return switch (element.type) {
      case INT32 -> readInts(start, count);
      case FLOAT ->
          readInts(start, count)
              .map(bits -> Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits)));
      case INT64, DOUBLE -> {
        long[] longs = new long[count];
        ByteBuffer.wrap(bytes, start, count * width)
            .order(ByteOrder.LITTLE_ENDIAN)
            .asLongBuffer()
            .get(longs);
        yield new LongValues(longs, null);
      }
      default -> {
        int[] offsets = new int[count + 1];
        for (int i = 0; i <= count; i++) {
          offsets[i] = i * width;
        }
        yield new BytesValues(Arrays.copyOfRange(bytes, start, position), offsets, null);
      }
    };
  }

  boolean isAtEnd() {
    return position == end;
  }

  private LongValues readInts(int start, int count) {
    long[] longs = new long[count];
    for (int i = 0; i < count; i++) {
      longs[i] = LittleEndian.getInt(bytes, start + 4 * i);
    }
    return new LongValues(longs, null);
  }

  private Values readVariable(int count) {
    requireLeft(4L * count);
    int[] offsets = new int[count + 1];
    int start = position;
    int at = start;
    for (int i = 0; i < count; i++) {
      int length = LittleEndian.getInt(bytes, at);
      if (length < 0 || length > end - at - 4) {
        throw endsEarly();
      }
      at += 4 + length;
      offsets[i + 1] = at - start - 4 * (i + 1);
    }
    position = at;
    byte[] data = new byte[offsets[count]];
    for (int i = 0; i < count; i++) {
      ShortCopy.overrunning(
          bytes, start + offsets[i] + 4 * (i + 1), data, offsets[i], offsets[i + 1] - offsets[i]);
    }
    return new BytesValues(data, offsets, null);
  }

  private void requireLeft(long length) {
    if (length > end - position) {
      throw endsEarly();
    }
  }

  private static MalformedParquetException endsEarly() {
    return new MalformedParquetException("a page ends before its last value");
  }
}
