package dev.raylake.columnar.internal.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.raylake.api.Cursor;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Bytes;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.columnar.internal.values.RandomRows;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowImageTest {
  @AutoClose private final BufferAllocator allocator = new RootAllocator();
  private final ArrowImage image = new ArrowImage();

  private Cursor<VectorSchemaRoot> export(List<Column> columns, Batch... batches) {
    return ArrowExport.toRoots(
        Cursor.of(List.of(batches)), ArrowTypes.toSchema(columns), allocator, image);
  }

  private List<List<Object>> readBack(
      VectorSchemaRoot root, List<Column> columns, ArrowImage before) {
    return RandomRows.collect(columns, new ArrowImport().batches(root, columns, before));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void rowsThatReferToADictionaryComeOutAsTheirValues(long seed) {
    RandomRows random = new RandomRows(seed);
    List<Column> columns = random.columns(20, 0);
    Batch entries =
        RandomRows.toBatch(
            columns, columns.stream().map(column -> random.values(column, 5)).toList());
    Batch[] batches =
        IntStream.of(200, 64, 0, 1, 77)
            .mapToObj(
                rows -> {
                  int[] codes = random.random().ints(rows, 0, 5).toArray();
                  return new Batch(
                      rows,
                      entries.columns().stream().map(column -> column.lookUp(codes)).toList());
                })
            .toArray(Batch[]::new);
    try (Cursor<VectorSchemaRoot> roots = export(columns, batches)) {
      for (Batch batch : batches) {
        VectorSchemaRoot root = roots.next();
        assertThat(readBack(root, columns, new ArrowImage()))
            .isEqualTo(readBack(root, columns, image))
            .isEqualTo(RandomRows.collect(columns, Cursor.of(List.of(batch))));
      }
    }
  }

  static Stream<Consumer<VectorSchemaRoot>> changes() {
    return Stream.of(
        root -> ((BigIntVector) root.getVector(0)).set(2, 9),
        root -> root.getVector(0).setNull(1),
        root -> ((VarCharVector) root.getVector(1)).set(2, "x".getBytes(UTF_8)),
        root -> root.getVector(1).getOffsetBuffer().setInt(4, 1),
        root -> root.getVector(1).setNull(2),
        root -> root.setRowCount(2),
        root -> root.setRowCount(11),
        root -> {
          ((VarCharVector) root.getVector(1)).setSafe(40, new byte[500]);
          root.setRowCount(41);
        });
  }

  private static final List<Column> COLUMNS =
      List.of(Column.of("n", DataType.of(Kind.INT64)), Column.of("s", DataType.of(Kind.STRING)));
  private static final Batch THREE =
      RandomRows.toBatch(
          COLUMNS,
          List.of(List.of(1L, 0L, 3L), List.of(Bytes.of("ab"), Bytes.of("c"), Bytes.of("d"))));

  @ParameterizedTest
  @MethodSource("changes")
  void anyChangeInPlaceIsSeen(Consumer<VectorSchemaRoot> change) {
    try (Cursor<VectorSchemaRoot> roots = export(COLUMNS, THREE)) {
      VectorSchemaRoot root = roots.next();
      List<List<Object>> before = readBack(root, COLUMNS, image);
      change.accept(root);
      List<List<Object>> after = readBack(root, COLUMNS, image);
      assertThat(after).isNotEqualTo(before).isEqualTo(readBack(root, COLUMNS, new ArrowImage()));
      assertThat(after.get(0).stream().skip(3)).allMatch(Objects::isNull);
    }
  }

  @Test
  void onlyAChangedColumnIsReadAgain() {
    try (Cursor<VectorSchemaRoot> roots = export(COLUMNS, THREE)) {
      VectorSchemaRoot root = roots.next();
      ((BigIntVector) root.getVector(0)).set(0, 7);
      Batch back = new ArrowImport().batches(root, COLUMNS, image).next();
      assertThat(((LongValues) back.column(0)).longs()).containsExactly(7, 0, 3);
      assertThat(back.column(1)).isSameAs(THREE.column(1));
    }
  }

  @Test
  void aVectorThatIsDeclaredAsAnotherTypeIsChecked() {
    List<Column> wide = List.of(Column.of("d", DataType.decimal(18, 2)));
    List<Column> narrow = List.of(Column.of("d", DataType.decimal(9, 2)));
    try (Cursor<VectorSchemaRoot> roots =
        export(wide, new Batch(1, List.of(new LongValues(new long[] {12345678901200L}, null))))) {
      VectorSchemaRoot relabelled =
          new VectorSchemaRoot(ArrowTypes.toSchema(narrow), roots.next().getFieldVectors(), 1);
      assertThatThrownBy(() -> readBack(relabelled, narrow, image))
          .hasMessageContaining("does not fit decimal(9,2)");
    }
  }
}
