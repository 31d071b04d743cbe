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
    json.put("rowsInserted", summary.rowsInserted())
        .put("rowsUpdated", summary.rowsUpdated())
        .put("rowsDeleted", summary.rowsDeleted())
        .put("filesRemoved", summary.filesRemoved())
        .put("taskRetries", summary.taskRetries())
        .put("credentialRefreshes", summary.credentialRefreshes());
    ObjectNode phases = json.putObject("phases");
    summary.phases().forEach((phase, time) -> phases.put(phase, time.toMillis() / 1000.0));
    return json.put("seconds", summary.duration().toMillis() / 1000.0)
        .put("committed", summary.committed());
  }

  static String text(WriteSummary summary, TableName table) {
    String version =
        summary.version().isPresent() ? ", version " + summary.version().getAsLong() : "";
    if (!summary.committed()) {
      return "Nothing to do; " + table + " is unchanged" + version + ".";
    }
    String wrote =
        summary.rows() > 0 || summary.filesRemoved() == 0
            ? "Wrote " + Output.count(summary.rows(), "row") + " in "
            : "Wrote ";
    String replaced =
        summary.filesRemoved() == 0
            ? ""
            : " Updated "
                + Output.count(summary.rowsUpdated(), "row")
                + ", deleted "
                + Output.count(summary.rowsDeleted(), "row")
                + ", removed "
                + Output.count(summary.filesRemoved(), "file")
                + ".";
    return String.format(
        Locale.ROOT,
        "%s%s (%s) to %s%s, in %.1f s.%s",
        wrote,
        Output.count(summary.files(), "file"),
        Output.size(summary.bytes()),
        table,
        version,
        summary.duration().toMillis() / 1000.0,
        replaced);
  }
}
