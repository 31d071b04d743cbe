package dev.raylake.delta.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.delta.kernel.internal.actions.AddFile;
import java.util.Map;

/** What a commit does to a table's rows, apart from the files that it adds. */
interface DeltaChange {
  DeltaChange APPEND =
      new DeltaChange() {
        @Override
        public Map<String, String> parameters() {
          return Map.of("mode", "Append");
        }

        @Override
        public boolean removesFiles() {
          return false;
        }

        @Override
        public boolean removes(AddFile file) {
          return false;
        }

        @Override
        public boolean conflictsWith(JsonNode action) {
          return false;
        }
      };

  /** Another writer's compaction is no conflict: its files go in place of those that it packed. */
  DeltaChange OVERWRITE =
      new DeltaChange() {
        @Override
        public Map<String, String> parameters() {
          return Map.of("mode", "Overwrite");
        }

        @Override
        public boolean removes(AddFile file) {
          return true;
        }

        @Override
        public boolean conflictsWith(JsonNode action) {
          return action.path("add").path("dataChange").asBoolean()
              || action.path("remove").path("dataChange").asBoolean();
        }
      };

  default String operation() {
    return "WRITE";
  }

  Map<String, String> parameters();

  default Map<String, Long> metrics() {
    return Map.of();
  }

  default boolean changesData() {
    return true;
  }

  default boolean removesFiles() {
    return true;
  }

  boolean removes(AddFile file);

  /** Returns whether an action that landed since this change was planned makes it wrong. */
  boolean conflictsWith(JsonNode action);
}
