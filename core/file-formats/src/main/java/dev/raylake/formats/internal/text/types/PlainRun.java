package dev.raylake.formats.internal.text.types;

import dev.raylake.columnar.internal.values.LittleEndian;
import java.time.LocalDate;

/**
 * Reads what {@link PlainValues} takes down a column of a grid, and stops at any other cell. The
 * fields describe the last run that was read. Not thread-safe.
 */
public final class PlainRun {
  public static final int MAX_SCALE = 7;

  private static final int MONTH_BITS = 10;

  /** By row of the grid: what {@link PlainValues#number} or {@link PlainValues#day} gives. */
  final long[] values;

  boolean ofDays;

  /** A bit for each scale that a number has. */
  int scales;

  int wholeDigits;
  double sum;

  private final CellGrid grid;

  /** The months seen lately, by a hash of their text: "YYYY-MM-", the first day and the length. */
  private final long[] months = new long[1 << MONTH_BITS];

  private final int[] firstDays = new int[months.length];
  private final byte[] monthLengths = new byte[months.length];

  public PlainRun(CellGrid grid) {
    this.grid = grid;
    this.values = new long[grid.firsts().length];
  }

  public CellGrid grid() {
    return grid;
  }

  /** Reads numbers of up to a scale, and returns the first row that it left. */
  public int numbers(int cell, int from, int to, int maxScale) {
    ofDays = false;
    scales = 0;
    wholeDigits = 0;
    sum = 0;
    int row = from;
    while (row < to) {
      int start = grid.start(row, cell);
      int end = grid.end(row, cell);
      long number = PlainValues.number(grid.text(), start, end);
      int scale = PlainValues.scale(number);
      if (number == PlainValues.DECLINED || scale > maxScale) {
        break;
      }
      values[row] = number;
      add(PlainValues.digits(number), end - start, scale);
      row = numbersOfScale(cell, row + 1, to, scale);
    }
    return row;
  }

  /** Most columns have their point in one place, which spares looking for it. */
  private int numbersOfScale(int cell, int from, int to, int scale) {
    byte[] text = grid.text();
    int[] bounds = grid.bounds();
    int[] firsts = grid.firsts();
    long point = scale == 0 ? 0 : 1L << (8 * (7 - scale));
    long pattern = PlainValues.ZEROS ^ (('0' ^ '.') * point);
    long limits = PlainValues.ABOVE_NINE + 9 * point;
    long wholePart = scale == 0 ? 0 : point - 1;
    int shortest = scale == 0 ? 1 : scale + 2;
    long total = 0;
    int lengths = 0;
    int row = from;
    for (; row < to; row++) {
      int first = firsts[row] + cell;
      int end = bounds[first + 1];
      int length = end - bounds[first] - 1;
      // The shifts drop what stands before the cell.
      long word = (LittleEndian.getLong(text, end - Long.BYTES) ^ pattern) >>> (-8 * length);
      int leadingZero = (((int) word & 0xFF) - 1) & (shortest - length);
      word <<= -8 * length;
      if (((length - shortest) | (Long.BYTES - length) | leadingZero) < 0
          || (((word + limits) | word) & PlainValues.HIGH_BITS) != 0) {
        break;
      }
      long digits = PlainValues.join(word + (word & wholePart) * 0xFF);
      values[row] = digits << 3 | scale;
      total += digits;
      lengths |= 1 << length;
    }
    add(total, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(lengths), scale);
    return row;
  }

  private void add(long digits, int longest, int scale) {
    scales |= 1 << scale;
    wholeDigits = Math.max(wholeDigits, scale == 0 ? longest : longest - scale - 1);
    sum += PlainValues.roughly(digits, scale);
  }

  /** Reads dates, and returns the first row that it left. */
  public int days(int cell, int from, int to) {
    ofDays = true;
    int row = daysOfKnownMonths(cell, from, to);
    for (; row < to; row = daysOfKnownMonths(cell, row + 1, to)) {
      int start = grid.start(row, cell);
      long day = PlainValues.day(grid.text(), start, grid.end(row, cell));
      if (day == PlainValues.DECLINED) {
        break;
      }
      values[row] = day;
      long month = LittleEndian.getLong(grid.text(), start);
      int slot = slotOf(month);
      LocalDate date = LocalDate.ofEpochDay(day);
      months[slot] = month;
      firstDays[slot] = (int) day - date.getDayOfMonth() + 1;
      monthLengths[slot] = (byte) date.lengthOfMonth();
    }
    return row;
  }

  private int daysOfKnownMonths(int cell, int from, int to) {
    byte[] text = grid.text();
    int[] bounds = grid.bounds();
    int[] firsts = grid.firsts();
    for (int row = from; row < to; row++) {
      int first = firsts[row] + cell;
      int start = bounds[first] + 1;
      long month = LittleEndian.getLong(text, start);
      int slot = slotOf(month);
      int ones = text[start + 9] - '0';
      int day = (text[start + 8] - '0') * 10 + ones - 1;
      if (bounds[first + 1] - start != 10
          || months[slot] != month
          || (ones | (9 - ones) | day | (monthLengths[slot] - 1 - day)) < 0) {
        return row;
      }
      values[row] = (long) firstDays[slot] + day;
    }
    return to;
  }

  /**
   * Multiplies the last two digits of the year by 120 and 12, and those of the month by 10 and 1.
   * Their sum is in the highest bits, so nearby months seldom share a slot.
   */
  private static int slotOf(long month) {
    long digits = month & 0x000F0F000F0F0000L;
    return (int)
        ((digits * (120L << 38 | 12L << 30 | 10L << 14 | 1L << 6)) >>> (Long.SIZE - MONTH_BITS));
  }
}
