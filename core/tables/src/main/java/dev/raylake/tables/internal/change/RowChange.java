package dev.raylake.tables.internal.change;

import static java.util.stream.Collectors.groupingBy;

import dev.raylake.api.InvalidInputException;
import dev.raylake.api.internal.Packing;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.storage.internal.Location;
import dev.raylake.tables.internal.apply.Applied;
import dev.raylake.tables.internal.apply.ApplyRules;
import dev.raylake.tables.internal.apply.TargetFile;
import dev.raylake.tables.internal.apply.Updates;
import dev.raylake.tables.internal.format.Changes;
import dev.raylake.tables.internal.format.DeleteWriter;
import dev.raylake.tables.internal.match.MatchRules;
import dev.raylake.tables.internal.match.Segment;
import dev.raylake.tables.internal.rules.IdentityCounter;
import dev.raylake.tables.internal.scan.ListedFile;
import dev.raylake.tables.internal.scan.TableFile;
import dev.raylake.tables.internal.scan.TableReader;
import dev.raylake.tables.internal.scan.TableSource;
import dev.raylake.tables.internal.write.FilePlan;
import dev.raylake.tables.internal.write.WrittenFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one mechanism of upsert, delete, update, merge and filtered overwrite, on the driver.
 *
 * <p>A small source goes whole to each task, which matches and changes its own files. A large one
 * and the table's keys are split into buckets, which tasks match; each decision then goes to the
 * task that has its file. Either way, each side is read a fixed number of times.
 */
final class RowChange {
  /**
   * All that the tasks changed.
   *
   * @param sourceRowsMatched exact if the source had to be distinct or there are inserts
   */
  record Result(
      List<WrittenFile> added,
      List<WrittenFile> changeFiles,
      Map<String, Long> identitiesUsed,
      List<ListedFile> removed,
      List<Changes.Marked> marked,
      Map<Location, ListedFile> origins,
      long rowsInserted,
      long rowsUpdated,
      long rowsDeleted,
      long sourceRowsMatched) {
    /** Returns these as a commit, with files that were written or chosen whole besides. */
    Changes with(Changes others, Set<String> read) {
      return new Changes(
              others.operation(),
              others.schema(),
              Stream.concat(others.added().stream(), added.stream()).toList(),
              Stream.concat(others.removed().stream(), removed.stream()).toList(),
              others.conflictsWith(),
              others.parameters(),
              origins,
              marked,
              read)
          .withChangeFiles(changeFiles)
          .usingIdentities(identitiesUsed);
    }
  }

  private final Rewriter rewriter;
  private final List<ListedFile> files;
  private final List<TargetFile> targets;
  private final SourceRows source;
  private final SourceSize size;
  private final ChangeTasks tasks;
  private final List<ChangeTasks.Done> done = new ArrayList<>();

  private RowChange(
      Rewriter rewriter,
      Changes.Operation operation,
      BoundChange change,
      List<ListedFile> files,
      SourceRows source) {
    this.rewriter = rewriter;
    this.files = files;
    this.source = source;
    this.targets =
        IntStream.range(0, files.size())
            .mapToObj(
                i -> new TargetFile(i, files.get(i).toRead(), files.get(i).partition().isPresent()))
            .toList();
    this.size = SourceSize.measure(rewriter, source);
    MatchRules match = change.matchRules();
    Updates updates = rewriter.lineage().map(change.updates()::with).orElseGet(change::updates);
    DeleteWriter deleteWriter = rewriter.table().deleteWriter(operation).orElse(null);
    boolean changesStoredRows =
        !(match.matched().isEmpty() && match.notMatchedBySource().isEmpty());
    boolean copiesRows =
        !updates.clauses().isEmpty() || (deleteWriter == null && changesStoredRows);

    // Readers work out the rest from the files and deletion vectors that come and go.
    boolean needsFeed = copiesRows || (changesStoredRows && !operation.onlyRemovesRows());
    FilePlan feed = needsFeed ? rewriter.feedPlan().orElse(null) : null;

    if ((copiesRows || feed != null) && !files.isEmpty()) {
      TableSource.requireReadable(rewriter.schema(), "");
    }
    List<Column> readable =
        rewriter.schema().stream().filter(column -> !column.type().hasOpaque()).toList();
    TableReader reader =
        rewriter.table().scan().map(scan -> scan.reader(readable)).orElse(source.reader());
    this.tasks =
        new ChangeTasks(
            match,
            new ApplyRules(
                rewriter.moving(reader),
                rewriter
                    .plan()
                    .forRewrite(
                        copiesRows ? rewriter.storedSchema() : rewriter.schema(),
                        rewriter.plan().order()),
                deleteWriter,
                feed,
                updates,
                change.inserts()),
            reader,
            operation == Changes.Operation.UPSERT,
            size.memory());
  }

