package dev.raylake.tests;

import static dev.raylake.api.Expr.col;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inference changes no value, and a table's types guide the parsing. */
class TextTypesTest extends WithTextFiles {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          01067|10115 # string # 01067|10115
          +4930123|5 # string # +4930123|5
          12E3|5 # string # 12E3|5
          612 345 678|5 # string # 612 345 678|5
          −1,5|1 234,5 # double # -1.5|1234.5
          192.168.100.200|172.100.100.100 # string # 192.168.100.200|172.100.100.100
          -9223372036854775808|7 # int64 # -9223372036854775808|7
          12345678901234567890|1 # decimal(38,0) # 12345678901234567890|1
          123456789012345678901234567890123456789|1 # string # 123456789012345678901234567890123456789|1
          9007199254740993|0.5 # decimal(38,1) # 9007199254740993.0|0.5
          0.12345678901234567891|1 # decimal(38,20) # 0.12345678901234567891|1.00000000000000000000
          0.30000000000000004|1e-05|-0.0|NaN|1.234 # double # 0.30000000000000004|1e-05|-0.0|nan|1.234
          1e+400|1 # string # 1e+400|1
          1.5|2,5 # string # 1.5|2,5
          1|N/A # string # 1|N/A
          TRUE|false # boolean # true|false
          2024-02-29|2023-02-29 # string # 2024-02-29|2023-02-29
          13/01/2024|01/13/2024 # string # 13/01/2024|01/13/2024
          1/2/24|1.2.30 # string # 1/2/24|1.2.30
          01.02.2024|03.04.2024 # date # 2024-02-01|2024-04-03
          2024-01-02|2024-01-02 3:04 PM # timestamp_ntz # 2024-01-02 00:00:00|2024-01-02 15:04:00
          2024-01-02T10:00:00Z|2024-01-02 10:00 # string # 2024-01-02T10:00:00Z|2024-01-02 10:00
          2024-01-02 10:00:00.1234567|2024-01-02 # string # 2024-01-02 10:00:00.1234567|2024-01-02
          """)
  void aColumnGetsATypeThatKeepsItsValues(String cells, String type, String stored) {
    TestTable table =
        load(
            csv(
                Stream.of(cells.split("\\|", -1))
                    .map(cell -> "x,\"" + cell + "\"\n")
                    .collect(joining("", "k,v\n", ""))));
    assertThat(columns(table)).endsWith("v " + type);
    assertThat(table.query("SELECT v FROM t")).containsExactly(stored.split("\\|", -1));
  }

  @Test
  void anOffsetGivesAnInstant() {
    assertThat(
            load(csv("at\n1970-01-01T02:00:00.000001+02:00\n"))
                .query("SELECT epoch_us(\"at\") FROM t"))
        .containsExactly("1");
  }

  @Test
  void whatCannotBeToldApartIsRefusedWithTheOptionThatSettlesIt() {
    Path dates = csv("id,day\n1,05/05/2026\n2,01/02/2026\n");
    assertThat(refusal(dates, "--bad-rows", folder.resolve("bad")))
        .contains("line 3, column 'day'", "01/02/2026", "--date-order");
    assertThat(load(dates, "--date-order", "dmy").rows()).endsWith("2|2026-02-01");
    assertThat(load(dates, "--date-order", "mdy").rows()).endsWith("2|2026-01-02");
    assertThat(load(csv("id,day\n1,31/1/99\n"), "--date-order", "dmy").rows())
        .containsExactly("1|1999-01-31");

    Path numbers = csv("id;n\n1;1.234\n");
    assertThat(refusal(numbers)).contains("1.234", "--decimal");
    assertThat(load(numbers, "--decimal", "comma").rows()).containsExactly("1|1234");
    assertThat(load(numbers, "--decimal", "point").rows()).containsExactly("1|1.234");
    for (String text :
        List.of("a;b\n1,250;3.1\n", "a,b\n\"1,250\",\"1,2\"\n", "a\tb\n1.250\t31.01.2026\n")) {
      assertThat(refusal(csv(text))).contains("--decimal");
    }
    assertThat(load(csv("price;n\n0,5;1.234\n")).rows()).containsExactly("0.5|1234");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLateSurpriseWidensItsColumn(boolean json) {
    StringBuilder text = new StringBuilder(json ? "" : "id,a,b,c\n");
    for (int id = 1; id <= 310_000; id++) {
      boolean late = id == 300_000;
      Object[] cells = {
        id, late ? "2.5" : "2", late ? "\"n/a\"" : "1.50", late ? "\"é\"" : "\"e\""
      };
      text.append(
          (json ? "{\"id\":%d,\"a\":%s,\"b\":%s,\"c\":%s}\n" : "%d,%s,%s,%s\n").formatted(cells));
    }
    TestTable table =
        load(
            file(
                json ? "late.jsonl" : "late.csv",
                text.toString().getBytes(json ? UTF_8 : ISO_8859_1)));
    assertThat(
            table.query(
                "SELECT a, b, c, count(DISTINCT id), count(*) FROM t GROUP BY ALL ORDER BY ALL"))
        .containsExactly("2.0|1.50|e|309999|309999", "2.5|n/a|é|1|1");
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void aTablesTypesGuideTheParsing(Format format) {
    TestTable table = newTable(format);
    table.write(
        sql(
            "SELECT 1::INT AS id, 'x' AS code, 1::DECIMAL(6,2) AS price, 0.5::FLOAT AS f, true AS ok, DATE '2020-01-01' AS day, 'x' AS note"));
    loadInto(table, csv("ID,code,price,f,ok,day,note\n2.0,1.50,\"1,234.5\",0.1,no,,01/02/2026\n"));
    assertThat(table.rows()).endsWith("2|1.50|1234.50|0.1|false|null|01/02/2026");
    assertThat(refusalBy(table, csv("id\n1\nthree\n")))
        .contains("line 3, column 'id'", "'three' is not a valid int32");
    for (String code : List.of("01067", "007.0", "+49", "12E3")) {
      assertThat(refusalBy(table, csv("id\n" + code + "\n"))).contains(code, "--column-type");
    }
    assertThat(refusalBy(table, csv("day\n26-01-31\n"))).contains("two digits", "--date-order");
    assertRefused(
        table,
        () -> table.write(lake.readCsv(csv("code\n1.50\n").toString()).filter(row -> true)),
        "'code' is double");
    assertThat(refusalBy(table, csv("id\n3000000000\n"))).contains("without changing it");
    assertThat(refusalBy(table, csv("price\n0.005\n"))).contains("decimal(6,2)");
    assertThat(refusalBy(table, csv("f\n16777217\n"))).contains("without changing it");

    table.write(
        lake.readCsv(csv("n,c,x\n3,2.50,a\n4,1,b\n").toString())
            .filter(col("x").eq("a"))
            .drop("x")
            .rename("c", "code")
            .rename("n", "id"));
    assertThat(table.query("SELECT code FROM t WHERE id > 2")).containsExactly("2.50");
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void nestedJson(Format format) {
    TestTable table =
        loadInto(
            newTable(format),
            json(
                """
                [{"id": 1, "tags": ["a", null], "to": {"zip": "01067", "at": [[1, 2.5], []]}, "odd": {"k": 1}, "none": {}},
                 {"id": 2, "tags": [], "to": {"ZIP": "5", "big": 12345678901234567890}, "odd": [1.10]},
                 {"id": 3, "tags": null, "to": null, "odd": "s"}]
                """));
    assertThat(columns(table))
        .containsExactly(
            "id int64",
            "tags list<string>",
            "to struct<zip: string, at: list<list<double>>, big: decimal(38,0)>",
            "odd string",
            "none string");
    assertThat(
            table.query(
                "SELECT tags, \"to\".zip, \"to\".at, \"to\".big, \"to\" IS NULL, odd, \"none\" FROM t ORDER BY id"))
        .containsExactly(
            "[a, NULL]|01067|[[1.0, 2.5], []]|null|false|{\"k\":1}|{}",
            "[]|5|null|12345678901234567890|false|[1.10]|null",
            "null|null|null|null|true|s|null");
  }

  @Test
  void objectsThatAreMapsStayTextUnlessTheTableHasAMap() {
    Path source =
        json(
            IntStream.range(0, 1500)
                .mapToObj(i -> "{\"m\":{\"k" + i + "\":" + i + "}}\n")
                .collect(joining()));
    assertThat(load(source).query("SELECT min(m), count(*) FROM t"))
        .containsExactly("{\"k0\":0}|1500");
    assertThat(load(json("{\"m\":{\"a\":1,\"A\":2}}")).rows()).containsExactly("{\"a\":1,\"A\":2}");
    TestTable table = newTable(Format.DELTA);
    table.write(sql("SELECT MAP {'x': 1} AS m"));
    assertThat(loadInto(table, source).query("SELECT sum(m['k1499']), count(*) FROM t"))
        .containsExactly("1499|1501");
  }
}
