package dev.raylake.files.internal.write;

import dev.raylake.files.internal.model.Column;
import java.io.Serializable;
import java.util.List;

/**
 * What one task wrote.
 *
 * @param incoming the union of the schemas of its blocks
 */
public record TaskFiles(List<Column> incoming, List<WrittenFile> files) implements Serializable {}
