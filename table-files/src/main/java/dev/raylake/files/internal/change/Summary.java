package dev.raylake.files.internal.change;

import dev.raylake.api.WriteSummary;
import dev.raylake.files.internal.write.TableWrite;
import dev.raylake.files.internal.write.WrittenFile;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** What a finished write reports. */
public record Summary(
    boolean committed,
    long rows,
    long rowsUpdated,
    long rowsDeleted,
    long files,
    long bytes,
    long filesRemoved,
    OptionalLong version,
    int taskRetries,
    int credentialRefreshes,
    Map<String, Duration> phases)
    implements WriteSummary {

  public static Summary of(
      TableWrite.Outcome outcome,
      List<WrittenFile> written,
      Intent.Planned planned,
      int taskRetries,
      int credentialRefreshes,
      Map<String, Duration> phases) {
    if (!outcome.committed()) {
      return unchanged(outcome.version(), phases);
    }
    List<WrittenFile> added = planned.changes().added();
    return new Summary(
        true,
        written.stream().mapToLong(WrittenFile::rows).sum(),
        planned.rowsUpdated(),
        planned.rowsDeleted(),
        added.size(),
        added.stream().mapToLong(WrittenFile::size).sum(),
        planned.filesRemoved(),
        outcome.version(),
        taskRetries,
        credentialRefreshes,
        phases);
  }

  public static Summary unchanged(OptionalLong version, Map<String, Duration> phases) {
    return new Summary(false, 0, 0, 0, 0, 0, 0, version, 0, 0, phases);
  }

  @Override
  public long rowsInserted() {
    return rows - rowsUpdated;
  }

  @Override
  public Duration duration() {
    return phases.values().stream().reduce(Duration.ZERO, Duration::plus);
  }
}
