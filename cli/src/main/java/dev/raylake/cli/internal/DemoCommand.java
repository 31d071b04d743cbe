package dev.raylake.cli.internal;

import dev.raylake.Dataset;
import dev.raylake.Raylake;
import dev.raylake.api.SaveMode;
import dev.raylake.api.WriteSummary;
import dev.raylake.delta.DeltaWriteOptions;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Generate a small TPC-H table, write it, and show the result.")
final class DemoCommand implements Runnable {
  private static final List<String> SHOWN =
      List.of("o_orderkey", "o_orderstatus", "o_totalprice", "o_orderdate", "o_orderpriority");

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where to write. Default: ./raylake-demo.")
  private Path folder = Path.of("raylake-demo");

  @Mixin private Connection connection = new Connection();
  @Mixin private Output output = new Output();

  @Override
  public void run() {
    TableName delta = new TableName(TableName.Format.DELTA, folder.resolve("orders").toString());
    try (Raylake lake = connection.start()) {
      Dataset orders = connection.tune(lake.read(new TpchOrders(0.05)));
      WriteSummary summary =
          orders.writeDelta(
              delta.name(),
              DeltaWriteOptions.builder()
                  .mode(SaveMode.OVERWRITE)
                  .partitionBy("o_orderstatus")
                  .build());
      List<List<String>> rows =
          orders.take(5).stream()
              .map(row -> SHOWN.stream().map(name -> String.valueOf(row.get(name))).toList())
              .toList();
      output.print(
          Summaries.json(summary),
          Summaries.text(summary, delta) + "\n\n" + TextTable.of(SHOWN, rows));
    }
  }
}
