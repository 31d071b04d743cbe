package dev.raylake.columnar.internal.values;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A few thousand rows, column by column. Immutable. */
public record Batch(int size, List<Values> columns) implements Serializable {
  /** Few enough rows for one column to stay in the processor's cache. */
  public static final int ROWS = 8192;

  /** About the most that a batch of several rows should take. */
  public static final long BYTES = 16 << 20;

  public Batch {
    columns = List.copyOf(columns);
  }

  /**
   * Returns how many rows to put in a batch, given that {@code rows} rows take {@code bytes} bytes.
   */
  public static int rowsFor(long rows, long bytes) {
    return (int) Math.max(1, Math.min(ROWS, (double) BYTES * rows / Math.max(1, bytes)));
  }

  public Values column(int index) {
    return columns.get(index);
  }

  public Batch take(int[] rows) {
    return new Batch(rows.length, columns.stream().map(column -> column.take(rows)).toList());
  }

  public Batch slice(int from, int to) {
    return to - from == size ? this : take(IntStream.range(from, to).toArray());
  }

  /**
   * Like {@link #take}, for positions that ascend without repeats. It copies nothing if all rows
   * stay.
   */
  public Batch keep(int[] rows) {
    return rows.length == size ? this : take(rows);
  }

  /** Returns the rows in slices that each take at most so many bytes, or have one row. */
  public List<Batch> split(long bytes) {
    return size <= 1 || byteSize() <= bytes
        ? List.of(this)
        : Stream.of(slice(0, size / 2), slice(size / 2, size))
            .flatMap(half -> half.split(bytes).stream())
            .toList();
  }

  public Batch select(List<Integer> indexes) {
    return new Batch(size, indexes.stream().map(columns::get).toList());
  }

  public Batch with(Values column) {
    return new Batch(size, Stream.concat(columns.stream(), Stream.of(column)).toList());
  }

  public Batch withoutLast() {
    return new Batch(size, columns.subList(0, columns.size() - 1));
  }

  public Batch compact() {
    return new Batch(size, columns.stream().map(Values::compact).toList());
  }

  public long byteSize() {
    return columns.stream().mapToLong(Values::byteSize).sum();
  }

  /**
   * Returns compact batches of the rows at some positions in the joined parts. It does one column
   * at a time, which stays in the processor's cache where all of them would not.
   */
  public static List<Batch> gather(List<Batch> parts, List<int[]> positions) {
    List<List<Values>> columns = new ArrayList<>();
    for (int i = 0; i < parts.get(0).columns.size(); i++) {
      int index = i;
      Values all = Values.concat(parts.stream().map(part -> part.column(index)).toList());
      columns.add(positions.stream().map(rows -> all.take(rows).compact()).toList());
    }
    return IntStream.range(0, positions.size())
        .mapToObj(
            i ->
                new Batch(
                    positions.get(i).length,
                    columns.stream().map(column -> column.get(i)).toList()))
        .toList();
  }

  /** Joins one or more batches of one schema. */
  public static Batch concat(List<Batch> parts) {
    List<Values> columns =
        IntStream.range(0, parts.get(0).columns.size())
            .mapToObj(i -> Values.concat(parts.stream().map(part -> part.column(i)).toList()))
            .toList();
    return new Batch(parts.stream().mapToInt(Batch::size).sum(), columns);
  }
}
