package dev.raylake.tables.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.api.Compression;
import dev.raylake.api.SchemaMode;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.columnar.internal.values.RandomRows;
import dev.raylake.columnar.internal.values.Values;
import dev.raylake.parquet.internal.decode.ParquetFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import dev.raylake.tables.internal.schema.SchemaRules;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionedWriterTest {
  private static final int ROWS = 60_000;
  private static final List<Column> COLUMNS =
      IntStream.range(0, 11).mapToObj(i -> Column.of("c" + i, DataType.of(Kind.INT64))).toList();

  @TempDir Path folder;

  /** Writes the same numbers to every column but the first, by which it partitions. */
  private List<WrittenFile> write(int partitions, long memory) {
    HiveLayout layout = new HiveLayout(Location.of(folder), List.of("c0"), false, false);
    FilePlan plan =
        new FilePlan(
            Storage.local(),
            layout,
            new SchemaRules(List.of(), SchemaMode.MERGE, (type, path) -> type),
            List.of(),
            layout.partitioning(false),
            List.of(),
            new FilePlan.Settings(Compression.NONE, 1 << 30, true, false, false, false));
    List<WrittenFile> files = new ArrayList<>();
    try (BufferAllocator allocator = new RootAllocator();
        Publisher publisher = new Publisher(files::add);
        PartitionedWriter writer =
            new PartitionedWriter(
                plan, COLUMNS, FileNames.unique(UUID.randomUUID()), publisher, memory)) {
      for (long from = 0; from < ROWS; from += 2000) {
        LongValues ids = new LongValues(LongStream.range(from, from + 2000).toArray(), null);
        List<Values> columns = new ArrayList<>(Collections.nCopies(COLUMNS.size(), ids));
        columns.set(0, ids.map(id -> id % partitions));
        writer.write(ColumnBlock.of(COLUMNS, new Batch(2000, columns), allocator), false);
      }
      writer.finish();
      publisher.awaitAll();
      List<Object> ids = new ArrayList<>();
      for (WrittenFile file : files) {
        try (ParquetFile stored = ParquetFile.open(Storage.local(), file.location())) {
          for (int group = 0; group < stored.rowGroupCount(); group++) {
            ids.addAll(
                RandomRows.collect(
                        COLUMNS.subList(0, 1), stored.block(group, allocator).read(List.of(9)))
                    .get(0));
          }
        }
      }
      assertThat(ids.stream().mapToLong(Long.class::cast).sorted().toArray())
          .isEqualTo(LongStream.range(0, ROWS).toArray());
    }
    return files;
  }

  @Test
  void ampleMemoryGivesEachPartitionOneRowGroup() {
    assertThat(write(4, 160 << 20))
        .hasSize(4)
        .allSatisfy(file -> assertThat(file.rowGroupOffsets()).hasSize(1));
  }

  @Test
  void littleMemoryEndsRowGroupsEarlyAlsoInPartitionsThatWaited() {
    assertThat(write(4, 700_000))
        .hasSize(4)
        .allSatisfy(file -> assertThat(file.rowGroupOffsets()).hasSizeGreaterThan(1));
  }

  @Test
  void aFileEndsWhenItsFooterOutgrowsTheMemory() {
    assertThat(write(1, 100_000)).hasSizeGreaterThan(3);
  }
}
