package dev.raylake.files.internal.write;

import dev.raylake.api.WriteSummary;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** What a finished write reports. */
public record Summary(
    boolean committed, long rows, long files, long bytes, OptionalLong version, Duration duration)
    implements WriteSummary {

  public static Summary of(TableWrite.Outcome outcome, List<WrittenFile> written, long startNanos) {
    List<WrittenFile> added = outcome.committed() ? written : List.of();
    return new Summary(
        outcome.committed(),
        added.stream().mapToLong(WrittenFile::rows).sum(),
        added.size(),
        added.stream().mapToLong(WrittenFile::size).sum(),
        outcome.version(),
        Duration.ofNanos(System.nanoTime() - startNanos));
  }
}
