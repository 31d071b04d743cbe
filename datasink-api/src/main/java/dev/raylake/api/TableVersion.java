package dev.raylake.api;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which state of a table to read. Immutable and thread-safe. */
public final class TableVersion {
  private static final TableVersion LATEST = new TableVersion(null, null, null);

  private final @Nullable Long number;
  private final @Nullable Instant time;
  private final @Nullable String reference;

  private TableVersion(@Nullable Long number, @Nullable Instant time, @Nullable String reference) {
    this.number = number;
    this.time = time;
    this.reference = reference;
  }

  public static TableVersion latest() {
    return LATEST;
  }

  /** A Delta version or an Iceberg snapshot id. */
  public static TableVersion of(long number) {
    return new TableVersion(number, null, null);
  }

  /** The last state that was committed at or before a time. */
  public static TableVersion asOf(Instant time) {
    return new TableVersion(null, requireNonNull(time), null);
  }

  /** An Iceberg branch or tag. */
  public static TableVersion named(String branchOrTag) {
    return new TableVersion(null, null, requireNonNull(branchOrTag));
  }

  public Optional<Long> number() {
    return Optional.ofNullable(number);
  }

  public Optional<Instant> time() {
    return Optional.ofNullable(time);
  }

  public Optional<String> reference() {
    return Optional.ofNullable(reference);
  }
}
