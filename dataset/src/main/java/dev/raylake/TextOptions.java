package dev.raylake;

import dev.raylake.formats.internal.text.input.TextSettings;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How CSV and JSON are read. Immutable and thread-safe. What is not set is guessed for each file.
 * Options about delimiters, escapes, headers and decimal separators apply to CSV alone.
 */
public final class TextOptions implements Serializable {
  private static final long serialVersionUID = 2L;

  /** The meaning of a date such as 01/02/2026. */
  public enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST
  }

  private final TextSettings settings;

  private TextOptions(TextSettings settings) {
    settings.requireConsistent();
    this.settings = settings;
  }

  public static Builder builder() {
    return new Builder();
  }

  TextSettings settings() {
    return settings;
  }

  public Optional<Character> delimiter() {
    return settings.delimiter();
  }

  /** Returns the quote, or empty if cells are never quoted. */
  public Optional<Character> quote() {
    return settings.quote();
  }

  /** Returns the escape, or empty if a quote in a cell can only be doubled. */
  public Optional<Character> escape() {
    return settings.escape();
  }

  public int skipFooter() {
    return settings.skipFooter();
  }

  public Optional<Charset> encoding() {
    return settings.encoding();
  }

  /** Returns the header's line, 0 if there is no header, or empty if it is guessed. */
  public Optional<Integer> headerLine() {
    return settings.headerLine();
  }

  public List<String> columnNames() {
    return settings.columnNames();
  }

  public Optional<Character> decimalSeparator() {
    return settings.decimalSeparator();
  }

  public Optional<DateOrder> dateOrder() {
    return settings.dateOrder().map(order -> DateOrder.valueOf(order.name()));
  }

  public List<String> nullValues() {
    return settings.nullValues();
  }

  public Map<String, String> columnTypes() {
    return settings.columnTypes();
  }

  public boolean allText() {
    return settings.allText();
  }

  public boolean keepBlankRows() {
    return settings.keepBlankRows();
  }

  public boolean padShortRows() {
    return settings.padShortRows();
  }

  public boolean lazy() {
    return settings.lazy();
  }

  /** New files are read once, so their bad rows must outlast the next load. */
  TextOptions withEarlierBadRows() {
    return new TextOptions(settings.withEarlierBadRows());
  }

  public Optional<String> badRows() {
    return settings.badRows();
  }

  /** Collects options. Not thread-safe. */
  public static final class Builder {
    private TextSettings settings = TextSettings.DEFAULTS;

    private Builder() {}

    /** Sets the ASCII character between cells. The guess is a comma, semicolon, tab or pipe. */
    public Builder delimiter(char character) {
      settings = settings.withDelimiter(character);
      return this;
    }

    /** Sets the ASCII character around cells. The default is the double quote. */
    public Builder quote(char character) {
      settings = settings.withQuote(character);
      return this;
    }

    /** Takes quotes as ordinary characters. */
    public Builder noQuote() {
      settings = settings.withQuote(null);
      return this;
    }

    /**
     * Sets the ASCII character that escapes the next, as the backslash does for Spark and MySQL.
     * With {@code N} it is a null. Outside quotes it escapes too, unless the files show that their
     * writer left it bare there, as Spark does.
     */
    public Builder escape(char character) {
      settings = settings.withEscape(character);
      return this;
    }

    /** Sets the encoding. The guess is UTF-8, UTF-16, UTF-32 or Windows-1252. */
    public Builder encoding(Charset charset) {
      settings = settings.withEncoding(charset);
      return this;
    }

    /** Sets the header's line, from 1, and skips those above. With 0, the first line is data. */
    public Builder headerLine(int line) {
      settings = settings.withHeaderLine(line);
      return this;
    }

    /**
     * Skips the last lines of each CSV file, such as a row of totals. Blank lines at the very end
     * are not counted. A row that reaches into these lines is skipped whole.
     */
    public Builder skipFooter(int lines) {
      settings = settings.withSkipFooter(lines);
      return this;
    }

    /** Names the columns. The first line is then data, unless {@link #headerLine} is set too. */
    public Builder columnNames(String... names) {
      settings = settings.withColumnNames(names);
      return this;
    }

    /** Sets whether a point or a comma starts a fraction. The other may then group thousands. */
    public Builder decimalSeparator(char separator) {
      settings = settings.withDecimalSeparator(separator);
      return this;
    }

    /** Settles dates such as 01/02/2026, and lets years have two digits, for 1969 to 2068. */
    public Builder dateOrder(DateOrder order) {
      settings = settings.withDateOrder(TextSettings.DateOrder.valueOf(order.name()));
      return this;
    }

    /**
     * Sets texts that stand for null, such as {@code NA}, in cells and in folders named {@code
     * column=value}. By default only an empty cell does.
     */
    public Builder nullValues(String... texts) {
      settings = settings.withNullValues(texts);
      return this;
    }

    /**
     * Sets a column's type: {@code string}, {@code boolean}, {@code int8} to {@code int64}, {@code
     * float}, {@code double}, {@code decimal(P,S)}, {@code date}, {@code time}, {@code timestamp},
     * {@code timestamp_ntz} or {@code uuid}. Leading zeros are then dropped from numbers, and a
     * float is the nearest to its text.
     */
    public Builder columnType(String column, String type) {
      settings = settings.withColumnType(column, type);
      return this;
    }

    /** Reads every column without a type of its own as text, and an empty cell as empty text. */
    public Builder allText(boolean enabled) {
      settings = settings.withAllText(enabled);
      return this;
    }

    /** Reads a line with no value as a row of nulls. By default it is skipped. */
    public Builder keepBlankRows(boolean enabled) {
      settings = settings.withKeepBlankRows(enabled);
      return this;
    }

    /** Fills a row that has too few cells with nulls. By default it is a bad row. */
    public Builder padShortRows(boolean enabled) {
      settings = settings.withPadShortRows(enabled);
      return this;
    }

    /**
     * Sets bad rows aside in a file, where by default the first fails the job. Each job that reads
     * the rows replaces the file before it commits, or for {@link NewFiles} adds to it. It has a
     * JSON object for each bad row, with {@code file}, {@code line}, {@code column}, {@code
     * problem} and {@code text}.
     */
    public Builder badRows(String file) {
      settings = settings.withBadRows(file);
      return this;
    }

    /**
     * Reads files as {@link Dataset#writeCsv} and {@link Dataset#writeJson} write them. This sets
     * UTF-8, commas, a header on line 1 and a decimal point, and keeps blank rows. Spaces and
     * {@code ""} are always text, and a table's binary column takes hexadecimal. Types are still
     * the table's, or else guessed.
     */
    public Builder exported() {
      settings = settings.asExported();
      return this;
    }

    /**
     * Puts off reading the text until the dataset is first used, which then gives the warnings and
     * throws for a bad row. If that use is a write to a table or folder, large CSV files are read
     * once and not twice: they are written with the types of their first and last rows, and written
     * again before the commit if any value contradicts those. The result is the same.
     */
    public Builder lazy(boolean enabled) {
      settings = settings.withLazy(enabled);
      return this;
    }

    public TextOptions build() {
      return new TextOptions(settings);
    }
  }
}
