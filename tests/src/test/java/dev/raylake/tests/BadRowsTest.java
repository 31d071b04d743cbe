package dev.raylake.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.raylake.Dataset;
import dev.raylake.TextOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad rows, limits, and files that are split. */
class BadRowsTest extends WithTextFiles {
  private static List<String> entries(Path file) throws IOException {
    List<String> entries = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      JsonNode entry = Oracle.JSON.readTree(line);
      entries.add(
          entry.get("line")
              + " "
              + entry.get("column").asText()
              + " "
              + entry.get("text").asText());
    }
    return entries;
  }

  @Test
  void aBadRowIsNamedByFileLineAndColumn() {
    Path source = csv("Orders\n\na,b\n1,\"two\nlines\"\n2\n");
    assertThat(refusal(source)).contains(source + ", line 6, column 'b'", "--bad-rows");
    assertThat(refusal(csv("a,b\n1,2\n1,2,3\n"))).contains("line 3, column 3");
    assertThat(refusal(csv("a,b\n1,2\n1,\"x\"y\n")))
        .contains("line 3, column 'b'", "closing quote");
    assertThat(refusal(csv("a,b\n1,2\n1,\"x\n2,3\n")))
        .contains("line 3, column 'b'", "never closed");
    assertThat(refusal(file("mixed.csv", "a,b\n1,Ã©\n2,é\n".getBytes(ISO_8859_1))))
        .contains("line 3, column 'b'", "--encoding");
    assertThat(refusal(json("{\"a\":1}\n{\"a\":}\n")))
        .contains("line 2, column 6", "not valid JSON");
    assertThat(refusal(json("[{\"a\":1},\n{\"a\":2}\n"), "--bad-rows", folder.resolve("bad")))
        .contains("line 3", "not valid JSON");
    assertThat(refusal(json("[1, 2]"))).contains("must be a JSON object");
    assertThat(refusal(json("{\"a\":\"\\ud800\"}"))).contains("surrogate");
    assertThat(refusal(json("{\"a\":1,\"A\":2}"))).contains("differ only by case");
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void badRowsAreSetAsideAndCounted(Format format) throws IOException {
    TestTable table = loadInto(newTable(format), csv("name,n\nfirst,0\n"));
    Path bad = folder.resolve("out/bad.jsonl");
    Path source = csv("name,n\na,1\nshort\nlong,2,3\n\"open,4\nb,5\nword,six\n\"c\",7\n");
    JsonNode summary = write(source, table, "--bad-rows", bad, "--json").json();
    assertThat(List.of(summary.get("rows").asInt(), summary.get("rowsSetAside").asInt()))
        .containsExactly(3, 4);
    assertThat(table.rows()).containsExactly("a|1", "b|5", "c|7", "first|0");
    assertThat(entries(bad))
        .containsExactly("3 n short", "4 3 long,2,3", "5 name \"open,4", "7 n word,six");

    assertThat(write(json("{\"n\":\n{\"n\":8}\n7\n{\"n\":[9]}\n"), table, "--bad-rows", bad).out())
        .contains("Wrote 1 row", "Set aside 3 bad rows");
    assertThat(entries(bad)).containsExactly("1 6 {\"n\":", "3 null 7", "4 n {\"n\":[9]}");
    assertThat(refusalBy(table, source, "--bad-rows", source)).contains("among the files to read");
  }

  /** Most line breaks are inside quotes, and the lines there look like rows. */
  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aLargeFileIsSplitOnlyBetweenRows(String lineBreak) throws IOException {
    String cell = ("-1,x" + lineBreak).repeat(6) + "-2,\"\"";
    StringBuilder text = new StringBuilder("id,note" + lineBreak);
    for (int id = 0; id < 200_000; id++) {
      text.append(id).append(id % 10 == 9 ? ",too,many" : ",\"" + cell + "\"").append(lineBreak);
    }
    Path bad = folder.resolve("bad");
    TestTable table = load(csv(text.toString()), "--bad-rows", bad, "--concurrency", 3);
    assertThat(
            table.query(
                "SELECT count(*), count(DISTINCT id), min(id), count(DISTINCT note), max(length(note)) FROM t"))
        .containsExactly("180000|180000|0|1|" + (cell.length() - 1));
    assertThat(table.dataFiles()).hasSizeGreaterThan(1);
    assertThat(entries(bad))
        .isEqualTo(
            IntStream.rangeClosed(1, 20_000)
                .mapToObj(i -> (1 + 64 * i) + " 3 " + (10 * i - 1) + ",too,many")
                .toList());
  }

  @Test
  void twoDatasetsCannotShareAFileOfBadRows() {
    Dataset rows =
        lake.readCsv(
            TextOptions.builder().badRows(folder.resolve("bad").toString()).build(),
            csv("a\n1\n").toString());
    assertThatThrownBy(() -> rows.union(rows.limit(1)))
        .hasMessageContaining("each other's file of bad rows");
  }

  @Test
  void aFileThatChangesIsRefused() throws IOException {
    Path source = csv("a\n1\n2\n");
    Dataset rows = lake.readCsv(source.toString());
    TestTable table = newTable(Format.DELTA);
    for (String changed : List.of("a\n1\n2\n3\n", "b\n1\n2\n")) {
      Files.setLastModifiedTime(
          Files.writeString(source, changed), java.nio.file.attribute.FileTime.fromMillis(0));
      assertRefused(table, () -> table.write(rows), "has changed");
    }
  }

  private static String wide(int columns) {
    return IntStream.range(0, columns).mapToObj(i -> "c" + i).collect(joining(",", "", "\n"))
        + "1,".repeat(columns - 1)
        + "2\n";
  }

  @Test
  void limitsAreStatedAndWhatIsBelowThemLoads() {
    assertThat(
            load(csv("a,b\n1,\"" + "x".repeat(20 << 20) + "\"\n")).query("SELECT length(b) FROM t"))
        .containsExactly("20971520");
    assertThat(refusal(csv("a,b\n1,2\n1," + "x".repeat(66 << 20) + "\n")))
        .contains("line 3", "64 MiB");
    assertThat(lake.readCsv(csv(wide(10_000)).toString()).take(1).get(0))
        .hasSize(10_000)
        .containsEntry("c9999", 2L);
    assertThat(refusal(csv(wide(10_001)))).contains("10,000 columns");
    assertThat(
            refusal(
                json(
                    IntStream.range(0, 10_001)
                        .mapToObj(i -> "{\"k" + i + "\":1}\n")
                        .collect(joining()))))
        .contains("10,000 columns");
    assertThat(load(json("{\"a\":".repeat(64) + "1" + "}".repeat(64))).read().count()).isEqualTo(1);
    assertThat(refusal(json("{\"a\":" + "[".repeat(100_000)))).contains("64 levels");
  }
}
