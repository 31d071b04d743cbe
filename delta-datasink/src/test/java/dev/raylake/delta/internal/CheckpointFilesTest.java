package dev.raylake.delta.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.raylake.api.Compression;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.values.Bytes;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.ValueTrees;
import dev.raylake.parquet.internal.encode.FileSchema;
import dev.raylake.parquet.internal.encode.ParquetWriter;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.json.JsonUtils;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointFilesTest {
  private static final StructType SCHEMA = SingleAction.CHECKPOINT_SCHEMA;
  private static final String PATH = KernelFiles.ROOT + "/checkpoint.parquet";

  @TempDir Path folder;
  private CheckpointFiles checkpoints;

  @BeforeEach
  void open() {
    checkpoints =
        new CheckpointFiles(new KernelFiles(Storage.local(), Location.parse(folder.toString())));
  }

  @Test
  void anotherWritersFieldsAreFoundByName() throws IOException {
    writeTransaction(
        List.of(
            Column.of("unknown", DataType.of(Kind.DOUBLE)),
            Column.of("lastUpdated", DataType.of(Kind.TIMESTAMP)),
            Column.of("version", DataType.of(Kind.INT32)),
            Column.of("APPID", DataType.of(Kind.BINARY))),
        List.of(1.5, 7000L, 3L, Bytes.of("job")));

    assertThat(read())
        .containsExactly("{\"txn\":{\"appId\":\"job\",\"version\":3,\"lastUpdated\":7}}");
    assertThat(readOurselves()).isEqualTo(read());
  }

  @Test
  void aFieldOfAnotherTypeIsRefused() throws IOException {
    writeTransaction(List.of(Column.of("version", DataType.of(Kind.DOUBLE))), List.of(1.5));

    assertThatThrownBy(this::read).hasMessageContaining("stores 'version' as double, not as long");
    assertThatThrownBy(this::readOurselves)
        .hasMessageContaining("stores 'version' as double, not as int64");
  }

  private void writeTransaction(List<Column> fields, List<Object> values) throws IOException {
    List<Column> columns = List.of(Column.of("txn", DataType.struct(fields)));
    try (OutputStream out = Files.newOutputStream(folder.resolve("checkpoint.parquet"))) {
      ParquetWriter writer =
          new ParquetWriter(out, new FileSchema(columns, Map.of()), Compression.ZSTD);
      writer.write(ValueTrees.toBatch(columns, List.of(List.of(values))));
      writer.finish();
    }
  }

  private List<String> read() throws IOException {
    try (CloseableIterator<Row> rows =
        Utils.intoRows(
            checkpoints
                .readParquetFiles(
                    Utils.singletonCloseableIterator(FileStatus.of(PATH, 0, 0)),
                    SCHEMA,
                    Optional.empty())
                .map(read -> new FilteredColumnarBatch(read.getData(), Optional.empty())))) {
      return rows.map(JsonUtils::rowToJson).toInMemoryList();
    }
  }

  private List<String> readOurselves() {
    List<String> actions = new ArrayList<>();
    Cursors.drain(
        CheckpointReader.read(
            Storage.local(),
            Location.of(folder.resolve("checkpoint.parquet")),
            0,
            List.of(CheckpointSchema.TXN)),
        action -> actions.add(action.toJson().toString()));
    return actions;
  }
}
