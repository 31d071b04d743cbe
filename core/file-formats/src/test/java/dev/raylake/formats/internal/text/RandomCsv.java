package dev.raylake.formats.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.raylake.formats.internal.text.input.TextSettings;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes CSV that is mostly ordinary, with now and then everything that a fast path must notice. */
final class RandomCsv {
  private static final List<String> ODD_CELLS =
      List.of(
          "",
          " ",
          "\"\"",
          "0",
          "00",
          "007",
          "0.5",
          ".5",
          "5.",
          "1.234",
          "0.123",
          "-1",
          "+1",
          "1e3",
          "123456789",
          "1234567.8",
          "12345678.9",
          "1.2.3",
          " 7",
          "7 ",
          "\"7\"",
          "\"1,5\"",
          "1:",
          "1/5",
          "NA",
          "true",
          "NaN",
          "99999999999999999999",
          "2024-02-29",
          "2023-02-29",
          "2024-02-30",
          "2024-02-00",
          "2024-02-1:",
          "2024-02-/1",
          "2024-13-01",
          "1924-02-29",
          "2024-02-011",
          "31.01.2026",
          "2024-02-01 10:00",
          "\"a\"\"b\"",
          "\"\"\"\"",
          "\"a\nb\"",
          "\"a\r\nb\"",
          "\"a\n1,2,3\n4,5,6\nb\"",
          "5\" disk",
          " \"x\"",
          "a\\\\b",
          "\\N",
          "\"C:\\dir\"",
          "é",
          "\"€,😀\"",
          "\u00ac\u008a\u008d\u00a2",
          "\u001a",
          "a\tb",
          "A\0",
          "x".repeat(70));

  /** A private character stands for each piece of broken UTF-8. */
  private static final List<String> BROKEN =
      List.of(
          "80",
          "c0af",
          "c3",
          "e08080",
          "eda080",
          "e282",
          "f08f8080",
          "f4908080",
          "f5808080",
          "f09f98",
          "ac",
          "8a");

  private static final char FIRST_BROKEN = '\uE000';

  private final Random random;
  private final boolean bad;
  private final String delimiter;
  private final String lineBreak;
  private final boolean quotesAll;
  private final int[] kinds;

  /** Without {@code bad}, no row is broken. */
  RandomCsv(Random random, boolean bad) {
    this.random = random;
    this.bad = bad;
    this.delimiter = oneOf(List.of(",", ",", ",", ";", "\t", ", "));
    this.lineBreak = oneOf(List.of("\n", "\n", "\r\n"));
    this.quotesAll = random.nextInt(5) == 0;
    this.kinds = random.ints(1 + random.nextInt(9), 0, 8).toArray();
  }

  /** Makes one in {@code rarity} rows odd. */
  byte[] file(int rows, int rarity) {
    String header =
        IntStream.range(0, kinds.length).mapToObj(i -> quote("c" + i)).collect(joining(delimiter));
    StringBuilder text = new StringBuilder(header).append(lineBreak);
    for (int row = 0; row < rows; row++) {
      List<String> cells = new ArrayList<>();
      for (int kind : kinds) {
        cells.add(quote(cell(kind)));
      }
      text.append(
              random.nextInt(rarity) == 0 ? oddRow(cells, header) : String.join(delimiter, cells))
          .append(lineBreak);
    }
    String bytes = new String(text.toString().getBytes(UTF_8), ISO_8859_1);
    for (int i = 0; i < BROKEN.size(); i++) {
      bytes =
          bytes.replace(
              new String(String.valueOf((char) (FIRST_BROKEN + i)).getBytes(UTF_8), ISO_8859_1),
              new String(HexFormat.of().parseHex(BROKEN.get(i)), ISO_8859_1));
    }
    return bytes.getBytes(ISO_8859_1);
  }

  private String cell(int kind) {
    return switch (kind) {
      case 0 -> Integer.toString(random.nextInt(1 << random.nextInt(28)));
      case 1 -> random.nextInt(1 << random.nextInt(18)) + "." + (10 + random.nextInt(90));
      case 2 -> Double.toString(random.nextInt(100_000) / 100.0);
      case 3 -> LocalDate.ofEpochDay(19_700 + random.nextInt(1 << random.nextInt(17))).toString();
      case 4 -> random.nextBoolean() ? "" : Integer.toString(random.nextInt(100));
      case 5 ->
          oneOf(
              List.of(
                  "A",
                  "NO",
                  "eightchr",
                  "sixteen letters.",
                  "twenty-four letters: one",
                  "twenty-four letters: two"));
      case 6 -> oneOf(List.of("Zoë", "日本", "Ann", ""));
      default ->
          "word ".repeat(random.nextInt(16)) + (random.nextInt(4) == 0 ? delimiter + "\"" : "z");
    };
  }

  private String quote(String cell) {
    return quotesAll || cell.contains("\"") ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
  }

  private String oddRow(List<String> cells, String header) {
    int place = random.nextInt(cells.size());
    switch (random.nextInt(bad ? 14 : 10)) {
      case 0 -> {
        return random.nextInt(4) == 0 ? header : oneOf(List.of("", " ", "\u001a"));
      }
      case 1 -> cells.replaceAll(cell -> quote(""));
      case 2 -> {
        return String.join(delimiter, cells) + oneOf(List.of(delimiter, "\r"));
      }
      case 10 -> cells.remove(place);
      case 11 -> cells.add(place, "more");
      case 12 -> cells.set(place, oneOf(List.of("\"open", "\"a\"b", "a\rb", "\"a\" ")));
      case 13 ->
          cells.set(place, quote("é" + (char) (FIRST_BROKEN + random.nextInt(BROKEN.size()))));
      default -> cells.set(place, oneOf(ODD_CELLS));
    }
    return String.join(delimiter, cells);
  }

  /** Returns settings that change how cells are read, or none. */
  TextSettings settings() {
    TextSettings plain = TextSettings.DEFAULTS.withDelimiter(delimiter.charAt(0)).withHeaderLine(1);
    String column = "c" + random.nextInt(kinds.length);
    return switch (random.nextInt(16)) {
      case 0 -> plain.withAllText(true);
      case 1 -> plain.withNullValues("NA", "0", "A");
      case 2 -> plain.withSkipFooter(1 + random.nextInt(300));
      case 3 -> plain.withKeepBlankRows(true).withPadShortRows(true);
      case 4 -> plain.withEscape('\\');
      case 5 -> plain.withQuote(null);
      case 6 -> plain.withDecimalSeparator(',');
      case 7, 8, 9 ->
          plain.withColumnType(
              column,
              oneOf(
                  List.of(
                      "int8",
                      "int32",
                      "double",
                      "float",
                      "decimal(12,2)",
                      "decimal(4,1)",
                      "date",
                      "string")));
      default -> plain;
    };
  }

  private String oneOf(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
