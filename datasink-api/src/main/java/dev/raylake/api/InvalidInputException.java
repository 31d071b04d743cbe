package dev.raylake.api;

import org.jspecify.annotations.Nullable;

/**
 * The data, a path, an option or a caller's function is at fault. Nothing was committed, and the
 * same call would fail again.
 */
public final class InvalidInputException extends RaylakeException {
  private static final long serialVersionUID = 1L;

  public InvalidInputException(String message) {
    super(message);
  }

  public InvalidInputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
