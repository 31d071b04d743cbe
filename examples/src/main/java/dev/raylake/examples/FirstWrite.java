package dev.raylake.examples;

import static dev.raylake.api.Expr.col;

import dev.raylake.Dataset;
import dev.raylake.Raylake;
import dev.raylake.api.WriteSummary;
import dev.raylake.delta.DeltaWriteOptions;

/**
 * Loads Parquet files into a partitioned Delta table. Takes: SOURCE TABLE AMOUNT_COLUMN
 * PARTITION_COLUMN.
 */
public final class FirstWrite {
  private FirstWrite() {}

  public static void main(String[] arguments) {
    try (Raylake lake = Raylake.start()) {
      Dataset orders = lake.readParquet(arguments[0]).filter(col(arguments[2]).gt(0));
      WriteSummary summary =
          orders.writeDelta(
              arguments[1], DeltaWriteOptions.builder().partitionBy(arguments[3]).build());
      System.out.println("Wrote " + summary.rows() + " rows.");
    }
  }
}
