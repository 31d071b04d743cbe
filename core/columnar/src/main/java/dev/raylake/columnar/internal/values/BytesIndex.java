package dev.raylake.columnar.internal.values;

import java.util.Arrays;

/** A {@link ValueIndex} of byte strings, as an open-addressing hash table. */
public final class BytesIndex implements ValueIndex {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private final ByteBuilder data = new ByteBuilder();
  private final IntBuilder offsets = new IntBuilder();
  private final IntBuilder hashes = new IntBuilder();

  /**
   * Each slot holds an entry's number plus one, or 0 if it is free. At most half of the slots are
   * in use.
   */
  private int[] slots = new int[64];

  private int longestEntry;

  private final DictionaryNumbers translation = new DictionaryNumbers();

  public BytesIndex() {
    offsets.add(0);
  }

  @Override
  public void number(Values values, int[] numbers, int at) {
    BytesValues bytes = (BytesValues) values;
    int[] codes = bytes.codes();
    if (codes == null
        || !translation.number(
            bytes.offsets(),
            bytes.entryCount(),
            codes,
            row -> numberOf(bytes.data(), bytes.start(row), bytes.end(row)),
            numbers,
            at)) {
      for (int row = 0; row < bytes.size(); row++) {
        numbers[at + row] = numberOf(bytes.data(), bytes.start(row), bytes.end(row));
      }
    }
  }

  /** Adds a row's value, and returns whether it is new. */
  public boolean add(BytesValues values, int row) {
    int before = size();
    return numberOf(values.data(), values.start(row), values.end(row)) == before;
  }

  public boolean contains(BytesValues values, int row) {
    int start = values.start(row);
    int end = values.end(row);
    return slots[slotOf(values.data(), start, end, hash(values.data(), start, end))] != 0;
  }

  /** Returns the slot that has the value, or the free one where it belongs. */
  private int slotOf(byte[] bytes, int start, int end, int hash) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    for (int number; (number = slots[slot] - 1) >= 0; slot = (slot + 1) & mask) {
      if (hashes.array()[number] == hash && holds(number, bytes, start, end)) {
        break;
      }
    }
    return slot;
  }

  private int numberOf(byte[] bytes, int start, int end) {
    int hash = hash(bytes, start, end);
    int slot = slotOf(bytes, start, end, hash);
    if (slots[slot] != 0) {
      return slots[slot] - 1;
    }
    data.write(bytes, start, end - start);
    offsets.add(data.size());
    hashes.add(hash);
    longestEntry = Math.max(longestEntry, end - start);
    slots[slot] = size();
    if (size() * 2 > slots.length) {
      grow();
    }
    return size() - 1;
  }

  public static int hash(byte[] bytes, int start, int end) {
    long hash = (long) end - start;
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ LittleEndian.getLong(bytes, at)) * GOLDEN, 29);
    }
    hash ^= Long.rotateLeft(lastWord(bytes, at, end - at), 8);
    return (int) (((hash ^ (hash >>> 32)) * GOLDEN) >>> 32);
  }

  /** Returns fewer than eight bytes as a number. */
  private static long lastWord(byte[] bytes, int at, int length) {
    if (at + Long.BYTES <= bytes.length) {
      return LittleEndian.getLong(bytes, at) & ((1L << (8 * length)) - 1);
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[at + i] & 0xFFL) << (8 * i);
    }
    return word;
  }

  private boolean holds(int number, byte[] bytes, int start, int end) {
    int from = offsets.array()[number];
    int to = offsets.array()[number + 1];
    return end - start < Long.BYTES
        ? to - from == end - start
            && lastWord(data.array(), from, to - from) == lastWord(bytes, start, end - start)
        : Arrays.equals(data.array(), from, to, bytes, start, end);
  }

  private void grow() {
    slots = new int[slots.length * 4];
    int mask = slots.length - 1;
    for (int number = 0; number < size(); number++) {
      int slot = hashes.array()[number] & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = number + 1;
    }
  }

  @Override
  public int size() {
    return hashes.size();
  }

  @Override
  public long byteSize() {
    return data.size() + 4L * size();
  }

  @Override
  public long memoryBytes() {
    return data.array().length
        + 4L * (offsets.array().length + hashes.array().length + slots.length)
        + translation.memoryBytes();
  }

  @Override
  public int longestEntry() {
    return longestEntry;
  }

  @Override
  public Values entries(int count) {
    int[] starts = Arrays.copyOf(offsets.array(), count + 1);
    return new BytesValues(Arrays.copyOf(data.array(), starts[count]), starts, null);
  }
}
