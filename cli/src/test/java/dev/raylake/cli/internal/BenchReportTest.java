package dev.raylake.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.api.internal.Versions;
import dev.raylake.bench.internal.Measurement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BenchReportTest {
  @Test
  void longNotesAreShownWhole() {
    Map<String, Double> counts =
        Map.of(
            "DELETE",
            1.0,
            "GET",
            70.0,
            "HEAD",
            32.0,
            "LIST",
            3.0,
            "PUT",
            1003.0,
            "files",
            1000.0,
            "requests",
            1109.0,
            "share",
            0.25);
    Measurement run =
        new Measurement(
            "store", Measurement.OURS, Versions.RAYLAKE, List.of(2.0), 10, 0, 0, 0, counts);
    assertThat(new BenchReport(List.of(run)).table())
        .endsWith(
            "  DELETE 1, GET 70, HEAD 32, LIST 3, PUT 1003, files 1000, requests 1109, share 0.25")
        .hasLineCount(3);
  }
}
