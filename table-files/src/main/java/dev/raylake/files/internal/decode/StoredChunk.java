package dev.raylake.files.internal.decode;

import dev.raylake.files.internal.model.BytesValues;
import dev.raylake.files.internal.model.ColumnStats;
import dev.raylake.files.internal.model.DataType;
import dev.raylake.files.internal.model.Kind;
import dev.raylake.files.internal.model.Scalars;
import dev.raylake.files.internal.model.Values;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The chunk of a top-level primitive column, as it lies in an open file. */
public final class StoredChunk {
  private static final Set<Encoding> READ_EVERYWHERE =
      EnumSet.of(
          Encoding.PLAIN,
          Encoding.PLAIN_DICTIONARY,
          Encoding.RLE_DICTIONARY,
          Encoding.RLE,
          Encoding.BIT_PACKED);

  /** These ordered the bytes of a decimal as unsigned. */
  private static final Pattern WRONG_DECIMAL_BOUNDS =
      Pattern.compile("parquet-cpp version.*|parquet-cpp-arrow version [0-3]\\..*");

  private final ParquetFile file;
  private final StoredLeaf leaf;
  private final ColumnChunk chunk;
  private final ColumnMetaData metadata;
  private final long rows;

  StoredChunk(ParquetFile file, RowGroup rowGroup, StoredLeaf leaf) {
    this.file = file;
    this.leaf = leaf;
    this.metadata = file.chunk(rowGroup, leaf);
    this.chunk = rowGroup.columns.get(leaf.index());
    this.rows = rowGroup.num_rows;
  }

  public ColumnMetaData metadata() {
    return metadata;
  }

  public SchemaElement element() {
    return leaf.element();
  }

  public DataType type() {
    return leaf.type();
  }

  /** Returns whether the pages mean the same under our annotation for the type, to every reader. */
  public boolean isCopyable() {
    boolean fixedDecimal =
        leaf.type().kind() == Kind.DECIMAL && element().type == Type.FIXED_LEN_BYTE_ARRAY;
    return (leaf.conversion() == null || fixedDecimal)
        && metadata.num_values == rows
        && READ_EVERYWHERE.containsAll(metadata.encodings)
        && stats().isPresent();
  }

  /**
   * Returns the statistics if the file vouches for all of them. It cannot for floats, whose bounds
   * leave NaN out without counting it.
   */
  public Optional<ColumnStats> stats() {
    Statistics stored = metadata.statistics;
    Kind kind = leaf.type().kind();
    if (stored == null
        || !stored.isSetNull_count()
        || stored.null_count < 0
        || stored.null_count > rows
        || kind.isFloating()
        || kind == Kind.BOOLEAN
        || kind == Kind.NULL
        || element().type == Type.INT96) {
      return Optional.empty();
    } else if (stored.null_count == rows) {
      return Optional.of(new ColumnStats(rows, rows, 0, null, null, 0));
    } else if (!stored.isSetMin_value()
        || !stored.isSetMax_value()
        || !file.hasTypeOrder(leaf)
        || (kind == Kind.DECIMAL && WRONG_DECIMAL_BOUNDS.matcher(file.createdBy()).matches())) {
      return Optional.empty();
    }
    Object min = bound(stored.getMin_value());
    Object max = bound(stored.getMax_value());
    return min == null || max == null || Scalars.compare(min, max) > 0
        ? Optional.empty()
        : Optional.of(new ColumnStats(rows, stored.null_count, 0, min, max, 0));
  }

  private @Nullable Object bound(byte[] bytes) {
    boolean variable = element().type == Type.BYTE_ARRAY;
    if (!variable && bytes.length != PlainDecoder.width(element())) {
      return null;
    }
    try {
      Values stored =
          variable
              ? new BytesValues(bytes, new int[] {0, bytes.length}, null)
              : new PlainDecoder(element(), bytes, 0, bytes.length).read(1);
      return Scalars.get(leaf.convert(stored), leaf.type(), 0);
    } catch (MalformedParquetException | NumberFormatException e) {
      return null;
    }
  }

  /** Passes the reader to {@code action} at each page. */
  public void forEachPage(Consumer<PageReader> action) {
    PageReader pages = new PageReader(file, metadata);
    while (file.decoding(leaf.path(), pages::next)) {
      file.decoding(
          leaf.path(),
          () -> {
            action.accept(pages);
            return true;
          });
    }
  }

  /** Returns the bounds of each page, if the file has them and they can be read. */
  public Optional<ColumnIndex> columnIndex() {
    if (chunk.column_index_offset <= 0
        || chunk.column_index_length <= 0
        || chunk.column_index_length > file.size() - chunk.column_index_offset) {
      return Optional.empty();
    }
    byte[] bytes = new byte[chunk.column_index_length];
    file.read(chunk.column_index_offset, bytes, 0, bytes.length);
    try {
      return Optional.of(Util.readColumnIndex(new ByteArrayInputStream(bytes)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
