package dev.raylake.columnar.internal.values;

import java.util.Arrays;

/** A {@link ValueIndex} of longs, as an open-addressing hash table. */
final class LongIndex implements ValueIndex {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private long[] entries = new long[16];

  /**
   * Each slot holds an entry's number plus one, or 0 if it is free. At most a quarter of the slots
   * are in use.
   */
  private int[] slots = new int[64];

  private int size;

  private final DictionaryNumbers translation = new DictionaryNumbers();

  @Override
  public void number(Values values, int[] numbers, int at) {
    LongValues rows = (LongValues) values;
    int[] codes = rows.codes();
    long[] dictionary = rows.entries();
    if (codes != null
        && translation.number(
            dictionary, dictionary.length, codes, row -> numberOf(rows.get(row)), numbers, at)) {
      return;
    }
    long[] longs = rows.longs();
    for (int row = 0; (row = numberKnown(longs, row, numbers, at)) < longs.length; row++) {
      numbers[at + row] = add(longs[row]);
    }
  }

  private int numberOf(long value) {
    int number = find(value, slots, entries);
    return number < 0 ? add(value) : number;
  }

  private int add(long value) {
    if (size == entries.length) {
      grow();
    }
    entries[size] = value;
    place(size);
    return size++;
  }

  /** Returns the number of a value, or -1. */
  private static int find(long value, int[] table, long[] known) {
    int mask = table.length - 1;
    int slot = (int) ((value * GOLDEN) >>> Long.numberOfLeadingZeros(mask));
    int number;
    while ((number = table[slot & mask] - 1) >= 0 && known[number] != value) {
      slot++;
    }
    return number;
  }

  /**
   * Numbers rows up to the first new value, and returns that row. Since this loop never changes the
   * table, the compiler can keep it in registers.
   */
  private int numberKnown(long[] longs, int from, int[] numbers, int at) {
    int[] table = slots;
    long[] known = entries;
    for (int row = from; row < longs.length; row++) {
      int number = find(longs[row], table, known);
      if (number < 0) {
        return row;
      }
      numbers[at + row] = number;
    }
    return longs.length;
  }

  private void place(int number) {
    int mask = slots.length - 1;
    int slot = (int) ((entries[number] * GOLDEN) >>> Long.numberOfLeadingZeros(mask));
    while (slots[slot & mask] != 0) {
      slot++;
    }
    slots[slot & mask] = number + 1;
  }

  private void grow() {
    entries = Arrays.copyOf(entries, size * 4);
    slots = new int[size * 16];
    for (int number = 0; number < size; number++) {
      place(number);
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long byteSize() {
    return 8L * size;
  }

  @Override
  public long memoryBytes() {
    return 8L * entries.length + 4L * slots.length + translation.memoryBytes();
  }

  @Override
  public Values entries(int count) {
    return new LongValues(Arrays.copyOf(entries, count), null);
  }
}
