package dev.raylake.api;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.arrow.vector.types.pojo.Schema;

/** What a write did. Immutable and thread-safe. Raylake implements this, and may add methods. */
public interface WriteSummary {
  /**
   * Returns false if the table was left as it was: mode ignore, a repeated write id, a dry run or
   * no rows.
   */
  boolean committed();

  /** Returns the number of the dataset's rows that were written: those inserted and updated. */
  long rows();

  /** Returns the number of rows written that replaced none by key. */
  long rowsInserted();

  /** Returns the number of rows that an upsert wrote in place of others. */
  long rowsUpdated();

  /**
   * Returns the number of rows removed and not replaced by key. A file that is dropped whole counts
   * as its metadata says, which for another writer's file may be nothing or too much.
   */
  long rowsDeleted();

  /** Returns the number of bad rows that went to a file of their own, not to the table. */
  long rowsSetAside();

  /** Returns the table's schema after the write, or empty if the write never settled one. */
  Optional<Schema> schema();

  /** Returns, in words for people, each way in which the schema differs from that before. */
  List<String> schemaChanges();

  /** Returns the number of data files that left the table. */
  long filesRemoved();

  /** Returns how often a task was started again. */
  int taskRetries();

  /**
   * Returns how often a catalog renewed the table's credentials, since their actor last started.
   */
  int credentialRefreshes();

  /** Returns the time of each phase, in order: plan, write, rewrite and commit. */
  Map<String, Duration> phases();

  /** Returns the number of data files added. */
  long files();

  /** Returns the size of the data files added. */
  long bytes();

  /** Returns the Delta version or Iceberg snapshot id after the write, if there is one. */
  OptionalLong version();

  /** Returns the time from opening the table to the end of the commit. */
  Duration duration();
}
