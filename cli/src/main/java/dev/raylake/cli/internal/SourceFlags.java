package dev.raylake.cli.internal;

import dev.raylake.Dataset;
import dev.raylake.NewFiles;
import dev.raylake.Raylake;
import dev.raylake.TextOptions;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.internal.Suggestion;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how files are read. */
final class SourceFlags {
  enum Format {
    CSV,
    JSON,
    PARQUET,
    ARROW
  }

  enum Decimal {
    POINT,
    COMMA
  }

  enum Order {
    DMY,
    MDY
  }

  @Option(names = "--all-text", description = "Read every column as text, exactly as written.")
  private boolean allText;

  @Option(
      names = "--column-type",
      paramLabel = "NAME=TYPE",
      description = "A column's type, such as zip=string or 'price=decimal(10,2)'.")
  private List<String> columnTypes = new ArrayList<>();

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "The character between cells, or tab.")
  private @Nullable String delimiter;

  @Option(
      names = "--quote",
      paramLabel = "CHAR",
      description = "The character around cells, or none. Default: \".")
  private @Nullable String quote;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description = "The character that escapes the next, such as '\\' for Spark and MySQL.")
  private @Nullable String escape;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as utf-8, utf-16le or windows-1250.")
  private @Nullable String encoding;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The line of the header. Those above are skipped.")
  private @Nullable Integer headerLine;

  @Option(
      names = "--skip-footer",
      paramLabel = "N",
      description = "Skip the last N lines of each file, such as a row of totals.")
  private int skipFooter;

  @Option(names = "--no-header", description = "The first line is data.")
  private boolean noHeader;

  @Option(
      names = "--column-names",
      paramLabel = "A,B",
      description = "Names for a file with no header, or with --header-line in its place.")
  private List<String> columnNames = new ArrayList<>();

  @Option(names = "--decimal", paramLabel = "SEPARATOR", description = "point or comma.")
  private @Nullable Decimal decimal;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "dmy or mdy, for dates such as 01/02/2026.")
  private @Nullable Order dateOrder;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A text that stands for null in a cell or folder name, such as NA.")
  private List<String> nulls = new ArrayList<>();

  @Option(names = "--keep-blank-rows", description = "Read a line with no value as a row of nulls.")
  private boolean keepBlankRows;

  @Option(names = "--pad-short-rows", description = "Fill a row that has too few cells with nulls.")
  private boolean padShortRows;

  @Option(
      names = "--bad-rows",
      paramLabel = "FILE",
      description = "Set bad rows aside in this file, and load the rest.")
  private @Nullable String badRows;

  private boolean lazy;

  /** Lets a write that follows at once read large CSV files in one pass. */
  void readLazily() {
    lazy = true;
  }

  /** Reads folders that are named with their format, as in {@code csv:exports/orders}. */
  Dataset readFolders(Raylake lake, TableName.Format named, String... paths) {
    return read(lake, formatOf(named), options(named != TableName.Format.PARQUET), paths);
  }

  Dataset readFolders(NewFiles files, TableName.Format named) {
    return read(files, formatOf(named), options(named != TableName.Format.PARQUET));
  }

  private static Format formatOf(TableName.Format named) {
    return named == TableName.Format.CSV
        ? Format.CSV
        : named == TableName.Format.JSONL ? Format.JSON : Format.PARQUET;
  }

  Dataset read(Raylake lake, @Nullable Format chosen, String... paths) {
    return read(lake, chosen, options(false), paths);
  }

  private static Dataset read(
      Raylake lake, @Nullable Format chosen, TextOptions options, String... paths) {
    if (chosen == null) {
      return lake.readFiles(options, paths);
    } else if (chosen == Format.CSV || chosen == Format.JSON) {
      return chosen == Format.CSV ? lake.readCsv(options, paths) : lake.readJson(options, paths);
    }
    return chosen == Format.PARQUET
        ? lake.readParquet(options, paths)
        : lake.readArrow(options, paths);
  }

  Dataset read(NewFiles files, @Nullable Format format) {
    return read(files, format, options(false));
  }

  private static Dataset read(NewFiles files, @Nullable Format format, TextOptions options) {
    return format == Format.CSV
        ? files.readCsv(options)
        : format == Format.JSON ? files.readJson(options) : files.read(options);
  }

  /**
   * Applies --column-type to a source that is a table, and refuses the flags that are only for text
   * files.
   */
  Dataset ofTable(Dataset table) {
    requireNoneForText();
    Dataset cast = table;
    for (var column : options(false).columnTypes().entrySet()) {
      cast = cast.cast(column.getKey(), column.getValue());
    }
    return cast;
  }

  private void requireNoneForText() {
    if (allText
        || noHeader
        || keepBlankRows
        || padShortRows
        || skipFooter != 0
        || Stream.of(delimiter, quote, escape, encoding, headerLine, decimal, dateOrder, badRows)
            .anyMatch(Objects::nonNull)
        || !Stream.of(columnNames, nulls).allMatch(List::isEmpty)) {
      throw new InvalidInputException(
          "Flags for CSV and JSON do not apply to this source, which has its own types.");
    }
  }

  private TextOptions options(boolean exported) {
    TextOptions.Builder options =
        TextOptions.builder()
            .lazy(lazy)
            .allText(allText)
            .skipFooter(skipFooter)
            .keepBlankRows(keepBlankRows)
            .padShortRows(padShortRows)
            .nullValues(nulls.toArray(String[]::new))
            .columnNames(
                columnNames.stream()
                    .flatMap(names -> Stream.of(names.split(",", -1)))
                    .toArray(String[]::new));
    if (exported) {
      options.exported();
    }
    if (noHeader && headerLine != null) {
      throw new InvalidInputException("Give --no-header or --header-line, not both.");
    }
    Optional.ofNullable(noHeader ? Integer.valueOf(0) : headerLine).ifPresent(options::headerLine);
    Optional.ofNullable(delimiter)
        .ifPresent(text -> options.delimiter(character("--delimiter", text)));
    if ("none".equals(quote)) {
      options.noQuote();
    } else if (quote != null) {
      options.quote(character("--quote", quote));
    }
    Optional.ofNullable(escape).ifPresent(text -> options.escape(character("--escape", text)));
    Optional.ofNullable(encoding).map(SourceFlags::charset).ifPresent(options::encoding);
    Optional.ofNullable(decimal)
        .ifPresent(chosen -> options.decimalSeparator(chosen == Decimal.POINT ? '.' : ','));
    Optional.ofNullable(dateOrder)
        .ifPresent(
            chosen ->
                options.dateOrder(
                    chosen == Order.DMY
                        ? TextOptions.DateOrder.DAY_FIRST
                        : TextOptions.DateOrder.MONTH_FIRST));
    Optional.ofNullable(badRows).ifPresent(options::badRows);
    for (String pair : FlagValues.splitList(columnTypes)) {
      int equals = pair.lastIndexOf('=');
      if (equals < 1) {
        throw new InvalidInputException("--column-type takes NAME=TYPE, not '" + pair + "'.");
      }
      options.columnType(pair.substring(0, equals), pair.substring(equals + 1));
    }
    return options.build();
  }

  private static char character(String flag, String text) {
    if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
      return '\t';
    } else if (text.equals("\\\\")) {
      return '\\';
    } else if (text.length() != 1) {
      throw new InvalidInputException(flag + " takes one character, not '" + text + "'.");
    }
    return text.charAt(0);
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(
          name.replaceFirst("(?i)^latin-", "latin").replaceFirst("(?i)-sig$", ""));
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(
          "Java knows no encoding '"
              + name
              + "'."
              + Suggestion.of(name, Charset.availableCharsets().keySet()),
          e);
    }
  }
}
