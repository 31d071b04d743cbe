package dev.raylake.formats.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.api.InvalidInputException;
import dev.raylake.formats.internal.ReadsFiles;
import dev.raylake.formats.internal.text.input.TextSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Text gives the same types, rows, warnings, bad rows and errors with and without fast paths. */
class FastPathsTest extends ReadsFiles {
  private static final int SEEDS = Integer.getInteger("seeds", 120);

  private List<String> outcome(Path file, TextSettings settings) throws IOException {
    List<String> outcome = new ArrayList<>();
    Path badRows = folder.resolve("bad.jsonl");
    Files.deleteIfExists(badRows);
    String warnings =
        warningsOf(
            () -> {
              try {
                Loaded loaded = load(file, settings);
                outcome.addAll(loaded.columns());
                outcome.addAll(loaded.rows());
              } catch (InvalidInputException refused) {
                outcome.add(refused.getMessage());
              }
            });
    outcome.add(warnings);
    outcome.addAll(Files.exists(badRows) ? Files.readAllLines(badRows) : List.of());
    return outcome;
  }

  @Test
  void rowsInBulkAreThoseReadOneByOne() throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      boolean bad = seed % 2 == 0;
      RandomCsv csv = new RandomCsv(random, bad);
      // A few files have several splits.
      Path file = file("a.csv", csv.file(seed % 40 < 2 ? 40_000 : 2000, 2 << random.nextInt(11)));
      TextSettings settings = csv.settings();
      if (seed % 8 != 0) {
        settings = settings.withBadRows(folder.resolve("bad.jsonl").toString());
      }
      assertSame(seed, outcome(file, settings), outcome(file, settings.withRowByRow(true)));
    }
  }

  /** Shows only the first difference. */
  private static void assertSame(int seed, List<String> fast, List<String> plain) {
    for (int i = 0; i < Math.min(fast.size(), plain.size()); i++) {
      assertThat(fast.get(i)).as("line %d of seed %d", i, seed).isEqualTo(plain.get(i));
    }
    assertThat(fast.size()).as("seed %d", seed).isEqualTo(plain.size());
  }
}
