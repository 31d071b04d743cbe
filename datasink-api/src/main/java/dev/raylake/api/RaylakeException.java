package dev.raylake.api;

import org.jspecify.annotations.Nullable;

/** A read or write failed. The message names the cause and, where there is one, the remedy. */
public class RaylakeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public RaylakeException(String message) {
    super(message);
  }

  public RaylakeException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
