package dev.raylake.files.internal.encode;

import dev.raylake.files.internal.model.DataType;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/** A primitive field of a file that is being written. */
record Leaf(
    List<String> path,
    DataType type,
    SchemaElement element,
    int maxDefinition,
    int maxRepetition) {}