  /** Runs a change on the files that it may concern. */
  static Result run(
      Rewriter rewriter,
      Changes.Operation operation,
      BoundChange change,
      List<ListedFile> files,
      SourceRows source) {
    RowChange run = new RowChange(rewriter, operation, change, files, source);
    if (run.size.fitsInATask(run.isSparse())) {
      run.withSmallSource();
      if (run.updatedARepeatedKey()) {
        run.discard();
        run.inBuckets();
      }
    } else {
      run.inBuckets();
    }
    return run.result();
  }

  /** An upsert leaves one row of each key. Only in buckets do all rows of a key meet. */
  private boolean updatedARepeatedKey() {
    Result result = result();
    return tasks.distinctSource() && result.rowsUpdated > result.sourceRowsMatched;
  }

  private void discard() {
    Result result = result();
    Stream.concat(result.added.stream(), result.changeFiles.stream())
        .forEach(file -> rewriter.noteTemporary(file.location()));
    result.marked.forEach(marked -> rewriter.noteTemporary(marked.deletes().location()));
    done.clear();
  }

  private List<List<TargetFile>> shares(int count) {
    return Packing.pack(targets, target -> target.file().size(), count);
  }

  private long tableRows() {
    return files.stream().mapToLong(file -> file.rows().orElse(0)).sum();
  }

  private boolean isSparse() {
    return !tasks.match().key().isEmpty() && tableRows() >= SourceSize.SPARSE * source.rows();
  }

  private void withSmallSource() {
    // Each task loads the source, so there are no more of them than the table's size is worth.

    long worth =
        source.rows() == 0
            ? Rewriter.PARALLELISM
            : Math.min(Rewriter.PARALLELISM, tableRows() / (SourceSize.SPARSE * source.rows()));
    int count = (int) Math.max(worth, (long) size.cores() * rewriter.nodeCount());
    done.addAll(
        rewriter.run(
            shares(count).stream().map(share -> tasks.matchAndChange(share, source)).toList()));
    if (source.rows() > 0 && (tasks.distinctSource() || !tasks.match().notMatched().isEmpty())) {
      BitSet matched = new BitSet();
      done.forEach(task -> matched.or(task.matched()));
      done.addAll(rewriter.run(List.of(tasks.insertOthers(source, matched))));
    }
  }

