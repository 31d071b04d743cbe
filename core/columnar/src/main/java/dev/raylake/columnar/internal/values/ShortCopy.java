package dev.raylake.columnar.internal.values;

/** Copies many short strings, one behind another. */
public final class ShortCopy {
  private static final int BLOCK = 64;

  private ShortCopy() {}

  /**
   * Like {@link System#arraycopy} between two different arrays, but may overwrite up to 64 bytes
   * from {@code at}, even past the end of the copy. Copying a fixed size avoids branches on the
   * length, which a processor cannot predict.
   */
  public static void overrunning(byte[] from, int start, byte[] to, int at, int length) {
    boolean fits = length <= BLOCK && start <= from.length - BLOCK && at <= to.length - BLOCK;
    System.arraycopy(from, start, to, at, fits ? BLOCK : length);
  }
}
