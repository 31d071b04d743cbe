package dev.raylake.bench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.api.Cursor;
import dev.raylake.api.Datasource;
import dev.raylake.api.ReadTask;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.BytesValues;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.columnar.internal.values.NestedValues;
import dev.raylake.columnar.internal.values.Values;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;

/** Seeded rows in shapes that TPC-H lacks. */
record SyntheticSource(List<Column> columns, double nullShare, long rows)
    implements Datasource, Serializable {
  private static final List<DataType> PRIMITIVES =
      Stream.of(Kind.INT64, Kind.DOUBLE, Kind.STRING, Kind.INT32).map(DataType::of).toList();

  /** So many columns that are mostly null. */
  static SyntheticSource sparse(int columns, long rows) {
    return new SyntheticSource(primitives(columns), 0.8, rows);
  }

  /** So many columns without nulls. */
  static SyntheticSource dense(int columns, long rows) {
    return new SyntheticSource(primitives(columns), 0, rows);
  }

  private static List<Column> primitives(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> Column.of("c" + i, PRIMITIVES.get(i % 4)))
        .toList();
  }

  /** Events with a list of structs and a list of lists. */
  static SyntheticSource nested(long rows) {
    DataType item =
        DataType.struct(
            IntStream.range(0, 4).mapToObj(i -> Column.of("f" + i, PRIMITIVES.get(i))).toList());
    Column numbers = Column.of("", DataType.list(Column.of("", PRIMITIVES.get(0))));
    return new SyntheticSource(
        List.of(
            Column.of("id", PRIMITIVES.get(0)),
            Column.of("head", item),
            Column.of("items", DataType.list(Column.of("", item))),
            Column.of("paths", DataType.list(numbers))),
        0.1,
        rows);
  }

  @Override
  public Optional<Schema> schema() {
    return Optional.of(ArrowTypes.toSchema(columns));
  }

  @Override
  public List<ReadTask> plan(int parallelism) {
    int step = Batch.rowsFor(1, (long) Long.BYTES * columns.size());
    return IntStream.range(0, 8)
        .<ReadTask>mapToObj(
            part ->
                context -> {
                  Random random = new Random(part);
                  return Cursors.map(
                      Cursor.of(Collections.nCopies((int) (rows / 8 / step + 1), step)),
                      (Integer size) ->
                          ColumnBlock.of(
                              columns,
                              new Batch(
                                  size,
                                  columns.stream()
                                      .map(
                                          column ->
                                              values(column.type(), new boolean[size], random))
                                      .toList()),
                              context.allocator()));
                })
        .toList();
  }

  private Values values(DataType type, boolean[] parentNulls, Random random) {
    int size = parentNulls.length;
    boolean[] nulls = new boolean[size];
    int[] offsets = new int[size + 1];
    for (int row = 0; row < size; row++) {
      nulls[row] = parentNulls[row] || random.nextDouble() < nullShare;
      offsets[row + 1] = offsets[row] + (nulls[row] ? 0 : random.nextInt(5));
    }
    return switch (type.kind()) {
      case STRUCT ->
          new NestedValues(
              size,
              nulls,
              null,
              type.children().stream().map(child -> values(child.type(), nulls, random)).toList());
      case LIST ->
          new NestedValues(
              size,
              nulls,
              offsets,
              List.of(values(type.child(0).type(), new boolean[offsets[size]], random)));
      case STRING ->
          BytesValues.build(size, nulls, row -> ("value " + random.nextInt(500)).getBytes(UTF_8));
      default ->
          new LongValues(new long[size], nulls)
              .map(
                  zero ->
                      type.kind() == Kind.DOUBLE
                          ? Double.doubleToLongBits(random.nextGaussian())
                          : random.nextInt(type.kind() == Kind.INT32 ? 100 : 1 << 30));
    };
  }
}
