package dev.raylake.formats.internal.text;

import static java.util.Objects.requireNonNull;

import dev.raylake.formats.internal.text.input.BadRow;
import dev.raylake.formats.internal.text.input.TextSettings;
import dev.raylake.formats.internal.text.rows.RowReader;
import dev.raylake.formats.internal.text.rows.RowWarnings;
import dev.raylake.formats.internal.text.types.Profile;
import dev.raylake.storage.internal.Storage;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * What a first pass over a split found.
 *
 * @param split with its exact start
 * @param end where the next split starts, or -1 if the pass stopped at {@code problem}
 * @param problem the row at which it stopped, else the first bad row, if there is one
 * @param problemLine the lines of the split before that row
 */
record SplitReport(
    Split split,
    long end,
    long lines,
    long rows,
    long badRows,
    long nullRowsSkipped,
    long multibyteRows,
    long rowsNotUtf8,
    @Nullable BadRow problem,
    long problemLine,
    Profile profile,
    RowWarnings warnings)
    implements Serializable {

  static SplitReport of(Split split, Storage storage, TextSettings options) {
    Profile profile = new Profile("");
    try (Split.Scan scan = split.open(storage, options)) {
      return pass(scan.align(), scan, profile, options);
    } catch (BadRow tooLong) {
      return new SplitReport(split, -1, 0, 0, 0, 0, 0, 0, tooLong, 0, profile, new RowWarnings());
    } catch (UncheckedIOException e) {
      throw split.file().failure(requireNonNull(e.getCause()));
    }
  }

  private static SplitReport pass(
      Split split, Split.Scan scan, Profile profile, TextSettings options) {
    RowReader.Taker profiler = scan.rows.profilerFor(profile);
    long rows = 0;
    long bad = 0;

    long notUtf8 = 0;
    BadRow problem = null;
    long problemLine = 0;
    while (true) {
      try {
        rows += profiler.addInBulk(split.to());
        if (!scan.next()) {
          return new SplitReport(
              split,
              scan.window.position(),
              scan.rows.linesBefore(),
              rows,
              bad,
              scan.rows.nullRowsSkipped(),
              scan.rows.multibyteRows(),
              notUtf8,
              problem,
              problemLine,
              profile,
              scan.rows.warnings());
        }
        profiler.add();
        rows++;

      } catch (BadRow row) {
        bad++;
        notUtf8 += row.cause == BadRow.Cause.ENCODING ? 1 : 0;
        boolean bareEscape = row.cause == BadRow.Cause.BARE_ESCAPE;
        if (problem == null
            || bareEscape
            || (row.cause == BadRow.Cause.FATAL && options.badRows().isPresent())) {
          problem = row;
          problemLine = scan.rows.linesBefore();
        }
        boolean goesOn =
            options.badRows().isPresent()
                || (row.cause == BadRow.Cause.ENCODING && split.file().utf8Assumed());
        if (row.cause == BadRow.Cause.FATAL || bareEscape || !goesOn) {
          return new SplitReport(
              split,
              -1,
              0,
              rows,
              bad,
              0,
              scan.rows.multibyteRows(),
              notUtf8,
              problem,
              problemLine,
              profile,
              new RowWarnings());
        }
      }
    }
  }

  /** Reports on a scan that has reached its end, and met no bad row. */
  static SplitReport ofGoodRows(Split split, Split.Scan scan, long rows, Profile profile) {
    return new SplitReport(
        split,
        scan.window.position(),
        scan.rows.linesBefore(),
        rows,
        0,
        scan.rows.nullRowsSkipped(),
        scan.rows.multibyteRows(),
        0,
        null,
        0,
        profile,
        scan.rows.warnings());
  }

  boolean foundBareEscape() {
    return problem != null && problem.cause == BadRow.Cause.BARE_ESCAPE;
  }

  boolean stopped() {
    return end < 0;
  }
}
