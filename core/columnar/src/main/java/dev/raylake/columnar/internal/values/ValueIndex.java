package dev.raylake.columnar.internal.values;

/** Numbers distinct values in the order in which it meets them. Not thread-safe. */
public sealed interface ValueIndex permits LongIndex, BytesIndex {
  static ValueIndex of(DataType type) {
    return type.isBytes() ? new BytesIndex() : new LongIndex();
  }

  /**
   * Stores the number of each value in {@code numbers}, from position {@code at} on. The values
   * must have no nulls.
   */
  void number(Values values, int[] numbers, int at);

  int size();

  /** Returns about how much memory the distinct values need. */
  long byteSize();

  /** Returns about how much memory the index holds, with its table and spare room. */
  long memoryBytes();

  /** Returns the length of the longest value, or 0 if they are numbers. */
  default int longestEntry() {
    return 0;
  }

  /** Returns the distinct values with the numbers 0 to {@code count - 1}. */
  Values entries(int count);
}
