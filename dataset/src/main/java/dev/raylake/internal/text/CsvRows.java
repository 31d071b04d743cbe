package dev.raylake.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.raylake.TextOptions;
import dev.raylake.files.internal.model.Batch;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of a CSV file below its header. */
final class CsvRows implements RowReader {
  private static final int BATCH_BYTES = 16 << 20;
  private static final int BATCH_CELLS = 2 << 20;

  /**
   * What {@link CsvSniffer} found.
   *
   * @param header the names as written; a column may have an empty one
   * @param padded whether spaces around cells only line the file up
   * @param quotesAll whether every cell is quoted, so that {@code ""} is the only way to write null
   */
  record CsvLayout(
      CsvCells.Syntax syntax,
      List<String> header,
      long dataStart,
      long linesAbove,
      int titleLines,
      boolean padded,
      boolean quotesAll)
      implements Layout {
    @Override
    public boolean isSplittable() {
      return true;
    }

    @Override
    public char delimiter() {
      return syntax.delimiter();
    }

    @Override
    public Optional<String> notice() {
      return titleLines == 0
          ? Optional.empty()
          : Optional.of(
              "the header is taken to be on line "
                  + (titleLines + 1)
                  + ", and what is above it is skipped (headerLine, --header-line).");
    }

    @Override
    public RowReader open(TextWindow window, TextOptions options) {
      return new CsvRows(window, this, options);
    }
  }

  private final TextWindow window;
  private final CsvLayout layout;
  private final TextOptions options;
  private final CsvCells cells;
  private final List<String> names;
  private final byte[][] nullTexts;
  private final boolean hasOtherNulls;
  private final CharsetDecoder utf8 = UTF_8.newDecoder();

  /** The columns up to the last that has a name. */
  private final int required;

  private long lines;
  private long nullRowsSkipped;
  private boolean multibyte;

  private CsvRows(TextWindow window, CsvLayout layout, TextOptions options) {
    this.window = window;
    this.layout = layout;
    this.options = options;
    this.cells = new CsvCells(window, layout.syntax);
    this.names = ColumnNames.of(layout.header);
    this.nullTexts =
        options.nullValues().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    this.hasOtherNulls = layout.padded || nullTexts.length > 0;
    this.required = IntStream.range(0, names.size()).filter(this::isNamed).max().orElse(0) + 1;
  }

  private boolean isNamed(int column) {
    return !ColumnNames.strip(layout.header.get(column)).isEmpty();
  }

  @Override
  public boolean next(long end) {
    do {
      lines += cells.leave();
      multibyte = false;
      if (window.position() >= end || !window.has(0)) {
        return false;
      }
      try {
        cells.read();
      } catch (BadRow bad) {
        throw bad.cause == BadRow.Cause.FATAL ? bad : bad.inColumn(nameOf(cells.count()));
      }
    } while (skipsAsBlank());
    if (!cells.isAscii()) {
      checkEncoding();
    }
    if (cells.count() != names.size()) {
      checkWidth();
    }
    return true;
  }

  private boolean skipsAsBlank() {
    if (options.keepBlankRows() || !isBlank()) {
      return false;
    }
    nullRowsSkipped += cells.count() == names.size() ? 1 : 0;
    return true;
  }

  private String nameOf(int cell) {
    return cell < names.size() ? names.get(cell) : Integer.toString(cell + 1);
  }

  /** A last line with only Ctrl-Z is how old programs end a file. */
  private boolean isBlank() {
    for (int cell = 0; cell < cells.count(); cell++) {
      if (!cells.isBlank(cell) || (cells.isQuoted(cell) && !layout.quotesAll)) {
        return cells.rowLength() == 1 && window.at(0) == 0x1A;
      }
    }
    return true;
  }

  private void checkEncoding() {
    for (int cell = 0; cell < cells.count(); cell++) {
      byte[] bytes = cells.bytes();
      int signs = 0;
      for (int at = cells.start(cell); at < cells.end(cell); at++) {
        signs |= bytes[at];
      }
      if (signs < 0) {
        try {
          utf8.decode(
              ByteBuffer.wrap(bytes, cells.start(cell), cells.end(cell) - cells.start(cell)));
          multibyte = true;
        } catch (CharacterCodingException e) {
          throw BadRow.notUtf8().inColumn(nameOf(cell));
        }
      }
    }
  }

  private String counts() {
    return "The row has "
        + cells.count()
        + (cells.count() == 1 ? " cell" : " cells")
        + ", and there "
        + (names.size() == 1 ? "is 1 column" : "are " + names.size() + " columns");
  }

