package dev.raylake;

import dev.raylake.api.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * One row, for a function. Immutable. Column names match in any letter case. Raylake implements
 * this, and may add methods.
 */
public interface Row {
  /** Returns a value as {@link Dataset#take} gives it. */
  @Nullable Object get(String column);

  /**
   * Returns a value as one of the types that {@link Raylake#fromRecords} lists.
   *
   * @throws InvalidInputException if that would change the value
   */
  <T> @Nullable T get(String column, Class<T> type);

  /** Returns the row as a record, by the rules of {@link Dataset#toRecords}. */
  <T extends Record> T as(Class<T> type);
}
