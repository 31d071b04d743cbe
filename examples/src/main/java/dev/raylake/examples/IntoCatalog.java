package dev.raylake.examples;

import dev.raylake.Raylake;
import dev.raylake.iceberg.IcebergCatalog;
import dev.raylake.iceberg.IcebergWriteOptions;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Loads JSON into a table of an Iceberg catalog. Takes: SOURCE NAMESPACE.NAME, and the catalog's
 * properties as KEY=VALUE, such as {@code uri=http://localhost:8181}.
 */
public final class IntoCatalog {
  private IntoCatalog() {}

  public static void main(String[] arguments) {
    Map<String, String> properties =
        Stream.of(arguments)
            .skip(2)
            .map(property -> property.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    IcebergCatalog catalog = IcebergCatalog.of("lake", properties);
    try (Raylake lake = Raylake.start()) {
      lake.readJson(arguments[0])
          .writeIceberg(arguments[1], IcebergWriteOptions.builder().catalog(catalog).build());
      System.out.println(
          "The table has " + lake.readIceberg(arguments[1], catalog).count() + " rows.");
    }
  }
}
