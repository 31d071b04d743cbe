package dev.raylake.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Command lines that are answered or refused before Ray starts. */
class MainTest {
  private record Result(int status, String out, String err) {}

  private static Result run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
    return new Result(status, out.toString(), err.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "demo",
        "write",
        "read",
        "tables",
        "describe",
        "history",
        "changes",
        "delete",
        "optimize",
        "vacuum",
        "cluster",
        "submit",
        "bench",
        "completion"
      })
  void helpHasAnExample(String command) {
    assertThat(run(command, "--help").out()).containsPattern("Examples?:\n  .*raylake " + command);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nosuch delta:t --version 0",
        "nosuch --help",
        "cluster nosuch --help",
        "--version describe delta:t"
      })
  void aWrongCommandIsNoSuccess(String line) {
    Result result = run(line.split(" ", -1));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--scale 1 --source x",
        "--source x --case wide,tpch",
        "--release sf1000-append",
        "--warehouse w",
        "--source x --scratch x/y",
        "--peers --source pom.xml",
        "--chart .",
        "--runs 0",
        "--case detla",
        "--release sf10-smoke --scale 1",
        "--release x",
        "--peers --scratch s3://b/k",
        "--peers --concurrency 1",
        "--peer duckdb,oracle",
        "--case process-tiny --address 127.0.0.1:1",
        "--chart no/such/folder.svg"
      })
  void theBenchmarkRefusesFlagsThatDoNotGoTogether(String flags) {
    assertThat(run(("bench " + flags).split(" ", -1)).status).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "--to delta:t --branch b, --branch does not apply to delta:t",
    "--to iceberg:db.t --location x, --location does not apply",
    "--to parquet:p --write-id a, --write-id does not apply",
    "--to orders, does not name a table"
  })
  void aFlagOfAnotherFormatIsRefused(String flags, String message) {
    Result result = run(("write a.csv " + flags).split(" ", -1));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message);
  }

  @Test
  void aUsageErrorDoesNotRepeatASecret() {
    assertThat(run("describe", "delta:t", "AWS_SECRET_ACCESS_KEY=swordfish").err())
        .contains("AWS_SECRET_ACCESS_KEY=[hidden]")
        .doesNotContain("swordfish");
  }
}
