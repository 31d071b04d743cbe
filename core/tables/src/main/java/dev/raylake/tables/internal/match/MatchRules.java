package dev.raylake.tables.internal.match;

import dev.raylake.api.Cursor;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.expressions.internal.Filter;
import dev.raylake.tables.internal.scan.TableFile;
import dev.raylake.tables.internal.scan.TableReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * How a change pairs rows and chooses their actions, bound to columns. No column of the source has
 * the name of one of the table.
 *
 * @param table the table's columns that keys and conditions read
 * @param source the source's columns that anything reads
 * @param payload those of them that updates read
 * @param relevant a condition on the table alone, which each row that has a match or an action
 *     meets
 * @param rest what a pair with equal keys must meet besides
 */
public record MatchRules(
    List<Column> table,
    List<Column> source,
    List<Column> payload,
    @Nullable Filter relevant,
    List<KeyPart> key,
    @Nullable Filter rest,
    List<Choice> matched,
    List<Choice> notMatched,
    List<Choice> notMatchedBySource)
    implements Serializable {

  /** The action of a row that goes. Other actions number the change's updates, or its inserts. */
  public static final int DELETE = -1;

  /** Where a row is: its file's number in the upper half, and its position in the lower. */
  public static final Column ADDRESS = Column.of("address", DataType.of(Kind.INT64));

  private static final Column ACTION = Column.of("action", DataType.of(Kind.INT32));

  /** An action, and the condition on which a row that has none yet gets it. */
  public record Choice(@Nullable Filter condition, int action) implements Serializable {}

  public static long address(int file, long position) {
    return (long) file << 32 | Math.toIntExact(position);
  }

  public static int file(long address) {
    return (int) (address >>> 32);
  }

  public static int position(long address) {
    return (int) address;
  }

  /** Returns the columns of the table's rows as a {@link Matcher} takes them. */
  public List<Column> addressedRows() {
    return Stream.concat(table.stream(), Stream.of(ADDRESS)).toList();
  }

  /** Returns the columns of a {@link Matcher}'s decisions. */
  public List<Column> decisions() {
    return Stream.concat(Stream.of(ADDRESS, ACTION), payload.stream()).toList();
  }

  /**
   * Returns the bucket of each of the table's rows, which is that of the source's rows with its
   * key.
   */
  public int[] bucketsOfTable(Batch rows, int count) {
    return new Keys(key, KeyPart::ofTable, table, rows).buckets(count);
  }

  public int[] bucketsOfSource(Batch rows, int count) {
    return new Keys(key, KeyPart::ofSource, source, rows).buckets(count);
  }

  /**
   * As in Spark, several source rows may match one row only if all that they can do is delete it.
   */
  boolean allowsRepeatedMatches() {
    return matched.equals(List.of(new Choice(null, DELETE)));
  }

  /** Reads the relevant rows of a file as {@link #addressedRows}. The caller closes the cursor. */
  public Cursor<Batch> read(
      TableReader reader,
      TableReader.Queue queue,
      TableFile file,
      int number,
      BufferAllocator allocator) {
    List<Integer> indexes = new ArrayList<>();
    table.forEach(column -> indexes.add(Column.indexOf(reader.columns(), column.name())));
    indexes.add(reader.columns().size() + 1);
    return Cursors.map(
        Cursors.flatMap(
            queue.open(file, allocator),
            block -> (relevant == null ? block : block.keep(relevant.rows(block))).read(indexes)),
        batch ->
            batch
                .withoutLast()
                .with(
                    ((LongValues) batch.column(table.size()))
                        .map(position -> address(number, position))));
  }
}
