package dev.raylake.api;

import org.jspecify.annotations.Nullable;

/**
 * Another writer's commit, which the message names, made this write invalid. Nothing was committed,
 * so running the write again is safe.
 */
public final class CommitConflictException extends RaylakeException {
  private static final long serialVersionUID = 1L;

  public CommitConflictException(String message) {
    super(message);
  }

  public CommitConflictException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
