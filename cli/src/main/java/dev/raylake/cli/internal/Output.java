package dev.raylake.cli.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that choose how a command answers, and its way to standard output. */
final class Output {
  static final ObjectMapper JSON =
      new ObjectMapper().enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN);

  @Spec(Spec.Target.MIXEE)
  private CommandLine.Model.@Nullable CommandSpec command;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Option(names = "--verbose", description = "Show logs, and a stack trace on failure.")
  boolean verbose;

  PrintWriter out() {
    return requireNonNull(command).commandLine().getOut();
  }

  /** Prints a result for scripts or for people. */
  void print(ObjectNode forScripts, String forPeople) {
    try {
      out().println(json ? JSON.writeValueAsString(forScripts) : forPeople);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ObjectNode object() {
    return JSON.createObjectNode();
  }

  static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  static String size(long bytes) {
    int power = bytes < 1000 ? 0 : Math.min(4, (int) (Math.log10((double) bytes) / 3));
    return power == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %sB", bytes / Math.pow(1000, power), "kMGT".charAt(power - 1));
  }
}
