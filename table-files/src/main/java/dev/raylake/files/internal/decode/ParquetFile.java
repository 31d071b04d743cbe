package dev.raylake.files.internal.decode;

import dev.raylake.api.Cursor;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RaylakeException;
import dev.raylake.files.internal.arrow.ColumnBlock;
import dev.raylake.files.internal.model.Batch;
import dev.raylake.files.internal.model.Column;
import dev.raylake.files.internal.model.LittleEndian;
import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
import java.util.Base64;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** An open Parquet file. Not thread-safe. Whoever opened it closes it. */
public final class ParquetFile implements AutoCloseable {
  private static final int MAGIC = 0x31524150;
  private static final int ENCRYPTED_MAGIC = 0x45524150;
  private static final int LIKELY_FOOTER = 64 << 10;

  private final Location location;
  private final InputFile input;
  private final long size;
  private final FileMetaData footer;
  private final List<StoredField> fields;

  private ParquetFile(Location location, InputFile input, boolean int96IsInstant)
      throws IOException {
    this.location = location;
    this.input = input;
    this.size = input.size();
    this.footer = readFooter();
    boolean fromSpark =
        footer.isSetKey_value_metadata()
            && footer.key_value_metadata.stream()
                .anyMatch(entry -> entry.key.startsWith("org.apache.spark."));
    this.fields = new SchemaParser(footer.schema, int96IsInstant || fromSpark).parse();
  }

  /** Returns the Arrow schema that the writer left, if it left one that can be read. */
  public Optional<Schema> arrowSchema() {
    try {
      for (KeyValue entry :
          Objects.requireNonNullElse(footer.key_value_metadata, List.<KeyValue>of())) {
        if (entry.key.equals("ARROW:schema")) {
          return Optional.of(
              org.apache.arrow.vector.ipc.message.MessageSerializer.deserializeSchema(
                  new ReadChannel(
                      Channels.newChannel(
                          new ByteArrayInputStream(Base64.getDecoder().decode(entry.value))))));
        }
      }
      return Optional.empty();
    } catch (IOException | RuntimeException e) {
      return Optional.empty();
    }
  }

  /** Opens a source file. */
  public static ParquetFile open(Storage storage, Location location) {
    return open(storage, location, false);
  }

  /** Opens a table's data file, in which INT96 always means an instant. */
  public static ParquetFile openInTable(Storage storage, Location location) {
    return open(storage, location, true);
  }

  private static ParquetFile open(Storage storage, Location location, boolean int96IsInstant) {
    try {
      InputFile input = storage.open(location);
      try {
        return new ParquetFile(location, input, int96IsInstant);
      } catch (IOException | RuntimeException e) {
        input.close();
        throw e;
      }
    } catch (NoSuchFileException e) {
      throw new InvalidInputException("The file " + location + " does not exist.", e);
    } catch (IOException e) {
      throw StorageErrors.cannot("read " + location, e);
    } catch (MalformedParquetException | NoSuchElementException e) {
      throw new InvalidInputException(
          "Cannot read "
              + location
              + ": "
              + Objects.toString(e.getMessage(), "its schema is damaged")
              + ".",
          e);
    }
  }

  private FileMetaData readFooter() throws IOException {
    if (size == 0) {
      throw new MalformedParquetException("it is empty, so it is not a Parquet file");
    }
    int tailLength = (int) Math.min(size, LIKELY_FOOTER);
    byte[] tail = input.read(size - tailLength, tailLength);
    int magic = size < 12 ? 0 : LittleEndian.getInt(tail, tailLength - 4);
    if (magic == ENCRYPTED_MAGIC) {
      throw new MalformedParquetException("it is encrypted");
    } else if (magic != MAGIC) {
      boolean startsRight = size >= 4 && LittleEndian.getInt(input.read(0, 4), 0) == MAGIC;
      throw new MalformedParquetException(
          startsRight
              ? "the Parquet file is truncated; its footer is missing"
              : "it is not a Parquet file");
    }
    int length = LittleEndian.getInt(tail, tailLength - 8);
    if (length < 0 || length > size - 12) {
      throw new MalformedParquetException("its Parquet footer is damaged");
    }
    InputStream bytes =
        length <= tailLength - 8
            ? new ByteArrayInputStream(tail, tailLength - 8 - length, length)
            : new ByteArrayInputStream(input.read(size - 8 - length, length));
    try {
      return Util.readFileMetaData(bytes);
    } catch (IOException | RuntimeException e) {
      throw new MalformedParquetException("its Parquet footer is damaged");
    }
  }

