package dev.raylake.cli.internal;

import dev.raylake.Dataset;
import dev.raylake.Raylake;
import dev.raylake.api.WriteSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "write",
    description = "Write files to a table, in one commit.",
    sortOptions = false)
final class WriteCommand implements Runnable {
  @Parameters(paramLabel = "SOURCE", arity = "1..*", description = "A file, folder or glob.")
  private List<String> sources = new ArrayList<>();

  @Option(
      names = "--to",
      paramLabel = "TABLE",
      required = true,
      description = "delta:PATH or parquet:PATH.")
  private String to = "";

  @Mixin private WriteFlags flags = new WriteFlags();
  @Mixin private Connection connection = new Connection();
  @Mixin private Output output = new Output();

  @Override
  public void run() {
    TableName table = TableName.parse(to);
    Function<Dataset, WriteSummary> write = flags.to(table);
    try (Raylake lake = connection.start()) {
      String[] paths =
          sources.stream()
              .map(source -> TableName.tryParse(source).map(TableName::name).orElse(source))
              .toArray(String[]::new);
      WriteSummary summary = write.apply(connection.tune(lake.readParquet(paths)));
      output.print(Summaries.json(summary), Summaries.text(summary, table));
    }
  }
}
