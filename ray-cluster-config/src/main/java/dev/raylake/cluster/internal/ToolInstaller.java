package dev.raylake.cluster.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.raylake.api.RaylakeException;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the project's install script, which travels in this jar. */
public final class ToolInstaller {
  private ToolInstaller() {}

  /**
   * Installs a tool unless it is in the cache, and returns the folder that holds its bin folder.
   */
  public static Path install(String... nameAndVersion) {
    try (InputStream script =
        requireNonNull(ToolInstaller.class.getResourceAsStream("install-tool"))) {
      List<String> command =
          new ArrayList<>(
              List.of("bash", "-c", new String(script.readAllBytes(), UTF_8), "install-tool"));
      command.addAll(List.of(nameAndVersion));
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      String prefix = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (process.onExit().join().exitValue() != 0) {
        throw new RaylakeException(
            "Cannot install "
                + String.join(" ", nameAndVersion)
                + ". It needs micromamba, mamba or conda, or python3 with pip.");
      }
      return Path.of(prefix);
    } catch (IOException e) {
      throw StorageErrors.cannot("run the install script", e);
    }
  }
}
