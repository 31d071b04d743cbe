package dev.raylake.formats.internal.text.types;

import dev.raylake.columnar.internal.values.LittleEndian;

/**
 * Reads the commonest spellings eight bytes at a time. What this declines goes to {@link
 * NumberText} and {@link DateText}, which give the same result for what it takes.
 */
public final class PlainValues {
  public static final long DECLINED = Long.MIN_VALUE;

  static final long ZEROS = 0x3030303030303030L;
  static final long HIGH_BITS = 0x8080808080808080L;

  /** Added to a byte, sets its high bit if it is above 9. */
  static final long ABOVE_NINE = 0x7676767676767676L;

  /** The bytes of "0000-00-". */
  private static final long DATE_PATTERN = 0x2D30302D30303030L;

  private static final long DATE_DASHES = 0xFF0000FF00000000L;

  /** The value of the last digit, by scale. */
  private static final double[] UNITS = {1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7};

  private PlainValues() {}

  /**
   * Takes up to eight characters that are digits, perhaps with a point that cannot be a thousands
   * separator. Returns them for {@link #digits} and {@link #scale}.
   */
  static long number(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length < 1
        || length > Long.BYTES
        || to < Long.BYTES
        || (bytes[from] == '0' && length > 1 && bytes[from + 1] != '.')) {
      return DECLINED;
    }
    long word =
        (LittleEndian.getLong(bytes, to - Long.BYTES) ^ ZEROS) & (-1L << (Long.SIZE - 8 * length));
    long others = ((word + ABOVE_NINE) | word) & HIGH_BITS;
    int scale = 0;
    if (others != 0) {
      int bit = Long.numberOfTrailingZeros(others) - 7;
      scale = 7 - bit / 8;
      if ((others & (others - 1)) != 0
          || bytes[to - scale - 1] != '.'
          || scale == 0
          || scale == 3) {
        return DECLINED;
      }
      word = (word & (-1L << (bit + 8))) | ((word & ((1L << bit) - 1)) << 8);
    }
    return join(word) << 3 | scale;
  }

  /** Returns the number whose digits are the bytes of a word, the lowest byte first. */
  static long join(long word) {
    long pairs = ((word * (10 << 8 | 1)) >>> 8) & 0x00FF00FF00FF00FFL;
    long fours = ((pairs * (100 << 16 | 1)) >>> 16) & 0x0000FFFF0000FFFFL;
    return (fours * (10_000L << 32 | 1)) >>> 32;
  }

  /** Multiplying is quicker than dividing, and sums need not be exact. */
  static double roughly(long digits, int scale) {
    return digits * UNITS[scale];
  }

  static long digits(long number) {
    return number >>> 3;
  }

  static int scale(long number) {
    return (int) number & 7;
  }

  /** Takes YYYY-MM-DD, and returns the days since 1970. */
  public static long day(byte[] bytes, int from, int to) {
    if (to - from != 10) {
      return DECLINED;
    }
    long word = LittleEndian.getLong(bytes, from) ^ DATE_PATTERN;
    int tens = bytes[from + 8] - '0';
    int ones = bytes[from + 9] - '0';
    if ((((word + ABOVE_NINE) | word) & HIGH_BITS) != 0
        || (word & DATE_DASHES) != 0
        || (tens | ones | (9 - ones)) < 0) {
      return DECLINED;
    }
    long pairs = word * 10 + (word >>> 8);
    int year = (int) (pairs & 0xFF) * 100 + (int) ((pairs >>> 16) & 0xFF);
    int month = (int) ((pairs >>> 40) & 0xFF);
    int day = tens * 10 + ones;
    return DateText.exists(year, month, day) ? DateText.epochDay(year, month, day) : DECLINED;
  }
}
