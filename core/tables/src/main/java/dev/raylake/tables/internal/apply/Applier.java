package dev.raylake.tables.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.TaskContext;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.storage.internal.Location;
import dev.raylake.tables.internal.feed.ChangeType;
import dev.raylake.tables.internal.format.DeleteWriter;
import dev.raylake.tables.internal.format.WrittenDeletes;
import dev.raylake.tables.internal.match.Matcher;
import dev.raylake.tables.internal.rules.IdentityCounter;
import dev.raylake.tables.internal.scan.TableReader;
import dev.raylake.tables.internal.write.DataWriter;
import dev.raylake.tables.internal.write.FileNames;
import dev.raylake.tables.internal.write.WrittenFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Writes one task's share of a change. Not thread-safe. */
public final class Applier implements AutoCloseable {
  private static final int MAX_UPLOADING = 8;

  /** The files that replace one of the table's, which upload while the next is rewritten. */
  private record Rewritten(DataWriter writer, int origin, boolean staysInPartition) {}

  private final ApplyRules rules;
  private final FileNames names;
  private final BufferAllocator allocator;
  private final IdentityCounter identities;
  private final FeedWriter feed;

  /** Takes inserted rows, and updated rows whose old ones are marked. */
  private final DataWriter newRows;

  private final Deque<Rewritten> uploading = new ArrayDeque<>();
  private final List<WrittenFile> added = new ArrayList<>();
  private final Map<Location, Integer> origins = new HashMap<>();
  private final List<Integer> removed = new ArrayList<>();
  private final Map<Integer, DeleteWriter.Deletion> deletions = new LinkedHashMap<>();
  private long inserted;
  private long updated;
  private long deleted;

  public Applier(ApplyRules rules, FileNames names, TaskContext context) {
    this.rules = rules;
    this.names = names;
    this.allocator = context.allocator();
    this.identities = IdentityCounter.of(context);
    this.feed = new FeedWriter(rules.feed(), names);
    this.newRows = new DataWriter(rules.plan(), names);
  }

  /** Inserts the rows of a matcher's source that matched none. */
  public void insert(Matcher matcher, List<Column> source) {
    matcher.forEachInsert(
        (rows, action) -> {
          ColumnBlock block = rules.inserts().get(action).of(source, rows, identities, allocator);
          newRows.write(block);
          feed.write(block, ChangeType.INSERT);
          inserted += rows.size();
        });
  }

  /** Changes those of the files that have a verdict. Takes them in the order of their numbers. */
  public void change(List<TargetFile> files, Verdicts verdicts) {
    List<TargetFile> touched =
        files.stream().filter(file -> verdicts.marks().containsKey(file.number())).toList();
    try (TableReader.Queue queue =
        rules.reader().queueWithPositions(touched.stream().map(TargetFile::file).toList())) {
      for (TargetFile file : touched) {
        Verdicts.Marks marks = requireNonNull(verdicts.marks().get(file.number()));
        if (rules.deleteWriter() == null) {
          rewrite(queue, file, marks, verdicts);
        } else {
          mark(queue, file, marks, verdicts);
        }
        updated += marks.updated().getLongCardinality();
        deleted += marks.deleted().getLongCardinality();
      }
    }
  }

  private void rewrite(
      TableReader.Queue queue, TargetFile file, Verdicts.Marks marks, Verdicts verdicts) {
    boolean movesRows = rules.movesRows();
    DataWriter writer = new DataWriter(rules.plan(), names);
    uploading.add(new Rewritten(writer, file.number(), !movesRows || marks.updated().isEmpty()));
    Cursors.drain(
        queue.open(file.file(), allocator),
        stored -> {
          BitSet changed = rowsAt(stored, marks.updated());
          BitSet gone = rowsAt(stored, marks.deleted());
          ColumnBlock block = recorded(stored, changed, gone);
          BitSet staying = (BitSet) gone.clone();
          staying.flip(0, Math.toIntExact(block.rowCount()));
          if (rules.updates().replaceWholeRows()) {
            // Nothing can be copied. Written apart, the other rows keep their dictionaries.
            staying.andNot(changed);
            writer.write(unchanged(block.keep(staying)), file.inOnePartition());
            writer.write(allUpdated(block.keep(changed), file, verdicts));
          } else {
            writer.write(
                updated(block, file, changed, verdicts).keep(staying),
                file.inOnePartition() && (!movesRows || changed.isEmpty()));
          }
          feed.endBlock();
        });
    writer.finishFiles();
    removed.add(file.number());
    awaitRewritten(MAX_UPLOADING);
  }

