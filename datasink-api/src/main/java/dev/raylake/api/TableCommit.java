package dev.raylake.api;

import java.time.Instant;
import java.util.Map;

/** One entry of a table's history. Immutable. Raylake implements this, and may add methods. */
public interface TableCommit {
  /** Returns the Delta version or Iceberg snapshot id. */
  long version();

  Instant time();

  /** Returns the operation in the format's own words, or the empty string. */
  String operation();

  /** Returns what else the writer recorded. Nested values have dotted keys. */
  Map<String, String> details();
}
