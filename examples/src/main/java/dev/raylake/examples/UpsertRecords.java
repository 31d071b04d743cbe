package dev.raylake.examples;

import dev.raylake.Raylake;
import dev.raylake.api.WriteSummary;
import dev.raylake.delta.DeltaWriteOptions;
import java.util.List;

/** Keeps a Delta table of stock up to date from Java records. Takes: TABLE. */
public final class UpsertRecords {
  record Stock(String sku, int quantity) {}

  private UpsertRecords() {}

  public static void main(String[] arguments) {
    try (Raylake lake = Raylake.start()) {
      lake.fromRecords(Stock.class, List.of(new Stock("bolt", 40), new Stock("nut", 75)))
          .writeDelta(arguments[0]);

      WriteSummary summary =
          lake.fromRecords(Stock.class, List.of(new Stock("nut", 60), new Stock("washer", 500)))
              .writeDelta(arguments[0], DeltaWriteOptions.builder().upsertOn("sku").build());

      System.out.println(
          "Updated " + summary.rowsUpdated() + ", inserted " + summary.rowsInserted() + ".");
      lake.readDelta(arguments[0]).show();
    }
  }
}
