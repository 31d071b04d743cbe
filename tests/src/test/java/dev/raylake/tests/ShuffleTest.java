package dev.raylake.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.Dataset;
import dev.raylake.expressions.internal.sql.SqlParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ShuffleTest extends OnEmbeddedRay {
  @Test
  void repartitionKeepsKeysTogetherAndSortOrdersEachTask() {
    TestTable table = newTable(Format.DELTA);
    Dataset rows = sql("SELECT range % 50 AS k, (range * 7919) % 100000 AS v FROM range(100000)");
    assertThat(rows.repartition(7).writeParquet(folder.resolve("even").toString()).files())
        .isEqualTo(7);
    table.write(rows.repartition(4, "k").sortWithinPartitions("v"));

    assertThat(table.query("SELECT count(*), count(DISTINCT v) FROM t"))
        .containsExactly("100000|100000");
    List<Object> keysByFile = new ArrayList<>();
    for (Path file : table.dataFiles()) {
      List<Map<String, Object>> inFile = read(file).take(100_000);
      assertThat(inFile.stream().map(row -> (Long) row.get("v")).toList()).isSorted();
      inFile.stream().map(row -> row.get("k")).distinct().forEach(keysByFile::add);
    }
    assertThat(table.dataFiles()).hasSize(4);
    assertThat(keysByFile).hasSize(50).doesNotHaveDuplicates();
  }

  @Test
  void groupingByPartitionGivesOneFileEach() {
    TestTable table = newTable(Format.ICEBERG);
    Dataset rows = lake.range(1000).withConcurrency(4);
    assertThat(table.write(rows, options -> options.partitionBy("bucket(5,id)")).files())
        .isEqualTo(20);
    assertThat(table.write(rows, options -> options.groupByPartition(true)).files()).isEqualTo(5);
    assertThat(table.query("SELECT count(*), count(DISTINCT id) FROM t"))
        .containsExactly("2000|1000");
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void aSmallInputGivesOneFileAPartition(Format format) {
    TestTable table = newTable(format);
    Dataset rows = lake.range(1000).withColumn("p", SqlParser.expression("id % 40"));
    assertThat(table.write(rows, options -> options.partitionBy("p")).files()).isEqualTo(40);
    assertThat(table.query("SELECT count(*), count(DISTINCT id) FROM t"))
        .containsExactly("1000|1000");
  }

  @Test
  void aPoolSetsItsFunctionUpOnceForEachActor() {
    String made = folder.toString();
    assertThat(
            lake.range(100_000)
                .mapBatches(
                    () -> {
                      Files.createTempFile(Path.of(made), "set-up", "");
                      Object unserializable = new Object();
                      return (batch, allocator) -> unserializable.hashCode() == 0 ? null : batch;
                    },
                    3)
                .count())
        .isEqualTo(100_000);
    assertThat(Tools.files(folder)).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0.0::DOUBLE | CAST('-0.0' AS DOUBLE)",
        "0.0::FLOAT | CAST('-0.0' AS FLOAT)",
        "(range / 4)::DECIMAL(9,2) | (range / 4)::DECIMAL(12,5)",
        "(range / 4)::DECIMAL(9,2) | (range / 4)::DECIMAL(30,20)",
        "range::INT | range::DECIMAL(12,2)",
        "range::INT | range::DOUBLE",
        "make_timestamp(range) | make_timestamp(range)::TIMESTAMP_NS"
      })
  void equalKeysStayTogetherHoweverTheyAreStored(String one, String other) {
    Path files = folder.resolve("out");
    drifting(
            "SELECT " + one + " AS k, range AS pair FROM range(40)",
            "SELECT " + other + " AS k, range AS pair FROM range(40)")
        .repartition(7, "k")
        .writeParquet(files.toString());
    assertThat(
            Tools.files(files).stream()
                .flatMap(
                    file -> read(file).take(80).stream().map(row -> row.get("pair")).distinct()))
        .hasSize(40);
  }
}
