package dev.raylake.formats.internal.text.csv;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;

/**
 * A copy of a stretch of CSV, with lists of the places that give it its structure. Those are found
 * without regard to quotes, so they hold wherever a row starts. Not thread-safe.
 */
final class MarkedText {
  /** Where the text starts in {@link #text}. A line feed stands before it. */
  static final int START = 64;

  private static final int BLOCK = 64;
  private static final int BLOCK_WORDS = BLOCK / Long.BYTES;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F * EACH_BYTE;

  /** Multiplied by the high bits of eight bytes, gathers them in the highest. */
  private static final long GATHER = 0x0002040810204081L;

  final byte[] text;

  /** The places of delimiters and line breaks. The room behind them is the caller's. */
  final int[] cuts;

  /** The places of line breaks, quotes, backslashes and bytes beyond ASCII. */
  final int[] stops;

  private final long delimiters;
  private final long quotes;
  private final LongBuffer asWords;
  private final long[] words;
  private final long[] cutBits;
  private final long[] stopBits;
  private int cutCount;

  MarkedText(CsvCells.Syntax syntax, int capacity) {
    this.delimiters = syntax.delimiter() * EACH_BYTE;
    this.quotes = (syntax.quote() == CsvCells.NONE ? '\n' : syntax.quote()) * EACH_BYTE;
    this.text = new byte[START + capacity + 2 * BLOCK];
    this.cuts = new int[3 * (capacity + BLOCK)];
    this.stops = new int[capacity + BLOCK];
    this.asWords = ByteBuffer.wrap(text).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    this.words = new long[(capacity + BLOCK) / Long.BYTES];
    this.cutBits = new long[words.length];
    this.stopBits = new long[words.length];
    text[START - 1] = '\n';
    cuts[0] = START - 1;
  }

  /** Takes in whole lines. */
  void load(byte[] source, int from, int length) {

    int blocks = length / BLOCK + 1;
    System.arraycopy(source, from, text, START, length);
    Arrays.fill(text, START + length, START + blocks * BLOCK, (byte) 0);
    asWords.get(START / Long.BYTES, words, 0, blocks * BLOCK_WORDS);
    markBreaks(words, stopBits, blocks * BLOCK_WORDS);
    markCuts(words, stopBits, cutBits, blocks * BLOCK_WORDS, delimiters);
    markStops(words, stopBits, blocks * BLOCK_WORDS, quotes);
    cutCount = listCuts(blocks);
    listStops(blocks);
  }

  int cutCount() {
    return cutCount;
  }

  // The next three loops are short and have no branch, so that the compiler vectorizes them.

  /** Clears the high bit of the bytes whose other bits are those of a line break. */
  private static void markBreaks(long[] words, long[] breaks, int count) {
    for (int i = 0; i < count; i++) {
      long low = words[i] & LOW_BITS;
      breaks[i] = differs(low, '\n' * EACH_BYTE) & differs(low, '\r' * EACH_BYTE);
    }
  }

  private static void markCuts(
      long[] words, long[] breaks, long[] bits, int count, long delimiters) {
    for (int i = 0; i < count; i++) {
      long word = words[i];
      long others = (breaks[i] & differs(word & LOW_BITS, delimiters)) | word;
      bits[i] = (~(others | LOW_BITS) * GATHER) >>> 56;
    }
  }

  /** Finds the line breaks in {@code bits}, and replaces them. */
  private static void markStops(long[] words, long[] bits, int count, long quotes) {
    for (int i = 0; i < count; i++) {
      long word = words[i];
      long low = word & LOW_BITS;
      long others = bits[i] & differs(low, quotes) & differs(low, '\\' * EACH_BYTE);
      bits[i] = (((~others | word) & ~LOW_BITS) * GATHER) >>> 56;
    }
  }

  /** Sets the high bit of each byte in which two words of ASCII differ. */
  private static long differs(long word, long other) {
    return (word ^ other) + LOW_BITS;
  }

  // The lists are written several places at a time, even past their ends. That is quicker than a
  // branch for each, which a processor cannot predict.

  private int listCuts(int blocks) {
    int count = 1;
    for (int block = 0; block < blocks; block++) {
      long marks = ofBlock(cutBits, block);
      int at = count;
      count += Long.bitCount(marks);
      do {
        marks = listTwo(marks, block, cuts, at);
        marks = listTwo(marks, block, cuts, at + 2);
        marks = listTwo(marks, block, cuts, at + 4);
        marks = listTwo(marks, block, cuts, at + 6);
        at += 8;
      } while (marks != 0);
    }
    return count;
  }

  private void listStops(int blocks) {
    int count = 0;
    for (int block = 0; block < blocks; block++) {
      long marks = ofBlock(stopBits, block);
      int at = count;
      count += Long.bitCount(marks);
      do {
        marks = listTwo(marks, block, stops, at);
        at += 2;
      } while (marks != 0);
    }
  }

  /** Returns a bit for each byte of a block. */
  private static long ofBlock(long[] bits, int block) {
    int i = block * BLOCK_WORDS;
    return bits[i + 7] << 56
        | bits[i]
        | bits[i + 1] << 8
        | bits[i + 2] << 16
        | bits[i + 3] << 24
        | bits[i + 4] << 32
        | bits[i + 5] << 40
        | bits[i + 6] << 48;
  }

  /** Writes the places of the first two marks, and returns the others. */
  private static long listTwo(long marks, int block, int[] places, int at) {
    int base = START + block * BLOCK;
    long rest = marks & (marks - 1);
    places[at] = base + Long.numberOfTrailingZeros(marks);
    places[at + 1] = base + Long.numberOfTrailingZeros(rest);
    return rest & (rest - 1);
  }
}
