package dev.raylake.tables.internal.scan;

import dev.raylake.api.Block;
import dev.raylake.api.CommitConflictException;
import dev.raylake.api.Cursor;
import dev.raylake.api.Datasource;
import dev.raylake.api.Expr;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.ReadTask;
import dev.raylake.api.TableVersion;
import dev.raylake.api.TaskContext;
import dev.raylake.api.internal.Cursors;
import dev.raylake.api.internal.Packing;
import dev.raylake.api.internal.SizedRead;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.cast.SchemaUnion;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.expressions.internal.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;

/** A table at one version as a source. */
public final class TableSource implements Datasource {
  private static final long PART_BYTES = 64 << 20;

  private final TableScan scan;
  private final List<Filter> filters;

  /** The table when the read began, whichever version it reads. */
  private final TableScan newest;

  /** Those of the table's columns that are read. */
  private final List<Column> columns;

  /** Takes the way to open a version of the table. */
  public static TableSource of(Function<TableVersion, TableScan> open, TableVersion version) {
    TableScan newest = open.apply(TableVersion.latest());
    TableScan scan = version.equals(TableVersion.latest()) ? newest : open.apply(version);
    var unused = SchemaUnion.of(List.of(), scan.columns());
    requireReadable(scan.columns(), "");
    return new TableSource(scan, List.of(), scan.columns(), newest);
  }

  private TableSource(
      TableScan scan, List<Filter> filters, List<Column> columns, TableScan newest) {
    this.columns = columns;
    this.scan = scan;
    this.filters = filters;
    this.newest = newest;
  }

  /**
   * Refuses to replace rows of the table that this reads, if that has had a commit since the read
   * began.
   */
  public void requireUnchangedIfSame(TableScan target) {
    long then = newest.versionOf(target.branch());
    boolean changed =
        newest.tableId().equals(target.tableId())
            ? then != target.version() && !newest.isKnownToBeNewest()
            : newest.tableIdNow().equals(target.tableId());
    if (changed) {
      throw new CommitConflictException(
          "The rows were read from the table that they would replace, while it was at version "
              + then
              + ", and it is at version "
              + target.version()
              + " now. Nothing was written; read it again.");
    }
  }

  /** Returns whether this reads some version of that table, or of a copy of its folder. */
  public boolean reads(TableScan table) {
    return newest.tableId().equals(table.tableId());
  }

  /** Refuses a schema with a column whose values Raylake cannot carry. */
  public static void requireReadable(List<Column> columns, String parent) {
    for (Column column : columns) {
      if (column.kind() == Kind.OPAQUE) {
        throw new InvalidInputException(
            "Column '"
                + Column.path(parent, column.name())
                + "' has a type that Raylake cannot read: geometry or geography.");
      }
      requireReadable(column.type().children(), Column.path(parent, column.name()));
    }
  }

  /** Skips the files whose statistics or partition values show that they have no such row. */
  @Override
  public TableSource pushFilter(Expr condition) {
    return new TableSource(
        scan,
        Stream.concat(filters.stream(), Stream.of(new Filter(condition, scan.columns()))).toList(),
        columns,
        newest);
  }

  @Override
  public TableSource pushColumns(List<String> names) {
    Set<String> kept = Set.copyOf(names);
    return new TableSource(
        scan,
        filters,
        columns.stream().filter(column -> kept.contains(column.name())).toList(),
        newest);
  }

  @Override
  public OptionalLong knownRowCount() {
    return filters.isEmpty() ? VersionDescription.Totals.of(scan).rows() : OptionalLong.empty();
  }

  @Override
  public Optional<Schema> schema() {
    return Optional.of(ArrowTypes.toSchema(columns));
  }

  @Override
  public List<ReadTask> plan(int parallelism) {
    List<TableReader.Share> pieces = new ArrayList<>();
    Cursors.drain(
        scan.files(filters),
        listed -> {
          if (filters.stream().noneMatch(filter -> filter.match(listed) == Filter.Match.NONE)) {
            TableFile file = listed.toRead();
            int parts = (int) (file.size() / PART_BYTES + 1);
            IntStream.range(0, parts)
                .forEach(part -> pieces.add(new TableReader.Share(file, part, parts)));
          }
        });
    // Matching a file's columns takes the whole schema. Blocks are lazy, so the others cost
    // nothing.
    TableReader reader = scan.reader(scan.columns());
    List<Integer> indexes =
        Column.names(columns).stream().map(Column.finder(scan.columns())::applyAsInt).toList();
    return Packing.pack(
            pieces, piece -> piece.file().size() / piece.parts() + (16 << 10), parallelism)
        .stream()
        .<ReadTask>map(share -> new Task(reader, indexes, share))
        .toList();
  }

  @Override
  public String toString() {
    return "Read table at version " + scan.version();
  }

  private record Task(TableReader reader, List<Integer> indexes, List<TableReader.Share> pieces)
      implements SizedRead {
    @Override
    public long bytes() {
      return SizedRead.bytesOf(pieces, piece -> piece.file().size() / piece.parts());
    }

    @Override
    public Cursor<Block> read(TaskContext context) {
      return Cursors.map(reader.open(pieces, context.allocator()), this::selected);
    }

    private Block selected(ColumnBlock block) {
      return indexes.size() == block.columns().size()
          ? block
          : block.select(indexes, indexes.stream().map(block.columns()::get).toList());
    }
  }
}
