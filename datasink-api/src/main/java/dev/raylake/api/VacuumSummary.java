package dev.raylake.api;

import java.util.List;

/** What a vacuum removed, or would. Immutable. Raylake implements this, and may add methods. */
public interface VacuumSummary {
  boolean executed();

  List<String> files();

  long bytes();

  /** Returns the number of Iceberg snapshots that expire. */
  int snapshots();
}
