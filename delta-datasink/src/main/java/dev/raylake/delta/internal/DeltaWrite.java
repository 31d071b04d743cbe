package dev.raylake.delta.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.raylake.api.CommitConflictException;
import dev.raylake.api.CommitUnknownException;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.SaveMode;
import dev.raylake.api.SchemaMode;
import dev.raylake.delta.DeltaWriteOptions;
import dev.raylake.files.internal.model.Column;
import dev.raylake.files.internal.schema.SchemaRules;
import dev.raylake.files.internal.write.FilePlan;
import dev.raylake.files.internal.write.HiveLayout;
import dev.raylake.files.internal.write.TableWrite;
import dev.raylake.files.internal.write.WrittenFile;
import dev.raylake.storage.internal.Backoff;
import dev.raylake.storage.internal.StorageErrors;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.Metadata;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One write to a Delta table: what it may do, and how it lands among other writers' commits. */
public final class DeltaWrite implements TableWrite {
  private static final int MAX_LOST_RACES = 1000;
  private static final int MAX_UNANSWERED = 5;
  private static final Set<String> RESERVED_METADATA =
      Set.of(
          "timestamp",
          "inCommitTimestamp",
          "txnId",
          "operation",
          "operationParameters",
          "operationMetrics",
          "engineInfo",
          "isBlindAppend",
          "readVersion",
          "version");

  private final DeltaLog log;
  private final DeltaWriteOptions options;
  private final UUID write;
  private final Optional<SnapshotImpl> read;
  private final LogCommitter committer;
  private @Nullable DeltaTarget planned;

  /** Opens the newest version. */
  public DeltaWrite(DeltaLog log, DeltaWriteOptions options, UUID write) {
    this(log, log.latest(), options, write);
  }

  DeltaWrite(DeltaLog log, Optional<SnapshotImpl> read, DeltaWriteOptions options, UUID write) {
    this.log = log;
    this.options = options;
    this.write = write;
    this.read = read;
    this.committer = new LogCommitter(log, write);
    for (String key : options.commitMetadata().keySet()) {
      if (RESERVED_METADATA.contains(key)) {
        throw new InvalidInputException(
            "The commit metadata key '" + key + "' is one of Delta's own. Choose another.");
      }
    }
  }

  @Override
  public Optional<Outcome> alreadyDone() {
    return read.filter(this::makesNeedless)
        .map(snapshot -> new Outcome(false, OptionalLong.of(snapshot.getVersion())));
  }

  private boolean makesNeedless(SnapshotImpl snapshot) {
    return options.mode() == SaveMode.IGNORE
        || options
            .writeId()
            .filter(
                id ->
                    log.kernel(() -> snapshot.getLatestTransactionVersion(log.engine(), id.name()))
                            .orElse(Long.MIN_VALUE)
                        >= id.version())
            .isPresent();
  }

  private DeltaTarget target() {
    if (planned == null) {
      if (read.isPresent() && options.mode() == SaveMode.ERROR) {
        throw new InvalidInputException(
            "The Delta table "
                + log.root()
                + " already exists, and the mode is error. Use mode append or overwrite.");
      }
      planned = new DeltaTarget(log, read, options, write);
      requireAllowed(planned, defaultChange());
    }
    return planned;
  }

  private void requireAllowed(DeltaTarget target, DeltaChange change) {
    if (target.snapshot().isPresent() && change.removesFiles() && change.changesData()) {
      DeltaFeatures.requireRowsChangeable(log, target.properties());
    }
  }

  private DeltaChange defaultChange() {
    return options.mode() == SaveMode.OVERWRITE ? DeltaChange.OVERWRITE : DeltaChange.APPEND;
  }

  @Override
  public FilePlan plan() {
    return target().plan();
  }

  @Override
  public void check(List<Column> schema) {
    var unused = target().protocolFor(target().metadataFor(schema));
  }

  @Override
  public Outcome commit(List<Column> schema, List<WrittenFile> files) {
    return commit(schema, files, defaultChange());
  }

