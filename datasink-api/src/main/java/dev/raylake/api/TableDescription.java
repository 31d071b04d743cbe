package dev.raylake.api;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.arrow.vector.types.pojo.Schema;

/** A table at one version. Immutable. Raylake implements this, and may add methods. */
public interface TableDescription {
  String location();

  /** Returns the Delta version or Iceberg snapshot id, or empty if there is no snapshot yet. */
  OptionalLong version();

  Schema schema();

  /** Returns the partitioning, as {@code partitionBy} takes it. */
  List<String> partitionBy();

  Map<String, String> properties();

  long files();

  long bytes();

  /** Returns the number of rows if the metadata gives it exactly. */
  OptionalLong rows();
}
