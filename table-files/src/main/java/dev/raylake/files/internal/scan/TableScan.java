package dev.raylake.files.internal.scan;

import dev.raylake.api.Cursor;
import dev.raylake.files.internal.model.Column;
import java.util.List;

/** The rows of a table at one version, on the driver. */
public interface TableScan {
  List<Column> columns();

  /** Returns what tells the table, and for Iceberg the branch, from all others. */
  String tableId();

  /** Returns the Delta version or Iceberg snapshot id; -1 if there is none. */
  long version();

  /** Streams the live files. The caller closes the cursor. */
  Cursor<ListedFile> files();

  /** Returns a reader of the files, which gives them the columns of this or a later schema. */
  TableReader reader(List<Column> columns);
}
