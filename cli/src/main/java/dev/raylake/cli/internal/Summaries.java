package dev.raylake.cli.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.raylake.api.WriteSummary;
import java.util.Locale;

/** Words and JSON for what a write did. */
final class Summaries {
  private Summaries() {}

  static ObjectNode json(WriteSummary summary) {
    ObjectNode json =
        Output.object()
            .put("rows", summary.rows())
            .put("files", summary.files())
            .put("bytes", summary.bytes());
    summary
        .version()
        .ifPresentOrElse(version -> json.put("version", version), () -> json.putNull("version"));
    return json.put("seconds", summary.duration().toMillis() / 1000.0)
        .put("committed", summary.committed());
  }

  static String text(WriteSummary summary, TableName table) {
    String version =
        summary.version().isPresent() ? ", version " + summary.version().getAsLong() : "";
    if (!summary.committed()) {
      return "Nothing to write; " + table + " is unchanged" + version + ".";
    }
    return String.format(
        Locale.ROOT,
        "Wrote %s in %s (%s) to %s%s, in %.1f s.",
        Output.count(summary.rows(), "row"),
        Output.count(summary.files(), "file"),
        Output.size(summary.bytes()),
        table,
        version,
        summary.duration().toMillis() / 1000.0);
  }
}
