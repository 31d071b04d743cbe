package dev.raylake.columnar.internal.sort;

import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.columnar.internal.values.ValueIndex;
import dev.raylake.columnar.internal.values.Values;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Groups the rows of a batch by the values of some columns. */
public final class RowGrouping {
  private RowGrouping() {}

  /**
   * Returns the rows of each group, ascending, with the groups in the order of their first rows.
   */
  public static List<int[]> of(List<Values> columns, List<DataType> types, int rows) {
    if (columns.isEmpty()) {
      int[] all = new int[rows];
      for (int row = 0; row < rows; row++) {
        all[row] = row;
      }
      return List.of(all);
    }
    int[] groups = new int[rows];
    int count = 1;
    for (int i = 0; i < columns.size(); i++) {
      Values values = columns.get(i);
      Values present = values.withoutNulls();
      int[] numbers = new int[present.size()];
      ValueIndex distinct = ValueIndex.of(types.get(i));
      distinct.number(present, numbers, 0);
      if (i == 0 && values.nulls() == null) {
        groups = numbers;
        count = distinct.size();
        continue;
      }
      long[] pairs = new long[rows];
      for (int row = 0, next = 0; row < rows; row++) {
        pairs[row] = (long) groups[row] << 32 | (values.isNull(row) ? 0 : numbers[next++] + 1);
      }
      ValueIndex combined = ValueIndex.of(DataType.of(Kind.INT64));
      combined.number(new LongValues(pairs, null), groups, 0);
      count = combined.size();
    }
    return byNumber(groups, count);
  }

  /** Returns, for each number below {@code count}, the rows that have it. */
  public static List<int[]> byNumber(int[] groups, int count) {
    int[] sizes = new int[count];
    for (int group : groups) {
      sizes[group]++;
    }
    int[][] members = new int[count][];
    Arrays.setAll(members, group -> new int[sizes[group]]);
    for (int row = groups.length - 1; row >= 0; row--) {
      members[groups[row]][--sizes[groups[row]]] = row;
    }
    return Arrays.asList(members);
  }

  /** Cuts rows into runs of at most so many. */
  public static List<int[]> inSteps(int[] rows, int step) {
    return IntStream.iterate(0, from -> from < rows.length, from -> from + step)
        .mapToObj(from -> Arrays.copyOfRange(rows, from, Math.min(rows.length, from + step)))
        .toList();
  }
}
