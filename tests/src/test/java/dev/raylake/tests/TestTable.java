package dev.raylake.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.raylake.Dataset;
import dev.raylake.LakeTable;
import dev.raylake.Raylake;
import dev.raylake.api.TableVersion;
import dev.raylake.api.TableWriteOptions;
import dev.raylake.api.WriteSummary;
import dev.raylake.delta.DeltaWriteOptions;
import dev.raylake.iceberg.IcebergCatalog;
import dev.raylake.iceberg.IcebergWriteOptions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A table of either format, which Raylake writes and an independent library reads. */
abstract class TestTable {
  final Raylake lake;
  final Path folder;

  TestTable(Raylake lake, Path folder) {
    this.lake = lake;
    this.folder = folder;
  }

  abstract WriteSummary write(Dataset data, Consumer<TableWriteOptions.TableBuilder<?>> options);

  abstract LakeTable handle();

  /** Returns the table's name and flags for the command line. */
  abstract List<String> arguments();

  abstract Oracle oracle();

  abstract Map<String, Object> forOracle();

  WriteSummary write(Dataset data) {
    return write(data, options -> {});
  }

  Dataset read() {
    return handle().read(TableVersion.latest());
  }

  JsonNode peer(String function, Object... arguments) {
    return oracle()
        .call(Stream.concat(Stream.of(function, forOracle()), Stream.of(arguments)).toArray());
  }

  List<String> query(String sql) {
    return oracle().lines("query", forOracle(), sql);
  }

  List<String> rows() {
    return query("SELECT * FROM t ORDER BY ALL");
  }

  List<String> types() {
    return oracle().lines("types", forOracle());
  }

  int commits() {
    return peer("commits").asInt();
  }

  /** Returns the data files on disk, half-written ones too. */
  List<Path> dataFiles() {
    return Tools.files(folder).stream()
        .filter(
            file ->
                file.getFileName().toString().contains(".parquet")
                    && !file.toString().contains("_delta_log"))
        .toList();
  }

  void assertEquals(Path source) {
    assertThat(peer("difference", source.toString())).isEmpty();
  }

  static final class Delta extends TestTable {
    final String location;
    final Map<String, Object> forOracle = new HashMap<>();
    Consumer<DeltaWriteOptions.Builder> always = options -> {};

    Delta(Raylake lake, Path folder) {
      this(lake, folder, folder.toString());
    }

    Delta(Raylake lake, Path folder, String location) {
      super(lake, folder);
      this.location = location;
      forOracle.put("location", location);
    }

    @Override
    WriteSummary write(Dataset data, Consumer<TableWriteOptions.TableBuilder<?>> options) {
      DeltaWriteOptions.Builder builder = DeltaWriteOptions.builder();
      always.andThen(options).accept(builder);
      return data.writeDelta(location, builder.build());
    }

    @Override
    LakeTable handle() {
      return lake.deltaTable(location);
    }

    @Override
    List<String> arguments() {
      return List.of("delta:" + location);
    }

    @Override
    Oracle oracle() {
      return Oracle.of("delta");
    }

    @Override
    Map<String, Object> forOracle() {
      return forOracle;
    }
  }

  static final class Iceberg extends TestTable {
    final IcebergCatalog catalog;
    final String name;
    final Map<String, Object> forOracle = new HashMap<>();
    Consumer<IcebergWriteOptions.Builder> always = options -> {};

    Iceberg(Raylake lake, Path warehouse) {
      this(lake, warehouse, IcebergCatalog.embedded(warehouse), "db.t");
    }

    Iceberg(Raylake lake, Path folder, IcebergCatalog catalog, String name) {
      super(lake, folder);
      this.catalog = catalog;
      this.name = name;
      forOracle.putAll(Map.of("name", name, "catalog", catalog.properties()));
    }

    @Override
    WriteSummary write(Dataset data, Consumer<TableWriteOptions.TableBuilder<?>> options) {
      IcebergWriteOptions.Builder builder = IcebergWriteOptions.builder().catalog(catalog);
      always.andThen(options).accept(builder);
      return data.writeIceberg(name, builder.build());
    }

    @Override
    LakeTable handle() {
      return lake.icebergTable(name, catalog);
    }

    @Override
    List<String> arguments() {
      return List.of("iceberg:" + name, "--warehouse", folder.toString());
    }

    @Override
    Oracle oracle() {
      return Oracle.of("iceberg");
    }

    @Override
    Map<String, Object> forOracle() {
      return forOracle;
    }
  }
}
