package dev.raylake.formats.internal.text.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.formats.internal.text.input.TextWindow;
import dev.raylake.formats.internal.text.types.CellGrid;
import dev.raylake.formats.internal.text.types.PlainRun;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The fast path: finds many ordinary rows at once. Such a row is one line of valid UTF-8 with a
 * cell for each column, has quotes only around whole cells and no backslash, and is neither blank
 * nor like the header. So it can cause no warning, and {@link CsvRows} reads every other row. This
 * never makes the window read on. Not thread-safe.
 */
final class OrdinaryRows {
  /** How much text is marked at a time. With its lists, it stays in the processor's cache. */
  private static final int STRETCH = 32 << 10;

  private static final int DECLINED = -1;

  private final TextWindow window;
  private final MarkedText marked;
  private final int capacity;
  private final int margin;
  private final char delimiter;
  private final char quote;
  private final int width;
  private final byte[] lastName;
  private final byte[] text;
  private final int[] cuts;
  private final int[] stops;
  private final CellGrid grid;
  private final PlainRun run;

  /** For each row that was found, where the next starts. */
  private final int[] nextStarts;

  /** By the index of their first bound, the cells that had quotes. */
  private final BitSet quoted = new BitSet();

  /** The position in the file's text of place 0. */
  private long origin;

  /** The positions before which the marked text ends, and before which no row is to be found. */
  private long markedUntil;

  private long pausedUntil;

  /** The index of the cut before the current row, and of the first stop that is not passed. */
  private int cut;

  private int stop;

  /** Where the bounds of the next row with quotes go. */
  private int spare;

  /** Where the next cell of a row with quotes goes. */
  private int written;

  /** How many characters beyond ASCII the current row has. */
  private int sequences;

  private int found;

  /** Whether the window held the end of the text when this was last marked. */
  private boolean sawEnd;

  private long multibyteRows;

  /** Leaves alone the last {@code margin} bytes of the text. */
  OrdinaryRows(TextWindow window, CsvLayout layout, int margin) {
    this.window = window;
    this.margin = margin;
    this.capacity = Math.min(STRETCH, window.available());
    this.marked = new MarkedText(layout.syntax(), capacity);
    this.delimiter = layout.delimiter();
    this.quote = layout.syntax().quote();
    this.width = layout.header().size();
    this.lastName = layout.header().get(width - 1).getBytes(UTF_8);
    this.text = marked.text;
    this.cuts = marked.cuts;
    this.stops = marked.stops;
    this.nextStarts = new int[capacity / Math.max(2, width) + 1];
    this.grid = new CellGrid(text, cuts, new int[nextStarts.length]);
    this.run = new PlainRun(grid);
  }

  /** Returns whether rows without a backslash mean the same as they would without an escape. */
  static boolean suits(CsvCells.Syntax syntax) {
    return (!syntax.hasEscape() || syntax.escape() == '\\')
        && syntax.delimiter() != '\\'
        && syntax.quote() != '\\';
  }

  /**
   * Puts the ordinary rows at the window's start into the {@link #grid}, and returns their number.
   * Call {@link #leave} next.
   *
   * @param end the position before which they must start
   */
  int find(long end, int most) {
    long position = window.position();
    if (position < pausedUntil
        || position >= end
        || ((position >= markedUntil || window.hasEnded() != sawEnd) && !mark())) {
      return 0;
    }
    int start = (int) (position - origin);
    while (cuts[cut] < start - 1) {
      cut++;
    }
    while (stops[stop] < start) {
      stop++;
    }
    found = findFrom(start, (int) (Math.min(end, markedUntil) - origin), most);
    return found;
  }

  /** Marks the whole lines of the next stretch, and returns whether there are any. */
  private boolean mark() {
    sawEnd = window.hasEnded();
    // A row by itself would make the window read on, unless a byte follows its line break.
    int most = Math.min(capacity, window.available() - (sawEnd ? margin : 1));
    int length = most;
    while (length > 0 && window.at(length - 1) != '\n') {
      length--;
    }
    if (length <= 0) {
      markedUntil = 0;
      pausedUntil = window.position() + most;
      return false;
    }
    marked.load(window.bytes(), window.start(), length);
    origin = window.position() - MarkedText.START;
    markedUntil = window.position() + length;
    cut = 0;
    stop = 0;
    spare = marked.cutCount();
    quoted.clear();
    return true;
  }

