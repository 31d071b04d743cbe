package dev.raylake.files.internal.model;

import java.util.Arrays;

/** An open-addressing table of longs. */
final class LongIndex implements ValueIndex {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private long[] entries = new long[16];

  /** An entry's number plus one, or 0 if free. At most a quarter is in use. */
  private int[] slots = new int[64];

  private int size;

  @Override
  public void number(Values values, int[] numbers, int at) {
    long[] longs = ((LongValues) values).longs();
    int row = 0;
    while ((row = numberKnown(longs, row, numbers, at)) < longs.length) {
      if (size == entries.length) {
        grow();
      }
      entries[size] = longs[row++];
      numbers[at + row - 1] = size;
      place(size++);
    }
  }

  /** Stops at the first new value. Changing nothing lets this loop keep the table in registers. */
  private int numberKnown(long[] longs, int from, int[] numbers, int at) {
    int[] table = slots;
    long[] known = entries;
    int mask = table.length - 1;
    int shift = Long.numberOfLeadingZeros(mask);
    for (int row = from; row < longs.length; row++) {
      long value = longs[row];
      int slot = (int) ((value * GOLDEN) >>> shift);
      int number;
      while ((number = table[slot & mask] - 1) >= 0 && known[number] != value) {
        slot++;
      }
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
  public Values entries(int count) {
    return new LongValues(Arrays.copyOf(entries, count), null);
  }
}
