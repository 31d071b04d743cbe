package dev.raylake.formats.internal.text.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.formats.internal.text.input.TextSettings;
import dev.raylake.formats.internal.text.types.CellGrid;
import dev.raylake.formats.internal.text.types.Spaces;
import java.util.Arrays;

/** Tells which cells of a CSV file stand for null. */
final class NullCells {
  private final CsvLayout layout;
  private final boolean allText;
  private final byte[][] texts;

  NullCells(CsvLayout layout, TextSettings options) {
    this.layout = layout;
    this.allText = options.allText();
    this.texts =
        options.nullValues().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  /** Returns whether, escapes aside, a cell with anything in it is never null. */
  boolean areEmpty() {
    return !layout.padded() && texts.length == 0;
  }

  boolean include(CsvCells row, int cell) {
    return cell >= row.count()
        || row.isEscapedNull(cell)
        || include(row.bytes(), row.start(cell), row.end(cell), row.isQuoted(cell));
  }

  boolean include(OrdinaryRows rows, int row, int cell) {
    CellGrid grid = rows.grid();
    return include(
        grid.text(), grid.start(row, cell), grid.end(row, cell), rows.isQuoted(row, cell));
  }

  private boolean include(byte[] bytes, int start, int end, boolean quoted) {
    if (start == end && !allText) {
      return !quoted || layout.quotesAll();
    } else if (areEmpty()) {
      return false;
    }
    int from = Spaces.skip(bytes, start, end);
    int to = Spaces.skipBack(bytes, from, end);
    for (byte[] text : texts) {
      if (Arrays.equals(bytes, from, to, text, 0, text.length)) {
        return true;
      }
    }
    return from == to && layout.padded() && !quoted;
  }
}
