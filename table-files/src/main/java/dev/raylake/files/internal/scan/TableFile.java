package dev.raylake.files.internal.scan;

import dev.raylake.files.internal.read.Constant;
import dev.raylake.storage.internal.Location;
import java.io.Serializable;
import java.util.List;

/**
 * What a task needs to read one of a table's data files.
 *
 * @param constants values that come from the table's metadata
 * @param constantsWin whether they count even where the file has the column
 */
public record TableFile(
    Location location,
    long size,
    List<Constant> constants,
    boolean constantsWin,
    List<Deletes> deletes)
    implements Serializable {}
