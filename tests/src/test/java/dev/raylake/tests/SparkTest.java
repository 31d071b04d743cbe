package dev.raylake.tests;

import static dev.raylake.api.Expr.col;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.iceberg.IcebergCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Against Spark, the reference implementation of both formats. It starts once. */
class SparkTest extends OnEmbeddedRay {
  @TempDir static Path warehouse;
  static Process spark;

  @BeforeAll
  static void startSpark() throws IOException {
    Path classPath = Tools.CHECKOUT.resolve("tests/spark/target/classpath");
    if (!Files.exists(classPath)) {
      throw Tools.unavailable("Spark's class path, which the module tests/spark writes");
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                Files.readString(classPath)
                    + ":"
                    + Tools.CHECKOUT.resolve("tests/target/test-classes")));
    Stream.of(
            "java.lang",
            "java.lang.invoke",
            "java.nio",
            "java.net",
            "java.util",
            "sun.nio.ch",
            "sun.util.calendar")
        .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    Stream.of(
            "master=local[1]",
            "driver.host=127.0.0.1",
            "driver.bindAddress=127.0.0.1",
            "ui.enabled=false",
            "sql.shuffle.partitions=1",
            "databricks.delta.snapshotPartitions=1",
            "sql.codegen.wholeStage=false",
            "sql.session.timeZone=UTC",
            "sql.parquet.outputTimestampType=TIMESTAMP_MICROS",
            "sql.parquet.datetimeRebaseModeInRead=CORRECTED",
            "sql.extensions=io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
            "sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog",
            "sql.catalog.ice.type=jdbc",
            "sql.catalog.ice.cache-enabled=false",
            "sql.catalog.ice.uri=jdbc:sqlite:" + warehouse.resolve("catalog.db"),
            "sql.catalog.ice.warehouse=file://" + warehouse)
        .forEach(setting -> command.add("-Dspark." + setting));
    command.add(SparkSql.class.getName());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(warehouse.toFile())
            .redirectError(Tools.CHECKOUT.resolve("tests/target/spark.log").toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    spark = builder.start();
  }

  @AfterAll
  static void stopSpark() {
    Optional.ofNullable(spark).ifPresent(process -> process.destroyForcibly().onExit().join());
  }

  private static void run(String... statements) throws IOException {
    for (String statement : statements) {
      spark.outputWriter(UTF_8).append(statement).append('\n').flush();
      assertThat(
              spark
                  .inputReader(UTF_8)
                  .lines()
                  .filter(line -> line.startsWith("answer: "))
                  .findFirst())
          .as(statement)
          .contains("answer: done");
    }
  }

  private TestTable table(Format format) {
    String name = "t" + UUID.randomUUID().toString().replace("-", "");
    return format == Format.DELTA
        ? new TestTable.Delta(lake, folder.resolve(name))
        : new TestTable.Iceberg(
            lake,
            warehouse,
            IcebergCatalog.of("ice", IcebergCatalog.embedded(warehouse).properties()),
            "db." + name);
  }

  private static String name(TestTable table) {
    return table instanceof TestTable.Iceberg iceberg
        ? "ice." + iceberg.name
        : "delta.`" + table.folder + "`";
  }

  private void assertSparkReads(TestTable table, String condition, Path expected)
      throws IOException {
    Path copy = folder.resolve(UUID.randomUUID().toString());
    run(
        "INSERT OVERWRITE DIRECTORY '"
            + copy
            + "' USING parquet SELECT * FROM "
            + name(table)
            + " WHERE "
            + condition);
    assertThat(
            Oracle.of("delta")
                .call(
                    "difference",
                    Map.of("location", copy.toString(), "plain", true),
                    expected.toString()))
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void readsAllTypesAndAwkwardPartitions(Format format) throws IOException {
    TestTable types = table(format);
    Path source = fixture("all_types");
    types.write(
        read(source), options -> options.partitionBy("instant", "local", "d9", "flag", "f32"));
    assertSparkReads(
        types,
        "nanos IS NULL OR nanos IN (TIMESTAMP '2026-08-10 20:04:53.080758', TIMESTAMP '1969-12-31 23:59:59.999999')",
        source);

    TestTable lists = table(format);
    Path nullAndEmpty = parquet("SELECT unnest([[{'a': 1}, NULL], [], NULL]) AS l");
    lists.write(read(nullAndEmpty));
    assertSparkReads(lists, "true", nullAndEmpty);

    TestTable partitions = table(format);
    Path awkward =
        parquet(
            "SELECT unnest(['two words', 'é', '%', '%20', 'a=b', 'a:b', '..', 'a/b', 'a+b', '#?', NULL]) AS p, 1 AS v");
    partitions.write(read(awkward), options -> options.partitionBy("p"));
    assertSparkReads(partitions, "true", awkward);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "DELTA|PARTITIONED BY (p) TBLPROPERTIES ('delta.columnMapping.mode'='id', 'delta.enableDeletionVectors'='true')",
        "DELTA|CLUSTER BY (id) TBLPROPERTIES ('delta.columnMapping.mode'='name', 'delta.checkpointPolicy'='v2', 'delta.checkpointInterval'='3')",
        "ICEBERG|PARTITIONED BY (p) TBLPROPERTIES ('format-version'='2', 'write.delete.mode'='merge-on-read')",
        "ICEBERG|PARTITIONED BY (bucket(2, id)) TBLPROPERTIES ('format-version'='3', 'write.delete.mode'='merge-on-read')"
      })
  void weReadAndChangeWhatSparkDeletedFromAndRenamed(Format format, String clauses)
      throws IOException {
    TestTable table = table(format);
    String name = name(table);
    run(
        "CREATE TABLE " + name + " (id INT, p STRING, old STRING) USING " + format + " " + clauses,
            "INSERT INTO "
                + name
                + " SELECT int(id), concat('p ', id % 2), 'spark' FROM range(0, 8, 1, 1)",
        "DELETE FROM " + name + " WHERE id IN (2, 5)",
            "ALTER TABLE " + name + " RENAME COLUMN old TO v");
    Path ours = folder.resolve("ours");
    table.read().writeParquet(ours.toString());
    assertSparkReads(table, "true", ours);
    assertThat(table.read().count()).isEqualTo(6);

    table.write(values("id, p, v, extra", "(8, 'p 0', 'new', [1])"));
    table.write(
        values("id, p, v", "(2, 'p 0', 'back'), (4, 'p 1', 'moved')"),
        options -> options.upsertOn("id"));
    table.handle().delete(col("id").in(0, 1, 3));
    assertSparkReads(
        table,
        "id >= 0",
        parquet(
            "FROM (VALUES (2, 'p 0', 'back', NULL), (4, 'p 1', 'moved', NULL), (6, 'p 0', 'spark', NULL), (7, 'p 1', 'spark', NULL), (8, 'p 0', 'new', [1])) v(id, p, v, extra)"));
  }
}
