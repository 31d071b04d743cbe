package dev.raylake.formats.internal.text.csv;

import dev.raylake.formats.internal.text.input.TextWindow;

/**
 * Finds a text's last lines by looking ahead of a window, so that splits and compressed files need
 * no pass of their own. Not thread-safe.
 */
final class Footer {
  private final TextWindow window;
  private final CsvCells.Syntax syntax;
  private final int lines;

  /** The footer does not start before this position. */
  private long earliest;

  private boolean found;

  Footer(TextWindow window, CsvCells.Syntax syntax, int lines) {
    this.window = window;
    this.syntax = syntax;
    this.lines = lines;
    this.earliest = lines == 0 ? Long.MAX_VALUE : 0;
  }

  /** Returns whether a place in the window is in the footer. This may move the window's bytes. */
  boolean covers(int place) {
    while (window.position() + place >= earliest && !found) {
      window.has(window.available());
      found = window.hasEnded();
      earliest = window.position() + startOfLastLines();
    }
    return window.position() + place >= earliest;
  }

  /** Returns a position before which {@link #covers} is false, and reads nothing. */
  long earliest() {
    return earliest;
  }

  private int startOfLastLines() {
    int place = window.available();
    while (place > 0 && isFiller(window.at(place - 1))) {
      place--;
    }
    for (int left = lines; place > 0; place--) {
      byte before = window.at(place - 1);
      if ((before == '\n' || (before == '\r' && window.at(place) != '\n')) && --left == 0) {
        break;
      }
    }
    return place;
  }

  private boolean isFiller(byte character) {
    return (character >= 0 && character <= ' ')
        || character == syntax.delimiter()
        || character == syntax.quote();
  }
}
