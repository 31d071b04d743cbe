package dev.raylake.api;

import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Schema;

/** Where a dataset's rows come from. Both methods run on the driver. */
public interface Datasource {
  /** Returns the schema that all blocks have, or empty if only reading would show it. */
  Optional<Schema> schema();

  /**
   * Splits the rows into tasks, each row in exactly one.
   *
   * @param parallelism how many tasks can run at once; return more or fewer as the data suggests
   */
  List<ReadTask> plan(int parallelism);
}
