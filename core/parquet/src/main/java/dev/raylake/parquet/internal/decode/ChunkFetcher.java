package dev.raylake.parquet.internal.decode;

import static java.util.stream.Collectors.toSet;

import dev.raylake.storage.internal.ByteRange;
import dev.raylake.storage.internal.InputFile;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Tells a file in an object store which chunks are about to be read. It guesses that the same
 * columns are wanted of the row groups after them, in this file and the next.
 */
final class ChunkFetcher {
  private static final long BYTES_AHEAD = 32 << 20;
  private static final int ROW_GROUPS_AHEAD = 16;

  /** Up to this size, all of a row group costs less than a second request for more of it would. */
  private static final long SMALL_ROW_GROUP = 1 << 20;

  private record Upcoming(ChunkFetcher file, RowGroup rowGroup) {}

  private final InputFile input;
  private final boolean remote;
  private List<RowGroup> planned;
  private Supplier<List<ChunkFetcher>> laterFiles = List::of;

  private @Nullable RowGroup current;

  /** The index of the planned row group after the current one. */
  private int next;

  /** The columns of the current row group that may be copied, and are not fetched yet. */
  private final Set<List<String>> noted = new HashSet<>();

  ChunkFetcher(InputFile input, boolean remote, List<RowGroup> rowGroups) {
    this.remote = remote;
    this.input = input;
    this.planned = rowGroups;
  }

  /** Takes the only row groups that will be read, in their order. */
  void plan(List<RowGroup> rowGroups) {
    planned = rowGroups;
  }

  void precede(Supplier<List<ChunkFetcher>> files) {
    laterFiles = files;
  }

  /**
   * Notes a chunk that is fetched along with the next ones that are, since chunks are copied one by
   * one.
   */
  void note(RowGroup rowGroup, ColumnMetaData chunk) {
    if (remote) {
      moveTo(rowGroup);
      noted.add(chunk.path_in_schema);
    }
  }

  void fetchNoted(RowGroup rowGroup) {
    if (!noted.isEmpty()) {
      Set<List<String>> columns = Set.copyOf(noted);
      moveTo(rowGroup);
      fetchColumns(rowGroup, columns);
      noted.clear();
    }
  }

  void fetch(RowGroup rowGroup, List<ColumnMetaData> chunks) {
    if (remote && !chunks.isEmpty()) {
      moveTo(rowGroup);
      fetchColumns(rowGroup, chunks.stream().map(chunk -> chunk.path_in_schema).collect(toSet()));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Comparing two row groups would compare all their chunks.
  private void moveTo(RowGroup rowGroup) {
    if (rowGroup == current) {
      return;
    }
    if (current != null) {
      input.forget(extent(current));
    }
    for (int i = next; i < planned.size(); i++) {
      if (planned.get(i) == rowGroup) {
        planned
            .subList(next, Math.min(i, next + ROW_GROUPS_AHEAD))
            .forEach(skipped -> input.forget(extent(skipped)));
        next = i + 1;
        break;
      }
    }
    current = rowGroup;
    noted.clear();
  }

  private void fetchColumns(RowGroup rowGroup, Set<List<String>> columns) {
    input.expect(ranges(rowGroup, columns));
    long ahead = 0;
    for (Upcoming upcoming : upcoming()) {
      List<ByteRange> ranges = ranges(upcoming.rowGroup, columns);
      if (ahead >= BYTES_AHEAD || !upcoming.file.input.expectIfRoom(ranges)) {
        return;
      }
      ahead += ranges.stream().mapToLong(ByteRange::length).sum();
    }
  }

  private List<Upcoming> upcoming() {
    return Stream.concat(Stream.of(this), laterFiles.get().stream())
        .flatMap(
            file ->
                file.planned.subList(file.next, file.planned.size()).stream()
                    .map(rowGroup -> new Upcoming(file, rowGroup)))
        .limit(ROW_GROUPS_AHEAD)
        .toList();
  }

  private static List<ByteRange> ranges(RowGroup rowGroup, Set<List<String>> columns) {
    ByteRange all = extent(rowGroup);
    return all.length() <= SMALL_ROW_GROUP
        ? List.of(all)
        : chunks(rowGroup)
            .filter(chunk -> columns.contains(chunk.path_in_schema))
            .map(ChunkFetcher::range)
            .toList();
  }

  private static ByteRange extent(RowGroup rowGroup) {
    return chunks(rowGroup)
        .map(ChunkFetcher::range)
        .filter(range -> range.length() > 0)
        .reduce((a, b) -> new ByteRange(Math.min(a.start(), b.start()), Math.max(a.end(), b.end())))
        .orElse(new ByteRange(0, 0));
  }

  private static Stream<ColumnMetaData> chunks(RowGroup rowGroup) {
    return rowGroup.columns.stream()
        .filter(ColumnChunk::isSetMeta_data)
        .map(chunk -> chunk.meta_data);
  }

  private static ByteRange range(ColumnMetaData chunk) {
    long start = PageReader.start(chunk);
    return new ByteRange(start, start + chunk.total_compressed_size);
  }
}
