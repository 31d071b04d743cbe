package dev.raylake.columnar.internal.values;

import java.io.OutputStream;
import java.util.Arrays;

/**
 * A growing array of bytes, in which numbers are little-endian. It exposes its inner array, so that
 * hot loops can write to it directly.
 */
public final class ByteBuilder extends OutputStream {
  private static final int INITIAL_BYTES = 64;

  private byte[] array = new byte[INITIAL_BYTES];
  private int size;

  public int size() {
    return size;
  }

  /** Returns the inner array, which has at least eight bytes to spare after the last. */
  public byte[] array() {
    return array;
  }

  /** Adds {@code count} undefined bytes and returns their position. The array may be replaced. */
  public int grow(int count) {
    int at = size;
    size = Math.addExact(size, count);
    if (size > array.length - Long.BYTES) {
      array = Arrays.copyOf(array, Math.max(Math.addExact(size, Long.BYTES), array.length * 2));
    }
    return at;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  /** Empties this, and gives up its array. */
  public void release() {
    array = new byte[INITIAL_BYTES];
    size = 0;
  }

  public void put(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }

  public void putInt(int value) {
    int at = grow(Integer.BYTES);
    LittleEndian.putInt(array, at, value);
  }

  public void putLong(long value) {
    int at = grow(Long.BYTES);
    LittleEndian.putLong(array, at, value);
  }

  @Override
  public void write(int value) {
    int at = grow(1);
    array[at] = (byte) value;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    int at = grow(length);
    System.arraycopy(bytes, offset, array, at, length);
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, size);
  }
}
