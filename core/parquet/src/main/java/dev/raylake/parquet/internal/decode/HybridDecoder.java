package dev.raylake.parquet.internal.decode;

import dev.raylake.columnar.internal.values.LittleEndian;
import java.util.Arrays;

/**
 * Reads Parquet's RLE/bit-packing hybrid encoding, which levels and dictionary codes use. It loads
 * whole words, so the array must have 8 spare bytes after {@code end}.
 */
final class HybridDecoder {
  private final byte[] bytes;
  private final int end;
  private final int width;
  private int position;
  private long left;
  private boolean packed;
  private int repeated;
  private long bit;

  HybridDecoder(byte[] bytes, int start, int end, int width) {
    if (width < 0 || width > 32 || end < start) {
      throw new MalformedParquetException("a page has a wrong bit width or length");
    }
    this.bytes = bytes;
    this.position = start;
    this.end = end;
    this.width = width;
  }

  /** Reads bits that have no run header, as plain booleans are stored. */
  static HybridDecoder ofBits(byte[] bytes, int start, int end) {
    HybridDecoder decoder = new HybridDecoder(bytes, end, end, 1);
    decoder.packed = true;
    decoder.bit = 8L * start;
    decoder.left = 8L * (end - start);
    return decoder;
  }

  /** Skips the next values if they are all {@code value}, as the levels of most columns are. */
  boolean skipRun(int value, int count) {
    if (left == 0) {
      startRun();
    }
    if (packed || repeated != value || left < count) {
      return false;
    }
    left -= count;
    return true;
  }

  void read(int[] into, int from, int count) {
    for (int at = from, to = from + count; at < to; ) {
      if (left == 0) {
        startRun();
      }
      int step = (int) Math.min(left, to - at);
      if (packed) {
        unpack(into, at, at + step);
      } else {
        Arrays.fill(into, at, at + step, repeated);
      }
      left -= step;
      at += step;
    }
  }

  private void unpack(int[] into, int from, int to) {
    long mask = (1L << width) - 1;
    long next = bit;
    int at = from;
    if (width <= 7) {
      for (; at + 8 <= to; at += 8, next += 8L * width) {
        long word = LittleEndian.getLong(bytes, (int) (next >>> 3)) >>> (next & 7);
        for (int i = 0; i < 8; i++, word >>>= width) {
          into[at + i] = (int) (word & mask);
        }
      }
    } else if (width <= 14) {
      for (; at + 4 <= to; at += 4, next += 4L * width) {
        long word = LittleEndian.getLong(bytes, (int) (next >>> 3)) >>> (next & 7);
        into[at] = (int) (word & mask);
        into[at + 1] = (int) ((word >>> width) & mask);
        into[at + 2] = (int) ((word >>> (2 * width)) & mask);
        into[at + 3] = (int) ((word >>> (3 * width)) & mask);
      }
    }
    for (; at < to; at++, next += width) {
      into[at] = (int) ((LittleEndian.getLong(bytes, (int) (next >>> 3)) >>> (next & 7)) & mask);
    }
    bit = next;
  }

  private void startRun() {
    long header = 0;
    for (int shift = 0, last = 0x80; last >= 0x80; shift += 7) {
      last = nextByte();
      header |= (long) (last & 0x7F) << shift;
    }
    packed = (header & 1) != 0;
    left = (header >>> 1) & 0xFFFFFFFFL;
    if (packed) {
      // Some writers leave out the padding of the last run.
      int length = (int) Math.min(left * width, end - position);
      left = width == 0 ? left * 8 : 8L * length / width;
      bit = 8L * position;
      position += length;
    } else {
      repeated = 0;
      for (int shift = 0; shift < width; shift += 8) {
        repeated |= nextByte() << shift;
      }
    }
  }

  private int nextByte() {
    if (position >= end) {
      throw new MalformedParquetException("a page ends before its last value");
    }
    return bytes[position++] & 0xFF;
  }
}