  private int findFrom(int first, int end, int most) {
    int[] firsts = grid.firsts();
    int lastCut = marked.cutCount() - 1;
    int rows = 0;
    for (int start = first; start < end && rows < most; rows++) {
      int bounds = cut;
      boolean multibyte = false;
      if (cut + width <= lastCut && cuts[cut + width] == stops[stop]) {
        cut += width;
      } else {
        bounds = spare;
        sequences = 0;
        if (!unquote(start)) {
          quoted.clear(spare, spare + width);
          return declineAt(start, rows);
        }
        multibyte = sequences > 0;
      }
      int lineEnd = cuts[cut];
      int lineBreak = text[lineEnd] == '\n' ? 1 : text[lineEnd + 1] == '\n' ? 2 : 0;
      if (lineBreak == 0 || mayBeBlank(start, lineEnd) || mayBeHeader(bounds)) {
        return declineAt(start, rows);
      }
      cut += lineBreak - 1;
      stop += lineBreak;
      start = lineEnd + lineBreak;
      firsts[rows] = bounds;
      nextStarts[rows] = start;
      multibyteRows += multibyte ? 1 : 0;
    }
    return rows;
  }

  /** The row's text may have been rewritten, so it must not be tried again. */
  private int declineAt(int start, int rows) {
    pausedUntil = origin + start + 1;
    return rows;
  }

  private boolean mayBeBlank(int start, int end) {
    for (int at = start; at < end; at++) {
      int character = text[at] & 0xFF;
      if (character > ' ' && character != delimiter && character != quote) {
        return false;
      }
    }
    return true;
  }

  private boolean mayBeHeader(int bounds) {
    int from = cuts[bounds + width - 1] + 1;
    int to = cuts[bounds + width];
    return to - from == lastName.length
        && Arrays.equals(text, from, to, lastName, 0, lastName.length);
  }

  /**
   * Takes a row that has stops before its end. Its cells move to the left over their quotes, and
   * their bounds go to the spare room. Returns false if the row is not ordinary.
   */
  private boolean unquote(int start) {
    int at = start;
    written = start;
    cuts[spare] = start - 1;
    for (int cell = 0; cell < width; cell++) {
      int end;
      if (text[at] == quote) {
        end = moveQuoted(at);
        while (cuts[cut] < end) {
          cut++;
        }
        quoted.set(spare + cell);
      } else {
        end = nextStop() < cuts[++cut] ? DECLINED : cuts[cut];
        move(at, cuts[cut]);
      }
      if (cuts[cut] != end || (text[end] == delimiter) == (cell == width - 1)) {
        return false;
      }
      cuts[spare + cell + 1] = written++;
      at = end + 1;
    }
    spare += width + 1;
    return true;
  }

  /** Returns the place behind the closing quote, or {@link #DECLINED}. */
  private int moveQuoted(int opening) {
    for (int from = opening + 1; ; ) {
      stop++;
      int to = nextStop();
      if (text[to] != quote) {
        return DECLINED;
      }
      move(from, to);
      stop++;
      if (text[to + 1] != quote) {
        return to + 1;
      }
      from = to + 1;
    }
  }

  private void move(int from, int to) {
    if (from != written) {
      System.arraycopy(text, from, text, written, to - from);
    }
    written += to - from;
  }

  /** Passes the stops that are valid UTF-8, and returns the place of the next. */
  private int nextStop() {
    for (int length; text[stops[stop]] < 0 && (length = sequenceLength(stops[stop])) > 0; ) {
      stop += length;
      sequences++;
    }
    return stops[stop];
  }

  /** Returns the length of a character beyond ASCII, or 0 if its bytes are not UTF-8. */
  private int sequenceLength(int at) {
    int first = text[at] & 0xFF;
    int second = text[at + 1] & 0xFF;
    int length = first < 0xC2 || first > 0xF4 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    // These limits shut out overlong forms, surrogates and what lies beyond Unicode.
    boolean valid =
        second >= (first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80)
            && second <= (first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF);
    for (int i = 2; i < length; i++) {
      valid &= (text[at + i] & 0xC0) == 0x80;
    }
    return valid ? length : 0;
  }

  /** Returns the cells that were last found. */
  CellGrid grid() {
    return grid;
  }

  PlainRun run() {
    return run;
  }

  boolean isQuoted(int row, int cell) {
    return quoted.get(grid.firsts()[row] + cell);
  }

  /** Moves the window behind the first rows that were found, and returns their length. */
  int leave(int rows) {
    if (rows < found) {
      // Bad rows come in crowds, and each would have the rows behind it converted in vain.
      pausedUntil = markedUntil;
    }
    int length = rows == 0 ? 0 : (int) (origin + nextStarts[rows - 1] - window.position());
    window.advance(length);
    return length;
  }

  /** Returns how many of the rows found so far have text beyond ASCII. */
  long multibyteRows() {
    return multibyteRows;
  }
}
