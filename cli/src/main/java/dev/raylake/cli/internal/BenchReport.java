package dev.raylake.cli.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.raylake.api.internal.Versions;
import dev.raylake.bench.internal.Chart;
import dev.raylake.bench.internal.Measurement;
import dev.raylake.columnar.internal.rows.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows a benchmark's measurements as JSON, as a table and as a chart. */
record BenchReport(List<Measurement> results) {
  private static final List<String> FIGURES =
      List.of("seconds", "spread", "vs raylake", "rows/s", "cpu", "peak memory", "written");

  static String progress(Measurement done) {
    return done.name()
        + ", "
        + done.engine()
        + ": "
        + (done.finished() ? format("%.2f s", done.median()) : "did not finish");
  }

  ObjectNode json(@Nullable String source, double scale) {
    ObjectNode json = Output.object().put("cores", Runtime.getRuntime().availableProcessors());
    if (source == null) {
      json.put("scale", scale);
    } else {
      json.put("source", source);
    }
    ArrayNode entries = json.putArray("results");
    for (Measurement each : results) {
      ObjectNode entry =
          entries
              .addObject()
              .put("case", each.name())
              .put("engine", each.engine())
              .put("finished", each.finished());
      if (each.finished()) {
        entry
            .put("version", each.version())
            .put("seconds", each.median())
            .put("minSeconds", each.fastest())
            .put("maxSeconds", each.slowest())
            .put("rows", each.rows())
            .put("rowsPerSecond", Math.round(each.rows() / each.median()))
            .put("cpuSeconds", each.cpuSeconds())
            .put("peakMemory", each.peakMemory())
            .put("bytes", each.bytes());
        each.notes().forEach(entry::put);
      }
    }
    return json;
  }

  String table() {
    List<String> lines =
        TextTable.of(
                row("case", "engine", FIGURES, "notes"),
                results.stream()
                    .map(each -> row(each.name(), each.engine(), figures(each), ""))
                    .toList())
            .lines()
            .collect(Collectors.toCollection(ArrayList::new));
    // A table cuts long cells short, so the notes are put behind its rows.
    int notesAt = lines.get(0).lastIndexOf("notes");
    for (int i = 0; i < results.size(); i++) {
      String line = lines.get(2 + i);
      lines.set(
          2 + i,
          (line + " ".repeat(notesAt - line.length()) + notes(results.get(i))).stripTrailing());
    }
    return String.join("\n", lines);
  }

  String chart() {
    return Chart.svg(results, FIGURES, this::figures);
  }

  private static List<String> row(String name, String engine, List<String> figures, String notes) {
    return Stream.of(List.of(name, engine), figures, List.of(notes)).flatMap(List::stream).toList();
  }

  private List<String> figures(Measurement each) {
    if (!each.finished()) {
      return List.of("did not finish", "", "", "", "", "", "");
    }
    return List.of(
        format("%.3f", each.median()),
        format("%.3f", each.fastest()) + format("-%.3f", each.slowest()),
        ratio(each),
        format("%,.0f", each.rows() / each.median()),
        each.cpuSeconds() == 0 ? "" : format("%.1f", each.cpuSeconds()),
        each.peakMemory() == 0 ? "" : Quantities.size(each.peakMemory()),
        each.bytes() == 0 ? "" : Quantities.size(each.bytes()));
  }

  private String ratio(Measurement peer) {
    return results.stream()
        .filter(
            ours ->
                !ours.equals(peer)
                    && ours.name().equals(peer.name())
                    && ours.engine().equals(Measurement.OURS))
        .map(ours -> format("%.2fx", peer.median() / ours.median()))
        .findFirst()
        .orElse("");
  }

  private static String notes(Measurement each) {
    return Stream.concat(
            Stream.of(each.version()).filter(version -> !version.equals(Versions.RAYLAKE)),
            each.notes().entrySet().stream()
                .map(note -> note.getKey() + format(" %.2f", note.getValue()).replace(".00", ""))
                .sorted())
        .collect(joining(", "));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, double number) {
    return String.format(Locale.ROOT, pattern, number);
  }
}
