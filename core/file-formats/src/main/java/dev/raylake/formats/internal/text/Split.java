package dev.raylake.formats.internal.text;

import static java.util.Objects.requireNonNull;

import dev.raylake.formats.internal.text.input.TextFile;
import dev.raylake.formats.internal.text.input.TextSettings;
import dev.raylake.formats.internal.text.input.TextWindow;
import dev.raylake.formats.internal.text.rows.FileLayout;
import dev.raylake.formats.internal.text.rows.RowReader;
import dev.raylake.storage.internal.CurrentInput;
import dev.raylake.storage.internal.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;

/**
 * The rows of a file that start in a range of its text.
 *
 * @param exact whether a row starts at {@code from}; if not, the next line is taken to start one
 */
record Split(TextFile file, FileLayout layout, long from, long to, boolean exact)
    implements Serializable {
  /** Text that is compressed is taken to be so many times as long. */
  private static final int EXPANSION = 4;

  /** A pass over the rows. The caller closes it. */
  final class Scan implements AutoCloseable {
    final TextWindow window;
    final RowReader rows;

    private Scan(TextWindow window, TextSettings options) {
      this.window = window;
      this.rows = layout.open(window, options);
    }

    /** Moves to the first row, and returns the split with that as its exact start. */
    Split align() {
      if (!exact) {
        window.skipLine();
      }
      return startingAt(window.position());
    }

    boolean next() {
      try {
        return rows.next(to);
      } catch (UncheckedIOException e) {
        throw file.failure(requireNonNull(e.getCause()));
      }
    }

    @Override
    public void close() {
      try {
        window.close();
      } catch (IOException e) {
        throw file.failure(e);
      }
    }
  }

  /** Opens the text at {@code from}, or if that is not exact at the byte before. */
  Scan open(Storage storage, TextSettings options) {
    CurrentInput.set(file.info().location());
    try {
      return new Scan(file.open(storage, exact ? from : from - 1, Math.max(0, to - from)), options);
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  Split startingAt(long position) {
    return new Split(file, layout, position, to, true);
  }

  /** Returns about how much text there is, with some more for opening it. */
  long cost() {
    return Math.max(0, Math.min(to, file.size()) - from)
            * (file.codec() == TextFile.Codec.NONE ? 1 : EXPANSION)
        + (16 << 10);
  }
}
