package dev.raylake.formats.internal.text.types;

import dev.raylake.columnar.internal.values.BytesValues;
import dev.raylake.columnar.internal.values.LittleEndian;
import dev.raylake.columnar.internal.values.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects a column of few and short texts as codes, so that a writer neither hashes nor compares
 * each row. Not thread-safe.
 */
final class RepeatedTexts {
  private static final int MAX_LENGTH = 3 * Long.BYTES;
  private static final int MAX_ENTRIES = 128;
  private static final int SLOT_BITS = 10;
  private static final int NONE = -1;

  /** An entry's key is its bytes, filled with zeros to three words, and then its length. */
  private static final int KEY_WORDS = 4;

  /** At 16 plus a number of bytes, which may be negative, a mask of so many bytes of a word. */
  private static final long[] MASKS =
      IntStream.rangeClosed(-16, MAX_LENGTH)
          .mapToLong(bytes -> bytes <= 0 ? 0 : bytes >= Long.BYTES ? -1 : (1L << (8 * bytes)) - 1)
          .toArray();

  private final int[] codes;
  private final byte[] slots = new byte[1 << SLOT_BITS];
  private final long[] keys = new long[KEY_WORDS * MAX_ENTRIES];
  private final List<byte[]> texts = new ArrayList<>();
  private final byte[] padded = new byte[MAX_LENGTH];

  /** Batches share this until there is a new text. */
  private @Nullable BytesValues entries;

  RepeatedTexts(int capacity) {
    this.codes = new int[capacity];
    Arrays.fill(slots, (byte) NONE);
  }

  void setNull(int row) {
    codes[row] = NONE;
  }

  /** Returns false, having set nothing, if the text is too long or one too many. */
  boolean set(int row, byte[] bytes, int from, int to) {
    int length = to - from;
    if (length > MAX_LENGTH) {
      return false;
    }
    Arrays.fill(padded, (byte) 0);
    System.arraycopy(bytes, from, padded, 0, length);
    long first = LittleEndian.getLong(padded, 0);
    long second = LittleEndian.getLong(padded, Long.BYTES);
    long third = LittleEndian.getLong(padded, 2 * Long.BYTES);
    int slot = slotOf(first, second, third, length);
    if (slots[slot] == NONE) {
      if (texts.size() == MAX_ENTRIES) {
        return false;
      }
      System.arraycopy(
          new long[] {first, second, third, length}, 0, keys, KEY_WORDS * texts.size(), KEY_WORDS);
      slots[slot] = (byte) texts.size();
      texts.add(Arrays.copyOf(padded, length));
      entries = null;
    }
    codes[row] = slots[slot];
    return true;
  }

  /** Sets cells as long as they are known and not empty, and returns the first row that it left. */
  int setKnown(int shift, CellGrid grid, int cell, int from, int to) {
    byte[] text = grid.text();
    int[] bounds = grid.bounds();
    int[] firsts = grid.firsts();
    for (int row = from; row < to; row++) {
      int start = bounds[firsts[row] + cell] + 1;
      int length = bounds[firsts[row] + cell + 1] - start;
      if (length == 0 || length > MAX_LENGTH) {
        return row;
      }
      int code =
          slots[
              slotOf(
                  LittleEndian.getLong(text, start) & MASKS[16 + length],
                  LittleEndian.getLong(text, start + Long.BYTES) & MASKS[8 + length],
                  LittleEndian.getLong(text, start + 2 * Long.BYTES) & MASKS[length],
                  length)];
      if (code == NONE) {
        return row;
      }
      codes[shift + row] = code;
    }
    return to;
  }

  /** Returns the slot that has a key, or the free one where it belongs. */
  private int slotOf(long first, long second, long third, int length) {
    int slot =
        (int)
            (((first + Long.rotateLeft(second, 21) + Long.rotateLeft(third, 42))
                    * 0x9E3779B97F4A7C15L)
                >>> (Long.SIZE - SLOT_BITS));
    int key = KEY_WORDS * slots[slot];
    while (key >= 0
        && ((keys[key + 3] ^ length)
                | (keys[key] ^ first)
                | (keys[key + 1] ^ second)
                | (keys[key + 2] ^ third))
            != 0) {
      slot = (slot + 1) & (slots.length - 1);
      key = KEY_WORDS * slots[slot];
    }
    return slot;
  }

  /** Returns a row's text, which is empty for a null. */
  byte[] get(int row) {
    return codes[row] == NONE ? new byte[0] : texts.get(codes[row]);
  }

  Values take(int rows) {
    if (entries == null) {
      entries = BytesValues.build(texts.size(), null, texts::get);
    }
    return entries.take(Arrays.copyOf(codes, rows));
  }
}
