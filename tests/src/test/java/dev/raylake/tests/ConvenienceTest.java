package dev.raylake.tests;

import static dev.raylake.api.Expr.col;
import static dev.raylake.api.Expr.lit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.raylake.Dataset;
import dev.raylake.Decimal;
import dev.raylake.api.CommitConflictException;
import dev.raylake.api.SaveMode;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Records, functions of rows, and the small operations. */
class ConvenienceTest extends OnEmbeddedRay {
  enum State {
    OPEN,
    PAID
  }

  record Line(String sku, short count) {}

  record Order(
      long orderId,
      State state,
      @Decimal(precision = 8, scale = 2) BigDecimal total,
      Double weight,
      LocalDate day,
      Instant paid,
      UUID token,
      List<Line> lines,
      Map<String, List<Integer>> notes) {}

  record Id(int id) {}

  private static final List<Order> ORDERS =
      List.of(
          new Order(
              1,
              State.PAID,
              new BigDecimal("12.50"),
              0.1,
              LocalDate.of(1960, 1, 2),
              Instant.parse("9999-12-31T00:00:00.000001Z"),
              new UUID(1, 2),
              Arrays.asList(new Line("é", (short) 3), null),
              Map.of("k", List.of())),
          new Order(2, null, null, null, null, null, null, null, null));

  private static List<Integer> ids(Dataset rows) {
    return rows.toRecords(Id.class).stream().map(Id::id).toList();
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void recordsComeBackFromATable(Format format) {
    TestTable table = newTable(format);
    table.write(lake.fromRecords(Order.class, ORDERS).rename("orderId", "order_id"));
    assertThat(table.query("SELECT order_id, state, total, lines[1].sku FROM t ORDER BY 1"))
        .containsExactly("1|PAID|12.50|é", "2|null|null|null");
    assertThat(table.read().toRecords(Order.class)).isEqualTo(ORDERS);
  }

  @Test
  void noValueChangesOnItsWayToOrFromARecord() {
    record Price(@Decimal(precision = 4, scale = 1) BigDecimal price) {}
    record Node(Node next) {}
    record Event(Instant at) {}
    assertThatThrownBy(
            () -> lake.fromRecords(Price.class, List.of(new Price(new BigDecimal("0.25")))))
        .hasMessageContainingAll("price", "0.25");
    assertThatThrownBy(() -> lake.fromRecords(Node.class, List.of()))
        .hasMessageContaining("do not contain themselves");
    for (String value : List.of("3000000000", "1.5", "NULL::INT", "'1'")) {
      assertThatThrownBy(() -> ids(values("id", "(" + value + ")")))
          .hasMessageContaining("int cannot hold");
    }
    assertThatThrownBy(() -> ids(values("ids", "(1)"))).hasMessageContaining("Did you mean 'ids'?");

    record Big(long id) {}
    assertThat(values("id", "(2::DOUBLE ** 62)").toRecords(Big.class))
        .containsExactly(new Big(1L << 62));

    Dataset fine =
        lake.fromRecords(Event.class, List.of(new Event(Instant.ofEpochSecond(0, 1999))));
    TestTable table = newTable(Format.DELTA);
    assertRefused(table, () -> table.write(fine), "truncateTimestamps");
    table.write(fine, options -> options.truncateTimestamps(true));
    assertThat(table.query("SELECT epoch_us(\"at\") FROM t")).containsExactly("1");
  }

  @Test
  void functionsOfRows() {
    TestTable table = newTable(Format.DELTA);
    table.write(
        lake.range(20_000)
            .filter(row -> row.get("ID", int.class) % 10_000 == 7)
            .map(Line.class, row -> new Line("s" + row.as(Id.class).id(), (short) 2))
            .withColumn("sku", String.class, row -> row.get("sku") + "!")
            .withColumn("price", lit(new BigDecimal("1.50")))
            .withColumn("copy", col("count")));
    assertThat(table.rows()).containsExactly("s10007!|2|1.50|2", "s7!|2|1.50|2");
    assertThat(values("n", "(1), (5), (NULL)").withColumn("big", col("n").gt(2)).take(3))
        .extracting(row -> row.get("big"))
        .containsExactly(false, true, null);
    assertRefused(
        table,
        () -> table.write(lake.range(1).filter(row -> row.get("di") != null)),
        "filter failed",
        "Did you mean 'id'?");
    assertRefused(
        table, () -> table.write(lake.range(1).map(Id.class, row -> null)), "null in place of");
  }

  @Test
  void renameDropAndUnion() {
    Dataset both = values("id, a", "(1, 'x')").union(values("b, ID", "(true, 3000000000)"));
    TestTable table = newTable(Format.DELTA);
    table.write(both.drop("A").rename("b", "flag"));
    assertThat(table.query("SELECT id, flag FROM t ORDER BY 1"))
        .containsExactly("1|null", "3000000000|true");
    assertThat(both.count()).isEqualTo(2);
    assertThatThrownBy(() -> both.rename("a", "B")).hasMessageContaining("differ only by case");
    assertThatThrownBy(() -> both.drop("id", "a", "b")).hasMessageContaining("must stay");
    assertThatThrownBy(() -> both.union(values("id", "('x')")))
        .hasMessageContaining("no type holds both");
  }

  @Test
  void aUnionWithTheTableItselfCannotReplaceANewerVersion() {
    TestTable table = newTable(Format.DELTA);
    table.write(lake.range(1));
    Dataset stale = lake.range(1).union(table.read().limit(5));
    table.write(lake.range(2));
    assertThatThrownBy(() -> table.write(stale, options -> options.mode(SaveMode.OVERWRITE)))
        .isInstanceOf(CommitConflictException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 9000, 25_000, 30_000, 40_000})
  void aLimitKeepsTheFirstRowsWhetherCountsAreKnownOrNot(int limit) {
    Dataset rows = lake.range(30_000).withConcurrency(3);
    List<Integer> first = IntStream.range(0, Math.min(limit, 30_000)).boxed().toList();
    for (Dataset limited : List.of(rows.limit(limit), rows.filter(col("id").ge(0)).limit(limit))) {
      assertThat(ids(limited)).isEqualTo(first);
      assertThat(limited.count()).isEqualTo(first.size());
    }
  }

  @Test
  void showAndExplain() {
    Dataset rows =
        lake.range(9)
            .union(lake.range(1))
            .filter(col("id").gt(6))
            .withColumn("s", lit("a\u001b[2J"))
            .limit(1);
    PrintStream before = System.out;
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    System.setOut(new PrintStream(shown, true, UTF_8));
    try {
      rows.show();
    } finally {
      System.setOut(before);
    }
    assertThat(shown.toString(UTF_8).lines()).containsExactly("id  s", "--  -----", "7   a [2J");
    assertThat(rows.explain().lines())
        .startsWith("    Range of 9", "    Range of 1", "  Union", "  Filter " + col("id").gt(6))
        .endsWith("Limit 1", "Columns: struct<id: int64, s: string>");
  }
}
