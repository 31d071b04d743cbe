package dev.raylake.api;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;

/**
 * How remote calls are repeated, with a random wait that doubles up to a limit. Immutable and
 * thread-safe. A default comes from an environment variable where that is set.
 */
public abstract class RetryConfig {
  private final int commitMaxAttempts;
  private final Duration commitMaxBackoff;
  private final int fileWriteMaxAttempts;
  private final Duration fileWriteMaxBackoff;
  private final List<String> retriedErrors;
  private final boolean credentialRefreshEnabled;

  protected RetryConfig(Builder<?> builder) {
    commitMaxAttempts = builder.commitMaxAttempts;
    commitMaxBackoff = builder.commitMaxBackoff;
    fileWriteMaxAttempts = builder.fileWriteMaxAttempts;
    fileWriteMaxBackoff = builder.fileWriteMaxBackoff;
    retriedErrors = builder.retriedErrors;
    credentialRefreshEnabled = builder.credentialRefreshEnabled;
    if (Math.min(commitMaxAttempts, fileWriteMaxAttempts) < 1
        || commitMaxBackoff.isNegative()
        || fileWriteMaxBackoff.isNegative()) {
      throw new InvalidInputException(
          "Attempts must be at least 1, and a backoff cannot be negative.");
    }
  }

  public final int commitMaxAttempts() {
    return commitMaxAttempts;
  }

  public final Duration commitMaxBackoff() {
    return commitMaxBackoff;
  }

  public final int fileWriteMaxAttempts() {
    return fileWriteMaxAttempts;
  }

  public final Duration fileWriteMaxBackoff() {
    return fileWriteMaxBackoff;
  }

  public final List<String> retriedErrors() {
    return retriedErrors;
  }

  public final boolean credentialRefreshEnabled() {
    return credentialRefreshEnabled;
  }

  /** Collects settings. Not thread-safe. */
  public abstract static class Builder<B extends Builder<B>> {
    private int commitMaxAttempts;
    private Duration commitMaxBackoff;
    private int fileWriteMaxAttempts;
    private Duration fileWriteMaxBackoff;
    private List<String> retriedErrors = List.of();
    private boolean credentialRefreshEnabled = true;

    /** Takes the starts of the environment variables' names. */
    protected Builder(String commitVariables, String fileWriteVariables) {
      commitMaxAttempts = (int) variable(commitVariables + "_MAX_ATTEMPTS", 5);
      commitMaxBackoff =
          Duration.ofMillis((long) (1000 * variable(commitVariables + "_RETRY_MAX_BACKOFF_S", 16)));
      fileWriteMaxAttempts = (int) variable(fileWriteVariables + "_MAX_ATTEMPTS", 10);
      fileWriteMaxBackoff =
          Duration.ofMillis(
              (long) (1000 * variable(fileWriteVariables + "_RETRY_MAX_BACKOFF_S", 32)));
    }

    private static double variable(String name, double otherwise) {
      String text = System.getenv(name);
      try {
        return text == null || text.isBlank() ? otherwise : Double.parseDouble(text);
      } catch (NumberFormatException e) {
        throw new InvalidInputException(name + " is '" + text + "', which is not a number.", e);
      }
    }

    protected abstract B self();

    /**
     * Sets the attempts of each call to a log or catalog. A lost race is not one. The default is 5.
     */
    public final B commitMaxAttempts(int attempts) {
      this.commitMaxAttempts = attempts;
      return self();
    }

    /** Sets the longest wait between those attempts. The default is 16 seconds. */
    public final B commitMaxBackoff(Duration backoff) {
      this.commitMaxBackoff = requireNonNull(backoff);
      return self();
    }

    /** Sets the attempts of each request for a data file. The default is 10. */
    public final B fileWriteMaxAttempts(int attempts) {
      this.fileWriteMaxAttempts = attempts;
      return self();
    }

    /** Sets the longest wait between those attempts. The default is 32 seconds. */
    public final B fileWriteMaxBackoff(Duration backoff) {
      this.fileWriteMaxBackoff = requireNonNull(backoff);
      return self();
    }

    /** Also retries the errors whose code or message contains one of these texts. */
    public final B retriedErrors(String... texts) {
      this.retriedErrors = List.of(texts);
      return self();
    }

    /** Sets whether a catalog's storage credentials are renewed. The default is true. */
    public final B credentialRefreshEnabled(boolean enabled) {
      this.credentialRefreshEnabled = enabled;
      return self();
    }
  }
}