  private void checkWidth() {
    for (int cell = names.size(); cell < cells.count(); cell++) {
      if (!cells.isBlank(cell)) {
        throw BadRow.of(
                counts()
                    + ". A cell that holds the delimiter must be quoted; or name the header's line (headerLine, --header-line).")
            .inColumn(nameOf(cell));
      }
    }
    if (cells.count() < required && !options.padShortRows() && !isBlank()) {
      throw BadRow.of(
              counts()
                  + ". If the missing cells are null, say so (padShortRows, --pad-short-rows).")
          .inColumn(nameOf(cells.count()));
    }
  }

  @Override
  public long linesBefore() {
    return lines;
  }

  @Override
  public long nullRowsSkipped() {
    return nullRowsSkipped;
  }

  @Override
  public String text() {
    return window.textOrLatin1(cells.rowLength());
  }

  @Override
  public boolean hasMultibyteText() {
    return multibyte;
  }

  private boolean isNull(int cell) {
    if (cell >= cells.count()) {
      return true;
    } else if (cells.start(cell) == cells.end(cell) && !options.allText()) {
      return !cells.isQuoted(cell) || layout.quotesAll;
    }
    return hasOtherNulls && spellsNull(cell);
  }

  private boolean spellsNull(int cell) {
    byte[] bytes = cells.bytes();
    int end = cells.end(cell);
    int from = Spaces.skip(bytes, cells.start(cell), end);
    int to = Spaces.skipBack(bytes, from, end);
    for (byte[] text : nullTexts) {
      if (Arrays.equals(bytes, from, to, text, 0, text.length)) {
        return true;
      }
    }
    return from == to && layout.padded && !cells.isQuoted(cell);
  }

  @Override
  public Runnable profilerFor(Profile file) {
    Profile[] columns = names.stream().map(file::field).toArray(Profile[]::new);
    IntStream.range(0, columns.length)
        .filter(this::isNamed)
        .forEach(i -> columns[i].marks |= Profile.NAMED);
    Profiler profiler = new Profiler();
    return () -> {
      byte[] text = cells.bytes();
      int[] bounds = cells.bounds();
      int present = Math.min(columns.length, cells.count());
      for (int cell = 0; cell < present; cell++) {
        int from = bounds[cell] + 1;
        int to = bounds[cell + 1];
        if (!Profiler.isSettled(columns[cell])
            && ((from < to && !hasOtherNulls) || !isNull(cell))) {
          profiler.addCell(columns[cell], text, from, to);
        }
      }
    };
  }

  @Override
  public Collector collectorFor(List<Field> fields) {
    Map<String, Integer> places = new HashMap<>();
    names.forEach(name -> places.put(Profile.key(name), places.size()));
    int capacity = Math.max(1, Math.min(Batch.ROWS, BATCH_CELLS / Math.max(1, fields.size())));
    int[] sources =
        fields.stream()
            .mapToInt(field -> requireNonNull(places.get(Profile.key(field.column().name()))))
            .toArray();
    CellColumn[] columns =
        fields.stream()
            .map(field -> new CellColumn(field.column().type(), field.parser(), capacity))
            .toArray(CellColumn[]::new);
    return new Collector() {
      private int rows;
      private long bytes;

      @Override
      public void add() {
        byte[] text = cells.bytes();
        int[] bounds = cells.bounds();
        int ordinary = hasOtherNulls ? 0 : cells.count();
        for (int i = 0; i < columns.length; i++) {
          int cell = sources[i];
          if (cell >= ordinary
              || !columns[i].setQuickly(rows, text, bounds[cell] + 1, bounds[cell + 1])) {
            set(columns[i], cell);
          }
        }
        rows++;
        bytes += cells.rowLength();
      }

      private void set(CellColumn column, int cell) {
        try {
          if (isNull(cell)) {
            column.setNull(rows);
          } else {
            column.set(
                rows,
                cells.bytes(),
                cells.start(cell),
                cells.end(cell),
                layout.padded && !cells.isQuoted(cell));
          }
        } catch (BadRow bad) {
          Stream.of(columns).forEach(each -> each.unset(rows));
          throw bad.inColumn(names.get(cell));
        }
      }

      @Override
      public boolean isFull() {
        return rows == capacity || bytes >= BATCH_BYTES;
      }

      @Override
      public Batch take() {
        int size = rows;
        rows = 0;
        bytes = 0;
        return new Batch(size, Stream.of(columns).map(column -> column.take(size)).toList());
      }
    };
  }
}