  Outcome commit(List<Column> resolved, List<WrittenFile> files, DeltaChange change) {
    DeltaTarget target = target();
    requireAllowed(target, change);
    if (files.isEmpty() && read.isPresent() && !change.removesFiles()) {
      return new Outcome(false, OptionalLong.of(target.version()));
    }
    // No rows are no reason to change a schema, unless the caller asked to replace it.
    boolean keepsSchema =
        files.isEmpty()
            && read.isPresent()
            && (resolved.isEmpty() || options.schemaMode() != SchemaMode.OVERWRITE);
    List<Column> schema = keepsSchema ? target.columns() : resolved;
    if (schema.isEmpty()) {
      throw new InvalidInputException(
          "Cannot create " + log.root() + ": the data has no rows, and its schema is unknown.");
    }
    int unanswered = 0;
    for (int lost = 0; lost < MAX_LOST_RACES; ) {
      try {
        new DeltaCommit(log, target, options, schema, files, change).attempt(committer);
      } catch (RuntimeException e) {
        if (committer.state() == LogCommitter.State.NOT_SENT) {
          throw log.translate(e);
        } else if (committer.state() == LogCommitter.State.IN_DOUBT
            && ++unanswered == MAX_UNANSWERED) {
          throw new CommitUnknownException(
              "It is unknown whether version "
                  + (target.version() + 1)
                  + " of "
                  + log.root()
                  + " was committed. "
                  + log.translate(e).getMessage()
                  + " No file was deleted. Look for txnId "
                  + write
                  + " in the table's history.",
              e);
        }
      }
      if (committer.state() == LogCommitter.State.LANDED) {
        return new Outcome(true, OptionalLong.of(target.version() + 1));
      } else if (committer.state() == LogCommitter.State.IN_DOUBT) {
        Backoff.pause(Duration.ofMillis(100), unanswered, Duration.ofSeconds(5));
        continue;
      }
      Backoff.pause(Duration.ofMillis(5), ++lost, Duration.ofMillis(500));
      SnapshotImpl latest = log.latest().orElseThrow(() -> conflict(0, "left no table"));
      if (makesNeedless(latest)) {
        return new Outcome(false, OptionalLong.of(latest.getVersion()));
      }
      target = rebase(target, latest, schema, change);
      schema = rebaseSchema(target, schema);
      committer.prepare(DeltaLog.JSON.createObjectNode());
    }
    throw new CommitConflictException(
        "Other writers committed to "
            + log.root()
            + " first, "
            + MAX_LOST_RACES
            + " times in a row. Nothing was written.");
  }

  /** Returns the table after the commits that came first, or fails if one of them conflicts. */
  private DeltaTarget rebase(
      DeltaTarget tried, SnapshotImpl latest, List<Column> schema, DeltaChange change) {
    if (tried.snapshot().isEmpty() && (options.mode() == SaveMode.ERROR || change.removesFiles())) {
      throw conflict(0, "created the table");
    }
    // Writers that race to create a table, or to make the same change to it, all land.
    Metadata ours = tried.metadataFor(schema);
    boolean redefined =
        tried
            .snapshot()
            .filter(
                before ->
                    !before.getMetadata().getId().equals(latest.getMetadata().getId())
                        || !List.of(before.getProtocol(), tried.protocolFor(ours))
                            .contains(latest.getProtocol())
                        || !List.of(tried.columns(), schema)
                            .contains(DeltaSchemas.columns(latest.getMetadata())))
            .isPresent();
    for (long version = tried.version() + 1;
        version <= latest.getVersion() && (redefined || change.removesFiles());
        version++) {
      Optional<JsonNode> found;
      try {
        found =
            log.findAction(
                version,
                action ->
                    change.conflictsWith(action)
                        || (redefined && (action.has("metaData") || action.has("protocol"))));
      } catch (IOException e) {
        throw StorageErrors.cannot("read version " + version + " of " + log.root(), e);
      }
      if (found.isPresent()) {
        throw conflict(
            version,
            change.conflictsWith(found.get())
                ? "changed the same rows"
                : "changed the table's schema or protocol");
      }
    }
    try {
      DeltaTarget next = new DeltaTarget(log, Optional.of(latest), options, write);
      requireAllowed(next, change);
      if (redefined
          || !DeltaSchemas.partitionColumns(next.metadataFor(rebaseSchema(next, schema)))
              .equals(DeltaSchemas.partitionColumns(ours))
          || ((HiveLayout) next.plan().layout()).storesPartitions()
              != ((HiveLayout) tried.plan().layout()).storesPartitions()) {
        throw conflict(latest.getVersion(), "left the table with another definition");
      }
      return next;
    } catch (InvalidInputException e) {
      throw conflict(
          latest.getVersion(),
          "changed the table so that this write no longer fits (" + e.getMessage() + ")");
    }
  }

  private List<Column> rebaseSchema(DeltaTarget next, List<Column> schema) {
    List<Column> rebased = schema.equals(next.columns()) ? schema : next.plan().resolve(schema);
    if (!SchemaRules.fits(schema, rebased)) {
      throw conflict(next.version(), "gave the table another schema");
    }
    return rebased;
  }

  private CommitConflictException conflict(long version, String what) {
    String who = "";
    try {
      JsonNode info = log.commitInfo(version);
      who =
          info.has("operation")
              ? " ("
                  + info.path("operation").asText()
                  + " by "
                  + info.path("engineInfo").asText("another writer")
                  + ")"
              : "";
    } catch (IOException e) {
      // The version alone names the commit.
    }
    return new CommitConflictException(
        "Version "
            + version
            + " of "
            + log.root()
            + who
            + " "
            + what
            + " while this write ran. Nothing was written; run it again.");
  }

  @Override
  public boolean mayHaveCommitted() {
    return committer.state() == LogCommitter.State.IN_DOUBT
        || committer.state() == LogCommitter.State.LANDED;
  }
}
