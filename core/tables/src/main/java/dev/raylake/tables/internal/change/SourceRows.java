package dev.raylake.tables.internal.change;

import dev.raylake.api.Cursor;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.block.Constant;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.storage.internal.Storage;
import dev.raylake.tables.internal.scan.ColumnMatcher;
import dev.raylake.tables.internal.scan.TableFile;
import dev.raylake.tables.internal.scan.TableReader;
import dev.raylake.tables.internal.write.FilePlan;
import dev.raylake.tables.internal.write.HiveLayout;
import dev.raylake.tables.internal.write.WrittenFile;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The source of a change, as the files to which the write's tasks gave it. {@code reader} gives
 * just the columns that are needed.
 */
record SourceRows(TableReader reader, List<TableFile> files, long rows) implements Serializable {
  static SourceRows none(Storage storage) {
    return new SourceRows(new TableReader(storage, List.of(), ColumnMatcher.BY_NAME), List.of(), 0);
  }

  /** Takes files that were written by {@code plan}. */
  static SourceRows of(List<WrittenFile> written, FilePlan plan, List<Column> columns) {
    return new SourceRows(
        new TableReader(plan.storage(), columns, ColumnMatcher.BY_NAME).withoutPadding(),
        written.stream()
            .map(
                file ->
                    new TableFile(file.location(), file.size(), constants(file, plan), List.of()))
            .toList(),
        written.stream().mapToLong(WrittenFile::rows).sum());
  }

  /** Returns the columns that a file has only as partition values. */
  static List<Constant> constants(WrittenFile file, FilePlan plan) {
    return IntStream.range(0, plan.layout() instanceof HiveLayout ? file.partition().size() : 0)
        .mapToObj(
            i ->
                new Constant(
                    plan.partitioning().get(i).source(file.schema()), file.partition().get(i)))
        .toList();
  }

  SourceRows withFiles(List<TableFile> some) {
    return new SourceRows(reader, some, rows);
  }

  /** Opens the rows, in the same order each time. The caller closes the cursor. */
  Cursor<Batch> open(BufferAllocator allocator) {
    return Cursors.flatMap(
        reader.open(files.stream().map(TableReader.Share::all).toList(), allocator),
        ColumnBlock::read);
  }
}
