package dev.raylake.columnar.internal.arrow;

import dev.raylake.columnar.internal.values.ByteBuilder;
import dev.raylake.columnar.internal.values.BytesValues;
import dev.raylake.columnar.internal.values.LittleEndian;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.columnar.internal.values.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a batch's Arrow buffers, on the heap. Buffers are laid out here, in memory that
 * serves batch after batch, and go to Arrow in one copy each.
 *
 * <p>The image also tells which columns a user's function has left byte for byte as they were.
 * Those are not read again: their earlier values stand for them, and still have their dictionary.
 * Not thread-safe.
 */
public final class ArrowImage {
  private static final int SHORT = 3 * Long.BYTES;

  /** Where a buffer lies in {@code bytes}. */
  private record Span(int start, int length) {}

  private record Loaded(Values values, List<Span> spans) {}

  private final ByteBuilder bytes = new ByteBuilder();
  private final IdentityHashMap<FieldVector, Loaded> loaded = new IdentityHashMap<>();

  /** Forgets the last batch. */
  void clear() {
    bytes.truncate(0);
    loaded.clear();
  }

  /** Fills an empty vector, or returns false if its layout is not one of the usual ones. */
  boolean load(FieldVector vector, Values values) {
    List<Span> spans;
    if (vector instanceof BaseVariableWidthVector) {
      spans = strings((BytesValues) values);
    } else if (vector instanceof BaseFixedWidthVector fixed
        && values instanceof LongValues longs
        && fixed.getTypeWidth() >= Integer.BYTES) {
      LongValues stored =
          vector instanceof Float4Vector
              ? longs.map(bits -> Float.floatToRawIntBits((float) Double.longBitsToDouble(bits)))
              : longs;
      spans = List.of(validity(values), numbers(stored, fixed.getTypeWidth()));
    } else {
      return false;
    }
    List<ArrowBuf> buffers = new ArrayList<>();
    try {
      for (Span span : spans) {
        ArrowBuf buffer = vector.getAllocator().buffer(span.length);
        buffers.add(buffer);
        buffer.setBytes(0, bytes.array(), span.start, span.length);
        buffer.setZero(span.length, buffer.capacity() - span.length);
      }
      // Arrow uses the count of nulls only in place of a missing validity buffer.
      vector.loadFieldBuffers(new ArrowFieldNode(values.size(), 0), buffers);
    } finally {
      buffers.forEach(ArrowBuf::close);
    }
    loaded.put(vector, new Loaded(values, spans));
    return true;
  }

  private Span reserve(long length) {
    return new Span(bytes.grow(Math.toIntExact(length)), (int) length);
  }

  private Span validity(Values values) {
    Span span = reserve((values.size() + 7L) / 8);
    byte[] bits = bytes.array();
    Arrays.fill(bits, span.start, span.start + span.length, (byte) -1);
    bits[span.start + values.size() / 8] = (byte) ((1 << (values.size() % 8)) - 1);
    boolean[] nulls = values.nulls();
    for (int first = 0; nulls != null && first < nulls.length; first += Byte.SIZE) {
      int eight = 0;
      for (int row = Math.min(nulls.length, first + Byte.SIZE) - 1; row >= first; row--) {
        eight = eight << 1 | (nulls[row] ? 1 : 0);
      }
      bits[span.start + first / Byte.SIZE] ^= (byte) eight;
    }
    return span;
  }

  private Span numbers(LongValues values, int width) {
    Span span = reserve((long) width * values.size());
    // The code of a null row names no entry.
    int[] codes = values.nulls() == null ? values.codes() : null;
    long[] entries = codes == null ? values.longs() : values.entries();
    switch (width) {
      case Integer.BYTES -> put32(entries, codes, bytes.array(), span.start);
      case Long.BYTES -> put64(entries, codes, bytes.array(), span.start);
      default -> put128(entries, codes, bytes.array(), span.start);
    }
    return span;
  }

  private static void put32(long[] entries, int @Nullable [] codes, byte[] to, int at) {
    for (int row = 0, rows = codes == null ? entries.length : codes.length; row < rows; row++) {
      LittleEndian.putInt(to, at + 4 * row, (int) entries[codes == null ? row : codes[row]]);
    }
  }

