package dev.raylake.formats.internal.text.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.formats.internal.text.input.TextWindow;
import dev.raylake.formats.internal.text.rows.ColumnNames;
import dev.raylake.formats.internal.text.rows.RowReader;
import dev.raylake.formats.internal.text.rows.RowWarnings;
import dev.raylake.formats.internal.text.types.CellGrid;
import dev.raylake.formats.internal.text.types.PlainRun;
import dev.raylake.formats.internal.text.types.Profile;
import dev.raylake.formats.internal.text.types.Profiler;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds the rows of a CSV file to its profile, and notes those that deserve a warning. */
final class CsvProfiler implements RowReader.Taker {
  /** The bytes of a UTF-8 byte order mark, with which a repeated header may start. */
  private static final int BYTE_ORDER_MARK = 3;

  private final CsvRows rows;
  private final TextWindow window;
  private final CsvLayout layout;
  private final boolean exported;
  private final CsvCells cells;
  private final @Nullable ParsedRow escaped;
  private final NullCells nulls;
  private final RowWarnings warnings;
  private final Profile[] columns;
  private final Profiler profiler = new Profiler();
  private final byte[] lastName;
  private final int headerSpan;

  CsvProfiler(CsvRows rows, Profile file) {
    this.rows = rows;
    this.window = rows.window;
    this.layout = rows.layout;
    this.exported = rows.options.exported();
    this.cells = rows.cells;
    this.escaped = cells.escaped();
    this.nulls = rows.nulls;
    this.warnings = rows.warnings();
    this.columns = rows.names.stream().map(file::field).toArray(Profile[]::new);
    this.lastName = layout.header().get(columns.length - 1).getBytes(UTF_8);
    this.headerSpan =
        layout.header().stream().mapToInt(name -> name.getBytes(UTF_8).length + 1).sum();
    IntStream.range(0, columns.length)
        .filter(rows::isNamed)
        .forEach(i -> columns[i].marks |= Profile.NAMED);
  }

  @Override
  public long addInBulk(long end) {
    long total = 0;
    for (int count; (count = rows.findOrdinary(end, Integer.MAX_VALUE)) > 0; total += count) {
      for (int cell = 0; cell < columns.length; cell++) {
        addColumn(rows.ordinary(), cell, count);
      }
      rows.leaveOrdinary(count);
    }
    return total;
  }

  /** Adds one column of the ordinary rows that were found. */
  void addColumn(OrdinaryRows found, int cell, int count) {
    Profile column = columns[cell];
    for (int row = 0; row < count && !Profiler.isSettled(column); row++) {
      if (nulls.areEmpty()) {
        int end =
            column.has(Profile.DATE)
                ? found.run().days(cell, row, count)
                : found.run().numbers(cell, row, count, PlainRun.MAX_SCALE);
        addRun(found, cell, end - row);
        row = end;
      }
      if (row < count && !nulls.include(found, row, cell)) {
        addCell(found, row, cell);
      }
    }
  }

  /** Adds the run of plain values that was last read. */
  void addRun(OrdinaryRows found, int cell, int count) {
    if (!Profiler.isSettled(columns[cell])) {
      Profiler.addRun(columns[cell], found.run(), count);
    }
  }

  /** Adds a cell that is not null. */
  void addCell(OrdinaryRows found, int row, int cell) {
    if (!Profiler.isSettled(columns[cell])) {
      CellGrid grid = found.grid();
      profiler.addCell(columns[cell], grid.text(), grid.start(row, cell), grid.end(row, cell));
    }
  }

  @Override
  public void add() {
    rows.countMultibyte();
    int present = Math.min(columns.length, cells.count());
    for (int cell = 0; cell < present; cell++) {
      if (!Profiler.isSettled(columns[cell]) && !nulls.include(cells, cell)) {
        profiler.addCell(columns[cell], cells.bytes(), cells.start(cell), cells.end(cell));
      }
    }
    if (exported) {
      // The warnings below are about the habits of other writers.
      return;
    }
    if (escaped == null
        && EscapeWarnings.areIn(cells.bytes(), cells.start(0), cells.end(present - 1))) {
      checkBackslashes();
    }
    int excess = cells.end(present - 1) + 1 - cells.start(0) - headerSpan;
    if (excess == 0
        || excess == BYTE_ORDER_MARK
        || cells.lines() > 1
        || escaped != null
        || window.hasEnded()) {
      check();
    }
  }

  private void checkBackslashes() {
    EscapeWarnings.check(cells, layout.syntax(), rows.linesBefore() + 1, warnings);
    // The profiler no longer looks at a column that is surely text.
    for (int cell = 0; cell < Math.min(columns.length, cells.count()); cell++) {
      if (EscapeWarnings.isNull(cells, cell) && !nulls.include(cells, cell)) {
        columns[cell].marks |= Profile.ESCAPED_NULL;
      }
    }
  }

  private boolean repeatsHeader() {
    int last = columns.length - 1;
    return last > 0
        && cells.count() == columns.length
        && Arrays.equals(
            cells.bytes(), cells.start(last), cells.end(last), lastName, 0, lastName.length)
        && IntStream.range(0, columns.length)
            .allMatch(
                i ->
                    ColumnNames.strip(cells.text(i))
                        .equals(ColumnNames.strip(layout.header().get(i))));
  }

  private void check() {
    if (repeatsHeader()) {
      warnings.warn(
          rows.linesBefore() + 1,
          "the header is repeated, and is loaded as a row. If files were joined, name them one by one instead.");
    }
    if (cells.lines() > 1 && StrayQuotes.areIn(cells, layout)) {
      warnings.warn(rows.linesBefore() + 1, StrayQuotes.WARNING);
    }
    if (escaped != null && escaped.isAmbiguous()) {
      warnings.warn(
          rows.linesBefore() + 1,
          "an escape is read as MySQL means it, though Spark would mean the characters as they are. If the file has no quoting, say so to settle it (noQuote, --quote none).");
    }
    if (window.hasEnded() && window.available() - cells.rowLength() < CsvRows.FOOTER_BYTES) {
      warnings.rowNearEnd(
          new RowWarnings.Row(
              rows.linesBefore() + 1,
              IntStream.range(0, cells.count())
                  .mapToObj(
                      cell ->
                          nulls.include(cells, cell)
                                  || cells.end(cell) - cells.start(cell) > CsvRows.FOOTER_BYTES
                              ? ""
                              : cells.text(cell).strip())
                  .toList()));
    }
  }
}
