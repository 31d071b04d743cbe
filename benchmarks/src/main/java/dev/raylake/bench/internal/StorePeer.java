package dev.raylake.bench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.raylake.api.RaylakeException;
import dev.raylake.storage.internal.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * delta-rs in a process that stays for a whole case, and does one piece of work for each line that
 * it is sent.
 */
final class StorePeer implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, String> options;
  private final Path log;
  private final Process process;

  StorePeer(Path folder, Map<String, String> options) throws IOException {
    this.options = options;
    this.log = folder.resolve("peer_store.log");
    ProcessBuilder command =
        new ProcessBuilder(Peer.DELTA_RS.script(folder, "peer_store.py"))
            .redirectError(log.toFile());
    command.environment().keySet().removeIf(name -> name.matches("(?i)AWS_.*|.*_proxy"));
    command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    this.process = command.start();
  }

  /**
   * Calls a function of the script, and returns its seconds, its CPU time, its count and the
   * version.
   */
  JsonNode call(String function, Location table, String path) throws IOException {
    process
        .outputWriter(UTF_8)
        .append(
            JSON.writeValueAsString(
                Map.of(
                    "function",
                    function,
                    "table",
                    table.toString(),
                    "path",
                    path,
                    "options",
                    options)))
        .append('\n')
        .flush();
    String answer = process.inputReader(UTF_8).readLine();
    if (answer == null) {
      throw new RaylakeException("delta-rs failed:\n" + Files.readString(log));
    }
    return JSON.readTree(answer);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
