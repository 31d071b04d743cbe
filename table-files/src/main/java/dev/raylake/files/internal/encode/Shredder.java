package dev.raylake.files.internal.encode;

import dev.raylake.api.InvalidInputException;
import dev.raylake.files.internal.model.Column;
import dev.raylake.files.internal.model.IntBuilder;
import dev.raylake.files.internal.model.Kind;
import dev.raylake.files.internal.model.NestedValues;
import dev.raylake.files.internal.model.Values;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Takes a column apart into the levels and values of its leaves, a whole batch at a time. */
final class Shredder {
  /**
   * For each level: the row of the current field that it stands for, or -1 below a null or empty.
   */
  private record Levels(IntBuilder rows, IntBuilder definitions, IntBuilder repetitions) {
    Levels() {
      this(new IntBuilder(), new IntBuilder(), new IntBuilder());
    }

    void add(int row, int definition, int repetition) {
      rows.add(row);
      definitions.add(definition);
      repetitions.add(repetition);
    }
  }

  private final Iterator<ChunkEncoder> encoders;
  private final int rowCount;

  private Shredder(List<ChunkEncoder> encoders, int rowCount) {
    this.encoders = encoders.iterator();
    this.rowCount = rowCount;
  }

  /** Writes a top-level column to the encoders of its leaves, and enforces NOT NULL. */
  static void write(Column column, Values values, List<ChunkEncoder> encoders) {
    if (!column.kind().isNested() && values.nulls() == null) {
      encoders.get(0).write(values, null, null, values.size());
      return;
    }
    Levels levels = new Levels();
    for (int row = 0; row < values.size(); row++) {
      levels.add(row, 0, 0);
    }
    new Shredder(encoders, values.size()).shred(column, column.name(), values, levels, 0);
  }

  private void shred(Column column, String path, Values values, Levels outer, int repetition) {
    boolean collection = column.kind() == Kind.LIST || column.kind() == Kind.MAP;
    Levels levels = new Levels();
    for (int i = 0; i < outer.rows.size(); i++) {
      int row = outer.rows.array()[i];
      int definition = outer.definitions.array()[i];
      int repeatsAt = outer.repetitions.array()[i];
      if (row < 0 || values.isNull(row)) {
        if (row >= 0 && !column.nullable()) {
          throw new InvalidInputException(
              "Column '" + path + "' is NOT NULL, but the data has a null in it.");
        }
        levels.add(-1, definition, repeatsAt);
        continue;
      }
      definition += column.nullable() ? 1 : 0;
      if (!collection) {
        levels.add(row, definition, repeatsAt);
        continue;
      }
      int[] offsets = ((NestedValues) values).offsets();
      if (offsets[row] == offsets[row + 1]) {
        levels.add(-1, definition, repeatsAt);
      }
      for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        levels.add(entry, definition + 1, entry == offsets[row] ? repeatsAt : repetition + 1);
      }
    }
    if (values instanceof NestedValues nested) {
      for (int i = 0; i < nested.children().size(); i++) {
        Column child = column.type().child(i);
        shred(
            child,
            Column.path(path, child.name()),
            nested.children().get(i),
            levels,
            repetition + (collection ? 1 : 0));
      }
    } else {
      int[] present =
          Arrays.stream(levels.rows.array(), 0, levels.rows.size())
              .filter(row -> row >= 0)
              .toArray();
      encoders
          .next()
          .write(
              present.length == values.size() ? values : values.take(present),
              levels.definitions,
              levels.repetitions,
              rowCount);
    }
  }
}
