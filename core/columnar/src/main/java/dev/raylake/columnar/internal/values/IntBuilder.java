package dev.raylake.columnar.internal.values;

import java.util.Arrays;

/**
 * A growing array of ints. It exposes its inner array, so that hot loops can write to it directly.
 */
public final class IntBuilder {
  private int[] array = new int[16];
  private int size;

  public int size() {
    return size;
  }

  public int[] array() {
    return array;
  }

  public void add(int value) {
    int at = grow(1);
    array[at] = value;
  }

  public void add(int[] values, int from, int to) {
    int at = grow(to - from);
    System.arraycopy(values, from, array, at, to - from);
  }

  /** Adds {@code count} undefined ints and returns their position. The array may be replaced. */
  public int grow(int count) {
    int at = size;
    size = Math.addExact(size, count);
    if (size > array.length) {
      array = Arrays.copyOf(array, Math.max(size, array.length * 2));
    }
    return at;
  }

  public void clear() {
    size = 0;
  }

  /** Empties this, and gives up its array. */
  public void release() {
    array = new int[0];
    size = 0;
  }

  public int[] toArray() {
    return Arrays.copyOf(array, size);
  }
}
