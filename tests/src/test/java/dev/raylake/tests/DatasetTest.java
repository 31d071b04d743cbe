package dev.raylake.tests;

import static dev.raylake.api.Expr.col;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.raylake.Dataset;
import dev.raylake.ParquetWriteOptions;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RaylakeException;
import dev.raylake.api.SaveMode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;

class DatasetTest extends OnEmbeddedRay {
  private Path place(String relative, String sql) throws IOException {
    Path file = folder.resolve("in").resolve(relative);
    Files.createDirectories(file.getParent());
    return Files.move(parquet(sql), file);
  }

  @Test
  void readsFoldersGlobsAndHivePartitionsWithCompatibleSchemas() throws IOException {
    place("year=2025/zip=01067/a.parquet", "SELECT 1 AS id");
    place("year=2026/zip=a%2Fb/b.parquet", "SELECT 5000000000 AS \"ID\", 'x' AS extra");
    Files.writeString(folder.resolve("in/_SUCCESS"), "");
    Dataset all = read(folder.resolve("in"));

    assertThat(all.take(9))
        .extracting(Object::toString)
        .containsExactly(
            "{id=1, year=2025, zip=01067, extra=null}",
            "{id=5000000000, year=2026, zip=a/b, extra=x}");
    assertThat(all.filter(col("year").gt(2025)).select("zip", "id").take(9))
        .extracting(Object::toString)
        .containsExactly("{zip=a/b, id=5000000000}");
    assertThat(read(folder.resolve("in/**/{b,c}.parq?et")).count()).isEqualTo(1);
    assertThat(
            lake.readParquet(folder + "/in/year=2025", folder + "/in/year=2026/zip=a%2Fb/*")
                .take(9))
        .isEqualTo(all.take(9));
    assertThat(lake.readParquet(folder + "/in/year=202[56]", folder + "/in").count()).isEqualTo(2);
  }

  @Test
  void badSourcesAreNamed() throws IOException {
    Path good = place("good.parquet", "SELECT 1 AS id");
    Path text = Files.writeString(folder.resolve("text.parquet"), "id,name\n1,a\n2,b\n");
    Path cut =
        Files.write(folder.resolve("cut.parquet"), Arrays.copyOf(Files.readAllBytes(good), 60));
    Path other = place("other.parquet", "SELECT 'one' AS id");
    Map.of(
            folder.resolve("nowhere"),
            "does not exist",
            text,
            "not a Parquet file",
            cut,
            "truncated",
            folder.resolve("*.csv"),
            "No file matches")
        .forEach(
            (path, why) ->
                assertThatThrownBy(() -> read(path))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContainingAll(path.toString(), why));
    assertThatThrownBy(() -> read(good.getParent()))
        .hasMessageContainingAll(other.toString(), "'id' is int32");
    assertThatThrownBy(() -> read(good).select("di")).hasMessageContainingAll("'di'", "id");
    TestTable table = newTable(Format.DELTA);
    table.write(read(good));
    assertThatThrownBy(() -> read(table.folder)).hasMessageContaining("not plain files");
    assertThatThrownBy(() -> read(table.folder.resolve("*")))
        .hasMessageContaining("not plain files");
    assertThatThrownBy(() -> read(fixture("duration")))
        .hasMessageContaining("'wait' is a duration");
  }

  @Test
  void columnsThatDifferOnlyByCaseAreRefused() {
    assertThatThrownBy(
            () ->
                lake.range(1)
                    .mapBatches(
                        (batch, allocator) -> {
                          IntVector upper = new IntVector("ID", allocator);
                          upper.setValueCount(1);
                          return batch.addVector(0, upper);
                        })
                    .writeParquet(folder.toString()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("differ only by case");
  }

  @Test
  void aLargeFileIsSplitAndSmallOnesAreGrouped() throws IOException {
    assertThat(
            sql("SELECT hash(range) AS h FROM range(2500000)")
                .withConcurrency(2)
                .writeParquet(folder.resolve("split").toString())
                .files())
        .isEqualTo(2);
    for (int id = 0; id < 20; id++) {
      place(id + ".parquet", "SELECT " + id + " AS id");
    }
    assertThat(
            read(folder.resolve("in")).writeParquet(folder.resolve("grouped").toString()).files())
        .isEqualTo(1);
  }

  @Test
  void plainFoldersHaveModesAndPartitions() throws IOException {
    String out = folder.resolve("out").toString();
    ParquetWriteOptions overwrite =
        ParquetWriteOptions.builder().mode(SaveMode.OVERWRITE).partitionBy("p").build();
    values("id, p", "(1, 'old')").writeParquet(out, overwrite);
    values("id, p", "(2, 'a b/é'), (3, NULL)").writeParquet(out, overwrite);
    assertThat(
            Oracle.of("delta")
                .lines("query", Map.of("location", out, "plain", true), "FROM t ORDER BY id"))
        .containsExactly("2|a b/é", "3|null");
    Files.writeString(Path.of(out, "notes.txt"), "mine");
    assertThatThrownBy(() -> lake.range(1).writeParquet(out, overwrite))
        .hasMessageContaining("notes.txt");
  }

  @Test
  void arrowDictionariesAreDecoded() throws IOException {
    var encoding = new DictionaryEncoding(1, false, null);
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (BufferAllocator allocator = new RootAllocator();
        VarCharVector words = new VarCharVector("words", allocator);
        IntVector codes =
            new IntVector(
                "word", new FieldType(true, encoding.getIndexType(), encoding), allocator)) {
      words.setSafe(0, "only".getBytes(UTF_8));
      words.setValueCount(1);
      codes.setSafe(1, 0);
      codes.setValueCount(2);
      try (ArrowStreamWriter writer =
          new ArrowStreamWriter(
              VectorSchemaRoot.of(codes),
              new org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider(
                  new org.apache.arrow.vector.dictionary.Dictionary(words, encoding)),
              stream)) {
        writer.writeBatch();
      }
      try (ArrowReader reader =
          new ArrowStreamReader(new ByteArrayInputStream(stream.toByteArray()), allocator)) {
        assertThat(lake.fromArrow(reader).take(9))
            .extracting(Object::toString)
            .containsExactly("{word=null}", "{word=only}");
      }
    }
  }

  @Test
  void aSinkGoesThroughItsStepsWithAnActorAndFurtherTasks() {
    SummingSink sink = new SummingSink(40, -1);
    lake.range(100).withConcurrency(5).writeDatasink(sink);
    assertThat(sink.events)
        .containsExactly("start", "complete: 2 tasks, 100 rows, sum 4950, actor 4950, further [7]");

    SummingSink failing = new SummingSink(0, 1);
    assertThatThrownBy(() -> lake.range(100).withConcurrency(2).writeDatasink(failing))
        .isInstanceOf(RaylakeException.class)
        .hasMessageContainingAll("Task 1 of SummingSink", "cannot add");
    assertThat(failing.events).containsExactly("start", "failed");
  }

  @Test
  void aFunctionThatLeaksFailsItsTask() {
    assertThatThrownBy(
            () ->
                lake.range(1)
                    .mapBatches(
                        (batch, allocator) -> allocator.buffer(64).capacity() > 0 ? batch : null)
                    .count())
        .hasMessageContaining("64 bytes of Arrow memory");
  }
}
