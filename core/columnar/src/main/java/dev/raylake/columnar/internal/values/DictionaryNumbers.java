package dev.raylake.columnar.internal.values;

import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Caches the numbers that a {@link ValueIndex} gave to the entries of one dictionary, so that each
 * entry is hashed once and not once for each row.
 */
final class DictionaryNumbers {
  private @Nullable Object dictionary;

  /** The number plus one for each entry, or 0 if not met yet. */
  private int[] known = new int[0];

  /**
   * How many entries have their own code as their number, as when a whole chunk is written anew.
   */
  private int unmoved;

  /**
   * Stores the number for each code in {@code numbers}, from position {@code at} on. It does
   * nothing and returns false if the dictionary is new and so much larger than the batch that a
   * cache would not pay.
   *
   * @param entries the dictionary's array, whose identity tells one dictionary from the next
   */
  boolean number(
      Object entries,
      int entryCount,
      int[] codes,
      IntUnaryOperator numberOfRow,
      int[] numbers,
      int at) {
    if (entries != dictionary) {
      if (entryCount > 32L * codes.length) {
        return false;
      }
      dictionary = entries;
      known = new int[entryCount];
      unmoved = 0;
    }
    if (unmoved == entryCount) {
      System.arraycopy(codes, 0, numbers, at, codes.length);
      return true;
    }
    int row = 0;
    while ((row = numberKnown(codes, row, numbers, at)) < codes.length) {
      int number = numberOfRow.applyAsInt(row);
      known[codes[row]] = number + 1;
      unmoved += number == codes[row] ? 1 : 0;
    }
    return true;
  }

  private int numberKnown(int[] codes, int from, int[] numbers, int at) {
    int[] table = known;
    for (int row = from; row < codes.length; row++) {
      int number = table[codes[row]];
      if (number == 0) {
        return row;
      }
      numbers[at + row] = number - 1;
    }
    return codes.length;
  }

  long memoryBytes() {
    return 4L * known.length;
  }
}
