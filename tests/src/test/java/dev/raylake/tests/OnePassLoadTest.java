package dev.raylake.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.raylake.Dataset;
import dev.raylake.ParquetWriteOptions;
import dev.raylake.ProgressListener;
import dev.raylake.Raylake;
import dev.raylake.RaylakeOptions;
import dev.raylake.TextOptions;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.SaveMode;
import dev.raylake.api.WriteSummary;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.Float8Vector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A large CSV file is written with guessed types, of which no trace stays if they are wrong. */
class OnePassLoadTest extends WithTextFiles {
  private static final TextOptions LAZY = TextOptions.builder().lazy(true).build();
  private static final int ROWS = 4200;

  /** Has "profile" for a first pass by itself, and "write" for each start of a write's tasks. */
  private final List<String> passes = new ArrayList<>();

  private Raylake followed;

  @BeforeEach
  void follow() {
    followed =
        Raylake.start(
            RaylakeOptions.builder()
                .embedded()
                .progress(
                    new ProgressListener() {
                      @Override
                      public void onProgress(int tasksDone, int tasks, long rows) {
                        if (tasksDone == 0) {
                          passes.add("write");
                        }
                      }

                      @Override
                      public void onRows(long rows, double done) {
                        if (passes.isEmpty()) {
                          passes.add("profile");
                        }
                      }
                    })
                .build());
  }

  @AfterEach
  void stopFollowing() {
    followed.close();
  }

  /** Returns just enough text to be guessed. Its column n is 1, but for one row near the end. */
  static String text(String late) {
    String filler = "x".repeat(4000);
    return IntStream.range(0, ROWS)
        .mapToObj(
            id -> id + "," + (id == ROWS - 100 ? late : "1") + ",p" + id % 2 + "," + filler + "\n")
        .collect(joining("", "id,n,part,filler\n", ""));
  }

  private Dataset lazily(String late) {
    passes.clear();
    return followed.readCsv(LAZY, csv(text(late)).toString());
  }

  private static void assertHolds(Dataset rows, String type, double sum) {
    assertThat(ArrowTypes.toColumns(rows.schema()).get(1).type()).hasToString(type);
    var all = rows.selectExpr("id, CAST(n AS DOUBLE) AS n").take(2 * ROWS);
    assertThat(all.stream().mapToLong(row -> (Long) row.get("id")).sorted().toArray())
        .isEqualTo(LongStream.range(0, ROWS).toArray());
    assertThat(all.stream().mapToDouble(row -> (Double) row.get("n")).sum()).isEqualTo(sum);
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void aRightGuessNeedsOnePassAndAWrongOneLeavesNothing(Format format) {
    TestTable right = newTable(format);
    right.write(lazily("2"));
    assertThat(passes).containsExactly("write");
    assertHolds(right.read(), "int64", ROWS + 1);

    // The first fails a task. The second fits the guess, so that all files are written.
    for (String late : List.of("2.5", "2.0")) {
      TestTable wrong = newTable(format);
      WriteSummary summary =
          wrong.write(lazily(late), options -> options.mode(SaveMode.ERROR).partitionBy("part"));
      assertThat(passes).containsExactly("write", "write");
      assertHolds(wrong.read(), "double", ROWS - 1 + Double.parseDouble(late));
      assertThat(wrong.dataFiles()).hasSize((int) summary.files());
      assertThat(wrong.handle().history(9)).hasSize(1);
    }

    right.write(lazily("3.0"), options -> options.upsertOn("id"));
    assertThat(passes).startsWith("write");
    assertHolds(right.read(), "int64", ROWS + 2);
    assertRefused(right, () -> right.write(lazily("3.5")), "line " + (ROWS - 98), "'3.5'");
  }

  @Test
  void aFolderKeepsNoFileOfAWrongGuess() {
    String target = folder.resolve("out").toString();
    lazily("2.0").writeParquet(target, ParquetWriteOptions.builder().mode(SaveMode.ERROR).build());
    assertThat(passes).containsExactly("write", "write");
    assertHolds(lake.readParquet(target), "double", ROWS + 1);
  }

  @Test
  void aBadRowIsNamedAsByTheFirstPassAndLeavesNoFolder() {
    Path file = csv(text("1,2"));
    String expected = catchThrowable(() -> lake.readCsv(file.toString())).getMessage();
    TestTable table = newTable(Format.DELTA);
    assertThat(refusalBy(table, file)).contains(expected);
    assertThat(table.folder).doesNotExist();
  }

  @Test
  void aFunctionSeesOnlyCertainTypes() {
    TestTable table = newTable(Format.DELTA);
    table.write(
        lazily("2.0")
            .mapBatches(
                (batch, allocator) -> {
                  assertThat(batch.getVector("n")).isInstanceOf(Float8Vector.class);
                  return batch;
                }));
    assertThat(passes).containsExactly("profile", "write");
  }

  @Test
  void aWriteThatShufflesOrIsSkippedStillSeesEveryValue() {
    TestTable table = newTable(Format.DELTA);
    table.write(lazily("2.0"), options -> options.partitionBy("part").groupByPartition(true));
    assertThat(passes).containsExactly("profile", "write");
    assertHolds(table.read(), "double", ROWS + 1);
    assertRefused(
        table,
        () -> table.write(lazily("1,2"), options -> options.mode(SaveMode.IGNORE)),
        "5 cells");
  }

  private Raylake atTheLastTask(Runnable action) {
    return Raylake.start(
        RaylakeOptions.builder()
            .embedded()
            .progress(
                (done, tasks, rows) -> {
                  if (done == tasks) {
                    action.run();
                  }
                })
            .build());
  }

  @Test
  void aFileThatChangesDuringTheOnePassIsRefused() {
    Path file = csv(text("2"));
    TestTable table = newTable(Format.DELTA);
    try (Raylake changing =
        atTheLastTask(() -> assertThat(file.toFile().setLastModified(1000)).isTrue())) {
      assertThatThrownBy(() -> table.write(changing.readCsv(LAZY, file.toString())))
          .hasMessageContaining("has changed");
    }
    assertThat(table.folder).doesNotExist();
  }

  @Test
  void aListenerThatThrowsEndsTheWrite() {
    TestTable table = newTable(Format.DELTA);
    AtomicInteger calls = new AtomicInteger();
    try (Raylake stopping =
        atTheLastTask(
            () -> {
              if (calls.getAndIncrement() == 0) {
                throw new InvalidInputException("Stop.");
              }
            })) {
      assertThatThrownBy(() -> table.write(stopping.readCsv(LAZY, csv(text("2")).toString())))
          .hasMessage("Stop.");
    }
    assertThat(table.folder).doesNotExist();
  }
}