  private void awaitRewritten(int left) {
    while (uploading.size() > left) {
      Rewritten oldest = uploading.remove();
      try (DataWriter writer = oldest.writer) {
        for (WrittenFile written : writer.finish().files()) {
          added.add(written);
          if (oldest.staysInPartition) {
            origins.put(written.location(), oldest.origin);
          }
        }
      }
    }
  }

  private void mark(
      TableReader.Queue queue, TargetFile file, Verdicts.Marks marks, Verdicts verdicts) {
    long[] live = {0};
    Cursors.drain(
        queue.open(file.file(), allocator),
        block -> {
          live[0] += block.rowCount();
          BitSet changed = rowsAt(block, marks.updated());
          BitSet gone = rules.feed() == null ? new BitSet() : rowsAt(block, marks.deleted());
          newRows.write(allUpdated(recorded(block, changed, gone).keep(changed), file, verdicts));
          feed.endBlock();
        });
    RoaringBitmap positions = RoaringBitmap.or(marks.deleted(), marks.updated());
    if (positions.getLongCardinality() == live[0]) {
      removed.add(file.number());
    } else {
      positions.or(rules.reader().deletedPositions(file.file(), allocator));
      deletions.put(file.number(), new DeleteWriter.Deletion(file.file(), positions));
    }
  }

  private ColumnBlock unchanged(ColumnBlock rows) {
    List<Column> schema = rules.updates().schema();
    return rows.select(
        IntStream.range(0, schema.size()).boxed().toList(),
        List.copyOf(rows.columns().subList(0, schema.size())));
  }

  private ColumnBlock allUpdated(ColumnBlock rows, TargetFile file, Verdicts verdicts) {
    BitSet all = new BitSet();
    all.set(0, Math.toIntExact(rows.rowCount()));
    return updated(rows, file, all, verdicts);
  }

  private ColumnBlock updated(
      ColumnBlock rows, TargetFile file, BitSet changed, Verdicts verdicts) {
    return feed.recordingUpdates(
        new UpdatedBlock(rows, file.number(), changed, rules.updates(), verdicts), changed);
  }

  private ColumnBlock recorded(ColumnBlock stored, BitSet changed, BitSet gone) {
    return feed.recording(
        feed.recording(stored, gone, ChangeType.DELETE), changed, ChangeType.UPDATE_PREIMAGE);
  }

  /** Returns the rows of a block that have these positions in its file. */
  private static BitSet rowsAt(ColumnBlock block, RoaringBitmap positions) {
    BitSet rows = new BitSet();
    if (positions.isEmpty()) {
      return rows;
    }
    PeekableIntIterator wanted = positions.getIntIterator();
    int[] offset = {0};
    Cursors.drain(
        block.read(List.of(block.columns().size() - 1)),
        batch -> {
          long[] stored = ((LongValues) batch.column(0)).longs();
          wanted.advanceIfNeeded((int) stored[0]);
          while (wanted.hasNext() && wanted.peekNext() <= stored[stored.length - 1]) {
            rows.set(offset[0] + Arrays.binarySearch(stored, wanted.next()));
          }
          offset[0] += stored.length;
        });
    return rows;
  }

  /** Publishes the open files and the deleted positions. */
  public Applied finish() {
    newRows.finishFiles();
    awaitRewritten(0);
    added.addAll(newRows.finish().files());
    Map<Integer, WrittenDeletes> marked = new LinkedHashMap<>();
    if (!deletions.isEmpty()) {
      Iterator<WrittenDeletes> written =
          requireNonNull(rules.deleteWriter())
              .write(List.copyOf(deletions.values()), rules.plan().storage(), names)
              .iterator();
      deletions.keySet().forEach(file -> marked.put(file, written.next()));
    }
    return new Applied(
        added,
        feed.finish(),
        identities.used(),
        origins,
        removed,
        marked,
        inserted,
        updated,
        deleted);
  }

  @Override
  public void close() {
    try (feed;
        newRows) {
      uploading.forEach(rewritten -> rewritten.writer.close());
    }
  }
}
