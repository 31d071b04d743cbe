package dev.raylake.internal.text;

import dev.raylake.TextOptions;
import dev.raylake.files.internal.model.Column;
import dev.raylake.files.internal.model.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns of inferred types that may not be what a file's author meant. */
final class DoubtfulTypes {
  private static final Logger LOG = LoggerFactory.getLogger(DoubtfulTypes.class);
  private static final int MAX_WARNINGS = 3;

  private DoubtfulTypes() {}

  static void warn(
      List<Column> columns, List<Survey.Surveyed> files, Profile allFiles, TextOptions options) {
    List<Column> inferred =
        columns.stream()
            .filter(
                column ->
                    !options.allText() && Inference.declaredType(options, column.name()).isEmpty())
            .toList();
    warnOf(
        inferred.stream().filter(column -> mayBeDates(column, allFiles.find(column.name()))),
        "looks like dates, but their order or century is not certain, so a new column for it is text (dateOrder, --date-order dmy or --date-order mdy).");
    if (options.decimalSeparator().isEmpty()) {
      warnOf(
          inferred.stream()
              .filter(column -> allFiles.find(column.name()).has(Profile.DECIMAL_COMMA))
              .filter(column -> mayBeLists(column, files)),
          "has decimal commas in a file that commas divide, so a new column for it holds numbers. If its values are lists, make it a string (columnType, --column-type).");
    }
  }

  private static boolean mayBeDates(Column column, Profile values) {
    return column.kind() == Kind.STRING
        && values.has(Profile.DAY_FIRST | Profile.MONTH_FIRST | Profile.SHORT_YEAR)
        && !values.has(Profile.TEXT);
  }

  private static boolean mayBeLists(Column column, List<Survey.Surveyed> files) {
    return column.kind() != Kind.STRING
        && files.stream()
            .anyMatch(
                file ->
                    file.pieces().get(0).part().layout().delimiter() == ','
                        && file.profile().find(column.name()).has(Profile.DECIMAL_COMMA));
  }

  private static void warnOf(Stream<Column> columns, String doubt) {
    columns
        .limit(MAX_WARNINGS)
        .map(column -> BadRow.quoted(column.name().replaceAll("\\p{Cc}", " ")))
        .forEach(name -> LOG.warn("Column {} {}", name, doubt));
  }
}
