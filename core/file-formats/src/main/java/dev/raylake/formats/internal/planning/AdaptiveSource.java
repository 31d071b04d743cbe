package dev.raylake.formats.internal.planning;

import dev.raylake.api.Datasource;
import dev.raylake.api.ReadTask;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.storage.internal.Location;
import java.util.List;
import java.util.Optional;

/** A source that adapts to the types that its rows will be stored as, and may run tasks to plan. */
public interface AdaptiveSource extends Datasource {
  List<ReadTask> plan(PlanningRunner runner);

  @Override
  default List<ReadTask> plan(int parallelism) {
    throw new IllegalStateException(this + " is planned with a runner.");
  }

  /** Returns a source for one write, which reads its values as these types. */
  AdaptiveSource expecting(List<Column> wanted);

  /** Refuses files whose guessed header has none of a table's names. */
  default void requireSharedName(List<Column> table) {}

  /** Returns how many bad rows were set aside when this was last planned. */
  default long rowsSetAside() {
    return 0;
  }

  /** Returns the file that planning replaces with the bad rows, if there is one. */
  default Optional<Location> badRowFile() {
    return Optional.empty();
  }
}
