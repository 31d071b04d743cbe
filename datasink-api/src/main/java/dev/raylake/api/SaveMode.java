package dev.raylake.api;

/** What a write does if its table exists. A missing table is created in every mode. */
public enum SaveMode {
  /** Adds the rows. */
  APPEND,
  /** Replaces the table's rows. */
  OVERWRITE,
  /** Fails with an {@link InvalidInputException}. */
  ERROR,
  /** Writes nothing. */
  IGNORE,
  /** Adds the rows, and removes those that have the same key. Not for a plain folder. */
  UPSERT
}
