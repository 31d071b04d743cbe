package dev.raylake.files.internal.scan;

import dev.raylake.api.Cursor;
import dev.raylake.files.internal.model.Column;
import java.util.List;

/** The rows of a table at one version, on the driver. */
public interface TableScan {
  List<Column> columns();

  /** Streams the live files. The caller closes the cursor. */
  Cursor<ListedFile> files();

  /** Returns a reader of the files, which gives them the columns of this or a later schema. */
  TableReader reader(List<Column> columns);
}
