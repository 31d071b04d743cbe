package dev.raylake.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.cli.internal.Main;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.simple.SimpleServiceProvider;

/** What the command warns of. Logging belongs to a JVM, so each command has its own. */
class WarningTest extends WithTextFiles {
  /** Says whether Ray's start is under way while logging is set up. */
  public static final class WatchedLogging extends SimpleServiceProvider {
    @Override
    public void initialize() {
      boolean raced =
          Thread.getAllStackTraces().keySet().stream()
              .anyMatch(thread -> thread.getName().equals("raylake-start"));
      System.err.println(raced ? "logging starts beside Ray" : "logging starts alone");
      super.initialize();
    }
  }

  private static String outputOfWrite(Path source, TestTable table, String... flags)
      throws Exception {
    ProcessBuilder command =
        Tools.java(
            Main.class,
            Stream.concat(
                    Stream.of("write", source.toString(), "--to", "delta:" + table.folder),
                    Stream.of(flags))
                .toList());
    command.command().add(1, "-Dslf4j.provider=" + WatchedLogging.class.getName());
    Process process = command.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void loggingIsReadyBeforeASecondThreadCanAskForIt() throws Exception {
    assertThat(outputOfWrite(csv("id\n1\n"), newTable(Format.DELTA), "--storage-option", "typo=x"))
        .contains("logging starts alone", "The storage option typo is unknown")
        .doesNotContain("being replayed");
  }

  @Test
  void skippedRowsThatMayBeNullsAreCounted() throws Exception {
    file("in/one.csv", "a\n1\n\n2\n");
    file("in/two.csv", "a,b\n3,x\n,\n\n,\n");
    file("in/gaps.csv", "a,b\n\n4,y\n\n");
    TestTable skipped = newTable(Format.DELTA);
    assertThat(outputOfWrite(folder.resolve("in"), skipped))
        .contains("one.csv: 1 row has no value", "two.csv: 2 rows have no value")
        .doesNotContain("gaps.csv");
    assertThat(skipped.rows()).containsExactly("1|null", "2|null", "3|x", "4|y");

    TestTable kept = newTable(Format.DELTA);
    assertThat(outputOfWrite(folder.resolve("in/one.csv"), kept, "--keep-blank-rows"))
        .doesNotContain("no value");
    assertThat(kept.rows()).containsExactly("1", "2", "null");
  }

  @Test
  void decimalCommasBetweenCommasMayBeLists() throws Exception {
    file("in/commas.csv", "tags,kept,list,thousands\n\"1,2\",\"3,4\",\"5,6,7\",\"1,234.5\"\n");
    file("in/semicolons.csv", "tags;price\n1,5;2,5\n");
    TestTable table = newTable(Format.DELTA);
    List<String> warnings =
        outputOfWrite(folder.resolve("in"), table, "--column-type", "kept=string")
            .lines()
            .filter(line -> line.contains("decimal commas"))
            .toList();
    assertThat(warnings).singleElement().asString().contains("tags", "--column-type");
    assertThat(table.rows()).containsExactly("1.2|3,4|5,6,7|1234.5|null", "1.5|null|null|null|2.5");
  }
}
