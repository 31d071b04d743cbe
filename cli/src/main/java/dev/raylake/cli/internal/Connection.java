package dev.raylake.cli.internal;

import dev.raylake.Dataset;
import dev.raylake.Raylake;
import dev.raylake.RaylakeOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where tasks run and where tables are. */
final class Connection {
  @Option(
      names = "--address",
      paramLabel = "HOST:PORT",
      description = "The Ray cluster. Default: RAY_ADDRESS, else embedded Ray.")
  private @Nullable String address;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "The most tasks at once. Default: one for each CPU.")
  private @Nullable Integer concurrency;

  @SuppressWarnings("SystemConsoleNull") // True up to Java 21, and from 25 on again.
  Raylake start() {
    RaylakeOptions.Builder options = RaylakeOptions.builder();
    if (address != null) {
      options.address(address);
    }
    if (System.console() != null) {
      options.progress(new TerminalProgress());
    }
    return Raylake.start(options.build());
  }

  Dataset tune(Dataset dataset) {
    return concurrency == null ? dataset : dataset.withConcurrency(concurrency);
  }
}