  private void inBuckets() {
    if (tasks.match().key().isEmpty()) {
      throw new InvalidInputException(
          "The source has about "
              + source.rows()
              + " rows, too many to compare with each of the table's. Give ON an equality between the two, such as t.id = s.id, joined to the rest by AND.");
    }
    int count = size.buckets();
    int parallelism = Math.max(Rewriter.PARALLELISM, size.cores() * rewriter.nodeCount());
    List<List<TargetFile>> shares = shares(parallelism);
    List<Rewriter.Task<Segment[]>> splits = new ArrayList<>();
    Packing.pack(source.files(), TableFile::size, parallelism)
        .forEach(some -> splits.add(tasks.splitSource(source.withFiles(some), count)));
    int ofSource = splits.size();
    shares.forEach(share -> splits.add(tasks.splitTable(share, count)));
    List<Segment[]> segments = rewriter.run(splits);
    Map<Integer, List<Segment>> sourceSide =
        byBucket(segments.subList(0, ofSource).stream().flatMap(Arrays::stream));
    Map<Integer, List<Segment>> tableSide =
        byBucket(segments.subList(ofSource, segments.size()).stream().flatMap(Arrays::stream));

    List<ChangeTasks.Bucket> buckets =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new ChangeTasks.Bucket(
                        sourceSide.getOrDefault(i, List.of()),
                        tableSide.getOrDefault(i, List.of())))
            .toList();
    int[] shareOfFile =
        IntStream.range(0, shares.size())
            .flatMap(i -> shares.get(i).stream().mapToInt(file -> i))
            .toArray();
    done.addAll(
        rewriter.run(
            Packing.pack(buckets, RowChange::storedSize, parallelism).stream()
                .map(some -> tasks.matchBuckets(some, shareOfFile, shares.size()))
                .toList()));

    Map<Integer, List<Segment>> decisions =
        byBucket(done.stream().flatMap(task -> task.decisions().stream()));
    done.addAll(
        rewriter.run(
            decisions.entrySet().stream()
                .map(share -> tasks.changeAsDecided(shares.get(share.getKey()), share.getValue()))
                .toList()));
  }

  /** Also notes the segments' files, which go when the write ends. */
  private Map<Integer, List<Segment>> byBucket(Stream<Segment> segments) {
    Map<Integer, List<Segment>> byBucket = segments.collect(groupingBy(Segment::bucket));
    byBucket
        .values()
        .forEach(bucket -> bucket.forEach(segment -> rewriter.noteTemporary(segment.file())));
    return byBucket;
  }

  private static long storedSize(ChangeTasks.Bucket bucket) {
    return Stream.concat(bucket.source().stream(), bucket.table().stream())
        .mapToLong(Segment::length)
        .sum();
  }

  private Result result() {
    List<Applied> all = done.stream().map(ChangeTasks.Done::applied).toList();
    List<WrittenFile> added = new ArrayList<>();
    List<ListedFile> removed = new ArrayList<>();
    List<Changes.Marked> marked = new ArrayList<>();
    Map<Location, ListedFile> origins = new HashMap<>();
    for (Applied task : all) {
      added.addAll(task.added());
      task.removed().forEach(file -> removed.add(files.get(file)));
      task.marked()
          .forEach((file, deletes) -> marked.add(new Changes.Marked(files.get(file), deletes)));
      noteOrigins(task, origins);
    }
    return new Result(
        added,
        all.stream().flatMap(task -> task.changeFiles().stream()).toList(),
        IdentityCounter.highest(all.stream().map(Applied::identitiesUsed)),
        removed,
        marked,
        origins,
        all.stream().mapToLong(Applied::rowsInserted).sum(),
        all.stream().mapToLong(Applied::rowsUpdated).sum(),
        all.stream().mapToLong(Applied::rowsDeleted).sum(),
        done.stream().mapToLong(ChangeTasks.Done::matchedCount).sum());
  }

  /**
   * Where a task cannot name a new file's origin, that is any file that it touched in the same
   * partition.
   */
  private void noteOrigins(Applied task, Map<Location, ListedFile> origins) {
    Map<List<@Nullable Object>, ListedFile> byPartition = new HashMap<>();
    Stream.concat(task.removed().stream(), task.marked().keySet().stream())
        .map(files::get)
        .forEach(file -> file.partition().ifPresent(partition -> byPartition.put(partition, file)));
    for (WrittenFile file :
        Stream.concat(task.added().stream(), task.changeFiles().stream()).toList()) {
      Integer named = task.origins().get(file.location());
      ListedFile origin = named == null ? byPartition.get(file.partition()) : files.get(named);
      if (origin != null) {
        origins.put(file.location(), origin);
      }
    }
  }
}
