package dev.raylake.api;

import java.time.Duration;
import java.util.OptionalLong;

/** What a write did. Immutable and thread-safe. Raylake implements this, and may add methods. */
public interface WriteSummary {
  /**
   * Returns false if the table was left as it was: mode ignore, a repeated write id, or no rows.
   */
  boolean committed();

  /** Returns the number of rows added. */
  long rows();

  /** Returns the number of data files added. */
  long files();

  /** Returns the size of the data files added. */
  long bytes();

  /** Returns the table's version after the write, or empty for a plain folder. */
  OptionalLong version();

  /** Returns the time from opening the table to the end of the commit. */
  Duration duration();
}
