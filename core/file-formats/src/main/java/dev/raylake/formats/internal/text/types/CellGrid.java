package dev.raylake.formats.internal.text.types;

/**
 * The cells of many rows in one array of text, to be taken a column at a time. The arrays belong to
 * whoever fills them, and have 24 bytes to spare before and behind the cells.
 *
 * @param bounds a cell starts behind one of these places, and ends before the next
 * @param firsts for each row, where its bounds start
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record CellGrid(byte[] text, int[] bounds, int[] firsts) {
  public int start(int row, int cell) {
    return bounds[firsts[row] + cell] + 1;
  }

  public int end(int row, int cell) {
    return bounds[firsts[row] + cell + 1];
  }
}
