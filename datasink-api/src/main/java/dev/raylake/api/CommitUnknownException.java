package dev.raylake.api;

import org.jspecify.annotations.Nullable;

/**
 * A commit was sent, and whether it landed could not be found out. No file was deleted. Running the
 * write again is safe only if it has a {@link WriteId}.
 */
public final class CommitUnknownException extends RaylakeException {
  private static final long serialVersionUID = 1L;

  public CommitUnknownException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
