package dev.raylake.tables.internal.change;

import dev.raylake.api.Cursor;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.TaskContext;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.tables.internal.apply.Applied;
import dev.raylake.tables.internal.apply.Applier;
import dev.raylake.tables.internal.apply.ApplyRules;
import dev.raylake.tables.internal.apply.TargetFile;
import dev.raylake.tables.internal.apply.Verdicts;
import dev.raylake.tables.internal.match.MatchRules;
import dev.raylake.tables.internal.match.Matcher;
import dev.raylake.tables.internal.match.Segment;
import dev.raylake.tables.internal.match.SegmentWriter;
import dev.raylake.tables.internal.scan.TableReader;
import dev.raylake.tables.internal.write.FileNames;
import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The steps of a change that run in tasks.
 *
 * @param reader gives the table's rows for matching, and the storage for temporary files
 * @param distinctSource whether a key that the source has twice is refused, and one that the table
 *     has twice ends up once
 * @param memory about how many bytes of rows one structure of a task may hold
 */
record ChangeTasks(
    MatchRules match, ApplyRules apply, TableReader reader, boolean distinctSource, long memory)
    implements Serializable {
  /**
   * What a task did.
   *
   * @param matched the rows of its source that met a row of the table
   * @param decisions those that it left for other tasks to carry out
   */
  record Done(Applied applied, BitSet matched, long matchedCount, List<Segment> decisions)
      implements Serializable {}

  /** Matches some files with all of a small source, and changes them. */
  Rewriter.Task<Done> matchAndChange(List<TargetFile> files, SourceRows source) {
    return (context, names) -> {
      try (Verdicts verdicts = new Verdicts(memory)) {
        BitSet matched = decide(files, source, verdicts, context.allocator());
        return new Done(change(files, verdicts, context, names), matched, 0, List.of());
      }
    };
  }

  /** A method of its own, so that the source is freed before files are written. */
  private BitSet decide(
      List<TargetFile> files, SourceRows source, Verdicts verdicts, BufferAllocator allocator) {
    Matcher matcher = checked(source.open(allocator));
    Cursors.drain(read(files, allocator), rows -> matcher.decide(rows, verdicts::add));
    return matcher.matchedInSource();
  }

  /** Inserts the rows of a small source that no task matched. */
  Rewriter.Task<Done> insertOthers(SourceRows source, BitSet matched) {
    return (context, names) -> {
      Matcher matcher = checked(source.open(context.allocator()));
      matcher.matchedInSource().or(matched);
      try (Applier applier = new Applier(apply, names, context)) {
        applier.insert(matcher, match.source());
        return new Done(applier.finish(), new BitSet(), matched.cardinality(), List.of());
      }
    };
  }

  Rewriter.Task<Segment[]> splitSource(SourceRows source, int buckets) {
    return (context, names) ->
        split(
            source.open(context.allocator()),
            segmentWriter(buckets, names),
            rows -> match.bucketsOfSource(rows, buckets));
  }

  Rewriter.Task<Segment[]> splitTable(List<TargetFile> files, int buckets) {
    return (context, names) ->
        split(
            read(files, context.allocator()),
            segmentWriter(buckets, names),
            rows -> match.bucketsOfTable(rows, buckets));
  }

  private static Segment[] split(
      Cursor<Batch> rows, SegmentWriter writer, Function<Batch, int[]> buckets) {
    Cursors.drain(rows, batch -> writer.add(batch, buckets.apply(batch)));
    return writer.finish().toArray(Segment[]::new);
  }

  /** The rows of both sides whose keys hash alike. */
  record Bucket(List<Segment> source, List<Segment> table) implements Serializable {}

  /**
   * Matches buckets one after another, inserts, and splits the decisions by the share that has
   * their file.
   */
  Rewriter.Task<Done> matchBuckets(List<Bucket> buckets, int[] shareOfFile, int shares) {
    return (context, names) -> {
      SegmentWriter decisions = segmentWriter(shares, names);
      long matched = 0;
      try (Applier applier = new Applier(apply, names, context)) {
        for (Bucket bucket : buckets) {
          Matcher matcher = checked(Segment.read(bucket.source, reader.storage()));
          Cursors.drain(
              Segment.read(bucket.table, reader.storage()),
              rows ->
                  matcher.decide(
                      rows,
                      decided ->
                          decisions.add(
                              decided,
                              Arrays.stream(((LongValues) decided.column(0)).longs())
                                  .mapToInt(address -> shareOfFile[MatchRules.file(address)])
                                  .toArray())));
          applier.insert(matcher, match.source());
          matched += matcher.matchedInSource().cardinality();
        }
        return new Done(applier.finish(), new BitSet(), matched, decisions.finish());
      }
    };
  }

  /** Changes some files as other tasks decided. */
  Rewriter.Task<Done> changeAsDecided(List<TargetFile> files, List<Segment> decisions) {
    return (context, names) -> {
      try (Verdicts verdicts = new Verdicts(memory / 2)) {
        Cursors.drain(Segment.read(decisions, reader.storage()), verdicts::add);
        return new Done(change(files, verdicts, context, names), new BitSet(), 0, List.of());
      }
    };
  }

  private Applied change(
      List<TargetFile> files, Verdicts verdicts, TaskContext context, FileNames names) {
    try (Applier applier = new Applier(apply, names, context)) {
      applier.change(files, verdicts);
      return applier.finish();
    }
  }

  private Matcher checked(Cursor<Batch> source) {
    Matcher matcher = new Matcher(match, source, distinctSource);
    Optional<String> repeated = distinctSource ? matcher.repeatedKey() : Optional.empty();
    if (repeated.isPresent()) {
      throw new InvalidInputException(
          "The data has the key "
              + repeated.get()
              + " more than once. An upsert cannot choose between those rows; remove the duplicates.");
    }
    return matcher;
  }

  private Cursor<Batch> read(List<TargetFile> files, BufferAllocator allocator) {
    TableReader.Queue queue =
        reader.queueWithPositions(files.stream().map(TargetFile::file).toList());
    return Cursors.onClose(
        Cursors.flatMap(
            Cursor.of(files),
            (TargetFile file) -> match.read(reader, queue, file.file(), file.number(), allocator)),
        queue::close);
  }

  private SegmentWriter segmentWriter(int buckets, FileNames names) {
    return new SegmentWriter(
        reader.storage(),
        () -> apply.plan().layout().root().resolve(names.next()),
        buckets,
        memory);
  }
}
