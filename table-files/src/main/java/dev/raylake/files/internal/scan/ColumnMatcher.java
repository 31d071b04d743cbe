package dev.raylake.files.internal.scan;

import dev.raylake.api.InvalidInputException;
import dev.raylake.files.internal.model.Column;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds the table's column for a field of a data file. */
public interface ColumnMatcher extends Serializable {
  ColumnMatcher BY_NAME =
      (path, field, columns) ->
          IntStream.range(0, columns.size())
              .filter(i -> columns.get(i).physicalName().equalsIgnoreCase(field.name()))
              .findFirst()
              .orElse(-1);

  /**
   * Returns a position in {@code columns}, or -1.
   *
   * @param path the field's names in the file, from the top down
   */
  int match(List<String> path, Column field, List<Column> columns);

  /** Matches by field id. A field without one takes the id of its path, and else is refused. */
  static ColumnMatcher byId(Map<List<String>, Integer> idsOfPaths) {
    return (path, field, columns) -> {
      if (field.id() == Column.NO_ID && idsOfPaths.isEmpty()) {
        throw new InvalidInputException(
            "its column '"
                + String.join(".", path)
                + "' has no field id, and the table has no name mapping.");
      }
      int id =
          field.id() != Column.NO_ID
              ? field.id()
              : idsOfPaths.getOrDefault(path, Integer.MIN_VALUE);
      return IntStream.range(0, columns.size())
          .filter(i -> columns.get(i).id() == id)
          .findFirst()
          .orElse(-1);
    };
  }
}
