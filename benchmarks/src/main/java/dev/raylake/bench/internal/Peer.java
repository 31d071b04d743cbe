package dev.raylake.bench.internal;

import static java.util.Objects.requireNonNull;

import dev.raylake.cluster.internal.ToolInstaller;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** Another engine that is timed beside Raylake, through its Python package. */
enum Peer {
  DUCKDB("duckdb_parquet", "readers", "DuckDB", Target.Format.PARQUET),
  DUCKDB_CSV("duckdb_csv", "readers", "DuckDB", Target.Format.CSV),
  DELTA_RS("delta_rs", "readers", "delta-rs", Target.Format.DELTA),
  PYICEBERG("pyiceberg", "readers", "PyIceberg", Target.Format.ICEBERG),
  RAY_DELTA("ray_delta", "ray-data", "Ray Data", Target.Format.DELTA),
  RAY_ICEBERG("ray_iceberg", "ray-data", "Ray Data", Target.Format.ICEBERG),
  SPARK("spark_parquet", "spark", "Spark", Target.Format.PARQUET),
  SPARK_DELTA("spark_delta", "spark-delta", "Spark", Target.Format.DELTA),
  RAY_SORT("ray_sort", "ray-data", "Ray Data", Target.Format.PARQUET),
  RAY_DEDUPE("ray_dedupe", "ray-data", "Ray Data", Target.Format.PARQUET),
  DUCKDB_QUERY("duckdb_query", "readers", "DuckDB", Target.Format.PARQUET),
  SPARK_JDBC("spark_jdbc", "spark", "Spark", Target.Format.PARQUET),
  PYARROW("pyarrow_copy", "readers", "PyArrow", Target.Format.PARQUET);

  private final String function;
  private final String tool;
  final String title;
  final Target.Format format;

  Peer(String function, String tool, String title, Target.Format format) {
    this.function = function;
    this.tool = tool;
    this.title = title;
    this.format = format;
  }

  /** Returns whether it starts worker processes, whose CPU time and memory are not measured. */
  boolean hasWorkers() {
    return !tool.equals("readers");
  }

  /** Returns the command that warms up on a source, and then loads it so many times. */
  List<String> command(Path folder, String source, Location dest, int runs, List<String> flags) {
    return Stream.of(
            script(folder, "peer_load.py"),
            List.of(function, source, dest.path(), "--runs", Integer.toString(runs)),
            flags)
        .flatMap(List::stream)
        .toList();
  }

  /** Puts one of the benchmark's scripts into a folder, and returns the command that runs it. */
  List<String> script(Path folder, String name) {
    Path script = folder.resolve(name);
    try (InputStream in = requireNonNull(Peer.class.getResourceAsStream(name))) {
      Files.copy(in, script, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw StorageErrors.cannot("write " + script, e);
    }
    return List.of(ToolInstaller.install(tool).resolve("bin/python").toString(), script.toString());
  }
}
