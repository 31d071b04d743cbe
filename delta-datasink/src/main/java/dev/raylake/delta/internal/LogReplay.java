package dev.raylake.delta.internal;

import dev.raylake.api.Cursor;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.storage.internal.Location;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.utils.FileStatus;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out a version's state from its checkpoint and the commits since. It holds only the keys of
 * those commits.
 */
final class LogReplay {
  /** Within so many actions of one commit, the last on a file counts, as it does for Spark. */
  private static final int WINDOW = 8192;

  private final DeltaLog log;
  private final List<Column> wanted;
  private final Set<String> kinds;
  private final Set<String> decided = new HashSet<>();

  private LogReplay(DeltaLog log, List<Column> wanted) {
    this.log = log;
    this.wanted = wanted;
    this.kinds = Set.copyOf(Column.names(wanted));
  }

  /**
   * Opens the newest action on each file, transaction and domain. The caller closes the cursor.
   *
   * @param wanted the {@linkplain CheckpointSchema columns} of the kinds to give
   */
  static Cursor<Action> of(DeltaLog log, SnapshotImpl snapshot, List<Column> wanted) {
    LogSegment segment = log.kernel(snapshot::getLogSegment);
    LogReplay replay = new LogReplay(log, wanted);
    List<Location> commits =
        new ArrayList<>(segment.getDeltas().stream().map(log::locate).toList());
    Collections.reverse(commits);
    LogFiles files = log.commitFiles(snapshot, commits);
    return Cursors.flatMap(
        Cursor.of(
            List.of(
                Cursors.onClose(
                    Cursors.flatMap(
                        Cursor.of(commits),
                        (Location file) -> replay.ofCommit(log.actions(file, files::open))),
                    files::close),
                Cursors.flatMap(
                    Cursor.of(segment.getCheckpoints()),
                    (FileStatus file) -> replay.ofCheckpoint(log.locate(file), file.getSize())))),
        (Cursor<Action> part) -> part);
  }

  private Cursor<Action> ofCommit(Cursor<Action> all) {
    Cursor<List<Action>> windows =
        () -> {
          List<Action> window =
              new ArrayList<>(
                  Stream.generate(all::next).takeWhile(Objects::nonNull).limit(WINDOW).toList());
          return window.isEmpty() ? null : window;
        };
    return Cursors.flatMap(
        Cursors.onClose(windows, all::close),
        window -> {
          Deque<Action> newest = new ArrayDeque<>();
          for (int i = window.size() - 1; i >= 0; i--) {
            String key = keyOf(window.get(i));
            if (key != null && decided.add(key) && kinds.contains(window.get(i).kind())) {
              newest.addFirst(window.get(i));
            }
          }
          return Cursor.of(newest);
        });
  }

  private Cursor<Action> ofCheckpoint(Location file, long size) {
    Cursor<Action> own =
        read(
            log,
            file,
            size,
            Stream.concat(wanted.stream(), Stream.of(CheckpointSchema.SIDECAR)).toList());
    return Cursors.map(
        Cursors.flatMap(
            own,
            action ->
                action.is(CheckpointSchema.SIDECAR.name())
                    ? read(
                        log,
                        sidecar(log, action),
                        action.fields().path("sizeInBytes").asLong(),
                        wanted)
                    : Cursor.of(List.of(action))),
        action ->
            kinds.contains(action.kind()) && (decided.isEmpty() || !decided.contains(keyOf(action)))
                ? action
                : null);
  }

  /** Returns the files to which a checkpoint of version 2 has moved its adds and removes. */
  static List<Location> sidecarsOf(DeltaLog log, Location checkpoint) {
    List<Location> sidecars = new ArrayList<>();
    Cursors.drain(
        Cursors.map(
            read(log, checkpoint, 0, List.of(CheckpointSchema.SIDECAR)),
            action -> action.is(CheckpointSchema.SIDECAR.name()) ? sidecar(log, action) : null),
        sidecars::add);
    return sidecars;
  }

  private static Location sidecar(DeltaLog log, Action action) {
    return FileAction.locate(
        log.folder().resolve("_sidecars"), action.fields().path("path").asText());
  }

  /** Takes the size of the file, or 0. */
  private static Cursor<Action> read(DeltaLog log, Location file, long size, List<Column> columns) {
    return file.name().endsWith(".json")
        ? log.actions(file)
        : CheckpointReader.read(log.storage(), file, size, columns);
  }

  private static @Nullable String keyOf(Action action) {
    return switch (action.kind()) {
      case Action.ADD, Action.REMOVE -> FileAction.of(action.fields()).identity();
      case Action.TXN -> "\0txn " + action.fields().path("appId").asText();
      case Action.DOMAIN -> "\0domain " + action.fields().path("domain").asText();
      default -> null;
    };
  }
}
