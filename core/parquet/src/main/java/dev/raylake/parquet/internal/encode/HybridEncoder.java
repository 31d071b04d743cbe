package dev.raylake.parquet.internal.encode;

import dev.raylake.columnar.internal.values.ByteBuilder;
import dev.raylake.columnar.internal.values.LittleEndian;
import java.util.Arrays;

/** Writes Parquet's RLE/bit-packing hybrid encoding, which levels and dictionary codes use. */
final class HybridEncoder {
  private static final int GROUP = 8;

  private HybridEncoder() {}

  static int bitWidth(int maxValue) {
    return 32 - Integer.numberOfLeadingZeros(maxValue);
  }

  static void encode(int[] values, int count, int width, ByteBuilder out) {
    // Ending a bit-packed run for a repeated one costs two more headers, which a shorter run does
    // not earn back.
    int minRun = Math.max(GROUP, 48 / width);
    int packedFrom = 0;
    int at = 0;
    while ((at = nextCandidate(values, at, count, minRun)) + minRun <= count) {
      int value = values[at];
      int end = at + 1;
      while (end < count && values[end] == value) {
        end++;
      }
      if (end - at < minRun) {
        at += GROUP;
      } else {
        pack(values, packedFrom, at, width, out);
        repeat(value, end - at, width, out);
        packedFrom = end;
        at = end;
      }
    }
    pack(values, packedFrom, count, width, out);
  }

  /**
   * Skips the groups at which no run starts. It rules most out with one test of several values,
   * since a branch for each value would be unpredictable.
   */
  private static int nextCandidate(int[] values, int from, int count, int minRun) {
    int at = from;
    for (; at <= count - minRun; at += GROUP) {
      int value = values[at];
      if (((value ^ values[at + 2])
              | (value ^ values[at + minRun / 2])
              | (value ^ values[at + minRun - 3])
              | (value ^ values[at + minRun - 1]))
          == 0) {
        break;
      }
    }
    return at;
  }

  static void repeat(int value, int count, int width, ByteBuilder out) {
    writeUnsigned((long) count << 1, out);
    for (int shift = 0; shift < width; shift += 8) {
      out.write(value >>> shift);
    }
  }

  private static void pack(int[] values, int from, int to, int width, ByteBuilder out) {
    if (from < to) {
      int groups = (to - from + GROUP - 1) / GROUP;
      writeUnsigned((long) groups << 1 | 1, out);
      packBits(values, from, to, width, out);
    }
  }

  /** Writes bit-packed values with no header, padded with zeros to a multiple of eight. */
  static void packBits(int[] values, int from, int to, int width, ByteBuilder out) {
    int position = out.grow((to - from + GROUP - 1) / GROUP * width);
    byte[] bytes = out.array();
    long word = 0;
    int used = 0;
    int at = from;
    // Storing a whole word at every step needs no branch; the builder has room to spare for it.
    if (width <= 8) {
      for (; at + GROUP <= to; at += GROUP, position += width) {
        long eight = 0;
        for (int i = GROUP - 1; i >= 0; i--) {
          eight = eight << width | values[at + i];
        }
        LittleEndian.putLong(bytes, position, eight);
      }
    } else if (width <= 14) {
      for (; at + 4 <= to; at += 4) {
        long four =
            values[at]
                | (long) values[at + 1] << width
                | (long) values[at + 2] << (2 * width)
                | (long) values[at + 3] << (3 * width);
        word |= four << used;
        used += 4 * width;
        LittleEndian.putLong(bytes, position, word);
        position += used >>> 3;
        word >>>= used & ~7;
        used &= 7;
      }
    }
    for (; at < to; at++) {
      word |= (long) values[at] << used;
      used += width;
      LittleEndian.putLong(bytes, position, word);
      position += used >>> 3;
      word >>>= used & ~7;
      used &= 7;
    }
    Arrays.fill(bytes, Math.min(position + (used > 0 ? 1 : 0), out.size()), out.size(), (byte) 0);
  }

  private static void writeUnsigned(long value, ByteBuilder out) {
    long rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      out.write((int) (rest | 0x80));
    }
    out.write((int) rest);
  }
}
