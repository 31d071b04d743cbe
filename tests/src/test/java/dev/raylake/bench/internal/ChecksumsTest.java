package dev.raylake.bench.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.Raylake;
import dev.raylake.RaylakeOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecksumsTest {
  private static final String FIRST = "{\"id\":0,\"name\":\"a\",\"list\":[1,2]}\n";
  private static final String SECOND = "{\"id\":1,\"name\":\"b\",\"list\":[3,4]}\n";

  @TempDir Path folder;

  @Test
  void theySeeALostDoubledOrChangedRowButNotTheOrder() throws IOException {
    try (Raylake lake = Raylake.start(RaylakeOptions.builder().embedded().build())) {
      Map<String, Long> expected = checksums(lake, FIRST + SECOND);
      assertThat(checksums(lake, SECOND + FIRST)).isEqualTo(expected);
      for (String wrong :
          List.of(
              SECOND,
              FIRST + FIRST,
              FIRST + SECOND + SECOND,
              FIRST.replace(":0", ":null") + SECOND,
              FIRST.replace("\"a\"", "\"A\"") + SECOND,
              FIRST.replace("1,2", "1") + SECOND.replace("3,4", "2,3,4"))) {
        assertThat(checksums(lake, wrong)).as(wrong).isNotEqualTo(expected);
      }
    }
  }

  private Map<String, Long> checksums(Raylake lake, String rows) throws IOException {
    return Checksums.of(
        lake.readJson(Files.writeString(folder.resolve("rows.jsonl"), rows).toString()));
  }
}