  public Location location() {
    return location;
  }

  public List<Column> columns() {
    return fields.stream().map(StoredField::column).toList();
  }

  public int rowGroupCount() {
    return footer.row_groups.size();
  }

  public long rowCount(int rowGroup) {
    return footer.row_groups.get(rowGroup).num_rows;
  }

  /** Returns the stored size of a row group. */
  public long byteSize(int rowGroup) {
    return footer.row_groups.get(rowGroup).columns.stream()
        .filter(ColumnChunk::isSetMeta_data)
        .mapToLong(chunk -> chunk.meta_data.total_compressed_size)
        .sum();
  }

  /** Returns how many rows come before a row group. */
  public long firstRow(int rowGroup) {
    return IntStream.range(0, rowGroup).mapToLong(this::rowCount).sum();
  }

  /** Returns a row group as a block, which is valid while this file is open. */
  public ColumnBlock block(int rowGroup, BufferAllocator allocator) {
    RowGroup group = footer.row_groups.get(rowGroup);
    return new ColumnBlock(columns(), group.num_rows, allocator) {
      @Override
      public Cursor<Batch> read(List<Integer> indexes) {
        return new RowGroupReader(
            ParquetFile.this, group, indexes.stream().map(fields::get).toList());
      }

      @Override
      public Optional<StoredChunk> chunk(int index) {
        return Optional.ofNullable(fields.get(index).leaf())
            .map(leaf -> new StoredChunk(ParquetFile.this, group, leaf));
      }
    };
  }

  ColumnMetaData chunk(RowGroup rowGroup, StoredLeaf leaf) {
    return decoding(
        leaf.path(),
        () -> {
          ColumnChunk chunk = rowGroup.columns.get(leaf.index());
          if (chunk.isSetCrypto_metadata() || !chunk.isSetMeta_data()) {
            throw new MalformedParquetException("it is encrypted");
          } else if (chunk.isSetFile_path() && !chunk.file_path.isEmpty()) {
            throw new MalformedParquetException("its data is in another file, " + chunk.file_path);
          }
          return chunk.meta_data;
        });
  }

  /** Runs a step of decoding, and names this file and the column if their bytes make it fail. */
  <T> T decoding(String column, Supplier<T> step) {
    try {
      return step.get();
    } catch (RaylakeException | UncheckedIOException e) {
      throw e;
    } catch (RuntimeException e) {
      String reason =
          e instanceof MalformedParquetException ? e.getMessage() : "its data is damaged";
      throw new InvalidInputException(
          "Cannot read column '" + column + "' of " + location + ": " + reason + ".", e);
    }
  }

  boolean hasTypeOrder(StoredLeaf leaf) {
    return leaf.index() < footer.getColumn_ordersSize()
        && footer.column_orders.get(leaf.index()).isSetTYPE_ORDER();
  }

  String createdBy() {
    return Objects.toString(footer.created_by, "");
  }

  public long size() {
    return size;
  }

  /** Returns how much of a chunk to fetch at once. A request to an object store is costly. */
  int readAhead() {
    return location.isLocal()
        ? 256 << 10
        : Math.max(1 << 20, (128 << 20) / Math.max(16, footer.schema.size()));
  }

  void read(long position, byte[] into, int offset, int length) {
    try {
      input.readFully(position, into, offset, length);
    } catch (IOException e) {
      throw StorageErrors.cannot("read " + location, e);
    }
  }

  @Override
  public void close() {
    try {
      input.close();
    } catch (IOException e) {
      throw StorageErrors.cannot("close " + location, e);
    }
  }
}