  private static void put64(long[] entries, int @Nullable [] codes, byte[] to, int at) {
    for (int row = 0, rows = codes == null ? entries.length : codes.length; row < rows; row++) {
      LittleEndian.putLong(to, at + 8 * row, entries[codes == null ? row : codes[row]]);
    }
  }

  private static void put128(long[] entries, int @Nullable [] codes, byte[] to, int at) {
    for (int row = 0, rows = codes == null ? entries.length : codes.length; row < rows; row++) {
      long value = entries[codes == null ? row : codes[row]];
      LittleEndian.putLong(to, at + 16 * row, value);
      LittleEndian.putLong(to, at + 16 * row + 8, value >> 63);
    }
  }

  private List<Span> strings(BytesValues values) {
    Span validity = validity(values);
    Span offsets = reserve(4L * (values.size() + 1));
    int start = bytes.size();
    LittleEndian.putInt(bytes.array(), offsets.start, 0);
    int[] codes = values.codes();
    if (codes != null && values.nulls() == null && isFewShortEntries(values)) {
      putShort(values, codes, offsets.start);
    } else {
      putPlain(values.compact(), offsets.start);
    }
    return List.of(validity, offsets, new Span(start, bytes.size() - start));
  }

  private void putPlain(BytesValues values, int offsetsAt) {
    int[] offsets = values.offsets();
    bytes.write(values.data(), offsets[0], (int) values.totalLength());
    byte[] to = bytes.array();
    for (int row = 1; row < offsets.length; row++) {
      LittleEndian.putInt(to, offsetsAt + 4 * row, offsets[row] - offsets[0]);
    }
  }

  private static boolean isFewShortEntries(BytesValues values) {
    int[] offsets = values.offsets();
    return values.entryCount() <= values.size() / 8
        && IntStream.range(0, values.entryCount())
            .allMatch(entry -> offsets[entry + 1] - offsets[entry] <= SHORT);
  }

  /** Stores three whole words for each row, of which the next row overwrites the excess. */
  private void putShort(BytesValues values, int[] codes, int offsetsAt) {
    int[] offsets = values.offsets();
    byte[] from =
        Arrays.copyOfRange(values.data(), offsets[0], offsets[values.entryCount()] + SHORT);
    int start = reserve((long) SHORT * codes.length).start;
    byte[] to = bytes.array();
    int end = start;
    for (int row = 0; row < codes.length; row++) {
      int at = offsets[codes[row]] - offsets[0];
      LittleEndian.putLong(to, end, LittleEndian.getLong(from, at));
      LittleEndian.putLong(to, end + 8, LittleEndian.getLong(from, at + 8));
      LittleEndian.putLong(to, end + 16, LittleEndian.getLong(from, at + 16));
      end += offsets[codes[row] + 1] - offsets[codes[row]];
      LittleEndian.putInt(to, offsetsAt + 4 * (row + 1), end - start);
    }
    bytes.truncate(end);
  }

  /**
   * Returns the values that a vector was filled with, if its first rows still are exactly those.
   *
   * @param field what its root declares it as, which need not be the vector's own field
   */
  Optional<Values> unchanged(FieldVector vector, Field field, int rows) {
    Loaded before = loaded.get(vector);
    if (before == null || before.values.size() != rows || !vector.getField().equals(field)) {
      return Optional.empty();
    }
    // Arrow's own list of buffers is not asked for, since that rewrites some offsets.
    List<ArrowBuf> buffers =
        vector instanceof BaseVariableWidthVector
            ? List.of(vector.getValidityBuffer(), vector.getOffsetBuffer(), vector.getDataBuffer())
            : List.of(vector.getValidityBuffer(), vector.getDataBuffer());
    return IntStream.range(0, buffers.size())
            .allMatch(i -> startsWith(buffers.get(i), before.spans.get(i)))
        ? Optional.of(before.values)
        : Optional.empty();
  }

  private boolean startsWith(ArrowBuf buffer, Span span) {
    return buffer.capacity() >= span.length
        && buffer
                .nioBuffer(0, span.length)
                .mismatch(ByteBuffer.wrap(bytes.array(), span.start, span.length))
            < 0;
  }
}
