package dev.raylake.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.api.CommitConflictException;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RaylakeException;
import dev.raylake.storage.internal.Secrets;
import dev.raylake.storage.internal.Suggestion;
import dev.raylake.storage.internal.Versions;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The {@code raylake} command: parses, runs a subcommand, and turns failures into exit statuses.
 */
@Command(
    name = "raylake",
    description = "Writes Delta Lake and Apache Iceberg tables with Ray.",
    versionProvider = Main.Version.class,
    footer = {
      "%nExamples:",
      "  raylake demo",
      "  raylake write export.csv --to delta:orders",
      "  raylake read delta:orders --where 'total > 100'",
      "  raylake write --help"
    })
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          WriteCommand.class,
          ReadCommand.class,
          DescribeCommand.class,
          HistoryCommand.class,
          DeleteCommand.class,
          OptimizeCommand.class,
          VacuumCommand.class,
          ClusterCommand.class,
          SubmitCommand.class,
          BenchCommand.class,
          CompletionCommand.class);

  private static final int FAILED = 1;
  private static final int BAD_INPUT = 2;
  private static final int CONFLICT = 3;

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"raylake " + Versions.RAYLAKE + " (Ray " + Versions.RAY + ")"};
    }
  }

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  /** Remembers why a write failed, which a PrintWriter does not. */
  private static final class StandardOutput extends FileOutputStream {
    @Nullable String failure;

    StandardOutput() {
      super(FileDescriptor.out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        super.write(bytes, offset, length);
      } catch (IOException e) {
        failure = String.valueOf(e.getMessage());
        throw e;
      }
    }
  }

  private Main() {}

  public static void main(String[] arguments) {
    boolean verbose = List.of(arguments).contains("--verbose");
    boolean onCluster =
        System.getenv("RAY_ADDRESS") != null
            || Stream.of(arguments).anyMatch(argument -> argument.startsWith("--address"));
    if (verbose) {
      System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
      System.setProperty("org.slf4j.simpleLogger.log.dev.raylake", "info");
    } else if (onCluster) {
      muteNativeLogs();
    }
    StandardOutput stdout = new StandardOutput();
    PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(stdout, UTF_8)));
    // Standard output is for results alone, whatever a library prints.
    System.setOut(System.err);
    if (!onCluster) {
      EarlyRay.startIfNeeded(List.of(arguments));
    }
    Interrupts.sendTo(Thread.currentThread());
    int status =
        run(out, new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true), arguments);
    // A reader that closes its pipe, as head does, has all that it wants.
    if (stdout.failure != null && !stdout.failure.contains("pipe")) {
      System.err.println(
          "raylake: The command ran, but its output could not be written: " + stdout.failure);
      status = Math.max(status, FAILED);
    }
    EarlyRay.awaitQuietly();
    System.exit(status != 0 && Interrupts.received() ? Interrupts.EXIT_STATUS : status);
  }

  /**
   * Ray's native client logs to descriptor 2 before it heeds any setting. Java gets one of its own.
   */
  private static void muteNativeLogs() {
    // A second descriptor for a plain file would have its own position, and overwrite the first's
    // lines.
    if (!Files.isRegularFile(Path.of("/dev/stderr"))) {
      try {
        System.setErr(new PrintStream(new FileOutputStream("/dev/stderr", true), true, UTF_8));
        new FileOutputStream(FileDescriptor.err).close();
      } catch (IOException e) {
        // A socket cannot be opened again, so the logs stay.
      }
    }
  }

  /** Reflecting on a command is a good part of the start, so this leaves out those not named. */
  private static CommandLine parserFor(String... arguments) {
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                type ->
                    type != CompletionCommand.class
                        && arguments.length > 0
                        && type.getSimpleName()
                            .toLowerCase(Locale.ROOT)
                            .equals(arguments[0] + "command"))
            .toList();
    CommandLine parser = new CommandLine(new Main());
    (named.isEmpty() ? COMMANDS : named).forEach(parser::addSubcommand);
    return parser;
  }

  /** Runs a command line and returns its exit status. */
  public static int run(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine command =
        parserFor(arguments)
            .setOut(out)
            .setErr(err)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setUsageHelpAutoWidth(false);
    command.setParameterExceptionHandler(
        (failure, ignored) -> {
          // The message quotes the arguments that it did not expect, and a value there may be a
          // secret.
          String message = String.valueOf(failure.getMessage());
          for (String argument : arguments) {
            int equals = argument.indexOf('=');
            if (equals > 0 && Secrets.isSecret(argument.substring(0, equals))) {
              message =
                  message.replace(argument, argument.substring(0, equals + 1) + Secrets.HIDDEN);
            }
          }
          err.println("raylake: " + Output.printable(message));
          if (failure instanceof CommandLine.UnmatchedArgumentException unmatched) {
            suggest(unmatched, err);
          }
          err.println(
              "Run `"
                  + failure.getCommandLine().getCommandSpec().qualifiedName()
                  + " --help` for the usage.");
          return BAD_INPUT;
        });
    boolean verbose = List.of(arguments).contains("--verbose");
    command.setExecutionExceptionHandler(
        (failure, ignored, parsed) -> report(failure, verbose, err));
    try {
      return command.execute(arguments);
    } catch (OutOfMemoryError e) {
      return report(
          new RaylakeException(
              "Java ran out of memory. Give it more, as in RAYLAKE_JAVA_OPTS=-Xmx8g, or lower --concurrency.",
              e),
          verbose,
          err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static void suggest(CommandLine.UnmatchedArgumentException failure, PrintWriter err) {
    CommandLine command = failure.getCommandLine();
    String closest =
        Suggestion.of(
            failure.getUnmatched().get(0).replaceFirst("(?s)=.*", ""),
            failure.isUnknownOption()
                ? command.getCommandSpec().optionsMap().keySet()
                : command.getSubcommands().keySet());
    if (closest.isEmpty()) {
      failure.printSuggestions(err);
    } else {
      err.println(closest.strip());
    }
  }

  private static int report(Exception failure, boolean verbose, PrintWriter err) {
    // On a terminal, a line of progress may stand there.
    err.print(Output.isTerminal() ? TerminalProgress.CLEAR_LINE : "");
    err.println(
        "raylake: "
            + Output.printable(
                failure instanceof RaylakeException
                    ? String.valueOf(failure.getMessage())
                    : failure + (verbose ? "" : " (--verbose shows where)")));
    if (verbose) {
      failure.printStackTrace(err);
    }
    return failure instanceof InvalidInputException
        ? BAD_INPUT
        : failure instanceof CommitConflictException ? CONFLICT : FAILED;
  }
}
