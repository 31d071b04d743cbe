package dev.raylake.formats.internal.text.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.raylake.api.InvalidInputException;
import dev.raylake.columnar.internal.cast.TypeNames;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How CSV and JSON are read. Immutable. The public {@code TextOptions} forwards to this, and
 * documents each setting.
 */
public final class TextSettings implements Serializable, Cloneable {
  private static final long serialVersionUID = 1L;

  /** The meaning of a date such as 01/02/2026. */
  public enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST
  }

  /** Guesses all that can be guessed. */
  public static final TextSettings DEFAULTS = new TextSettings();

  private @Nullable Character delimiter;
  private @Nullable Character quote = '"';
  private @Nullable Character escape;
  private @Nullable String encoding;
  private @Nullable Integer headerLine;
  private int skipFooter;
  private List<String> columnNames = List.of();
  private @Nullable Character decimalSeparator;
  private @Nullable DateOrder dateOrder;
  private List<String> nullValues = List.of();
  private Map<String, String> columnTypes = Map.of();
  private boolean allText;
  private boolean keepBlankRows;
  private boolean padShortRows;
  private boolean exported;
  private boolean rowByRow;
  private boolean lazy;
  private int guessBytes = 64 << 10;
  private @Nullable String badRows;
  private boolean keepsEarlierBadRows;

  private TextSettings() {}

  public Optional<Character> delimiter() {
    return Optional.ofNullable(delimiter);
  }

  public boolean exported() {
    return exported;
  }

  public TextSettings asExported() {
    return withDelimiter(',')
        .withEncoding(UTF_8)
        .withHeaderLine(1)
        .withDecimalSeparator('.')
        .withKeepBlankRows(true)
        .with(copy -> copy.exported = true);
  }

  public TextSettings withDelimiter(char character) {
    return with(copy -> copy.delimiter = requireAscii("delimiter", character));
  }

  public Optional<Character> quote() {
    return Optional.ofNullable(quote);
  }

  public TextSettings withQuote(@Nullable Character character) {
    return with(
        copy ->
            copy.quote = character == null ? null : (Character) requireAscii("quote", character));
  }

  public Optional<Character> escape() {
    return Optional.ofNullable(escape).filter(character -> !character.equals(quote));
  }

  public TextSettings withEscape(char character) {
    return with(copy -> copy.escape = requireAscii("escape", character));
  }

  public Optional<Charset> encoding() {
    return Optional.ofNullable(encoding).map(Charset::forName);
  }

  public TextSettings withEncoding(Charset charset) {
    return with(copy -> copy.encoding = charset.name());
  }

  public Optional<Integer> headerLine() {
    return Optional.ofNullable(headerLine)
        .or(() -> columnNames.isEmpty() ? Optional.empty() : Optional.of(0));
  }

  public TextSettings withHeaderLine(int line) {
    if (line < 0) {
      throw new InvalidInputException("The header cannot be on line " + line + ".");
    }
    return with(copy -> copy.headerLine = line);
  }

  public int skipFooter() {
    return skipFooter;
  }

  public TextSettings withSkipFooter(int lines) {
    if (lines < 0) {
      throw new InvalidInputException("A footer cannot have " + lines + " lines.");
    }
    return with(copy -> copy.skipFooter = lines);
  }

  public List<String> columnNames() {
    return columnNames;
  }

  public TextSettings withColumnNames(String... names) {
    return with(copy -> copy.columnNames = List.of(names));
  }

  public Optional<Character> decimalSeparator() {
    return Optional.ofNullable(decimalSeparator);
  }

  public TextSettings withDecimalSeparator(char separator) {
    if (separator != '.' && separator != ',') {
      throw new InvalidInputException("The decimal separator must be a point or a comma.");
    }
    return with(copy -> copy.decimalSeparator = separator);
  }

  public Optional<DateOrder> dateOrder() {
    return Optional.ofNullable(dateOrder);
  }

  public TextSettings withDateOrder(DateOrder order) {
    return with(copy -> copy.dateOrder = order);
  }

  public List<String> nullValues() {
    return nullValues;
  }

  public TextSettings withNullValues(String... texts) {
    return with(copy -> copy.nullValues = List.of(texts));
  }

  public Map<String, String> columnTypes() {
    return columnTypes;
  }

  public TextSettings withColumnType(String column, String type) {
    var unused = TypeNames.parse(type);
    Map<String, String> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    types.putAll(columnTypes);
    types.put(column, type);
    return with(copy -> copy.columnTypes = Map.copyOf(types));
  }

  public boolean allText() {
    return allText;
  }

  public TextSettings withAllText(boolean enabled) {
    return with(copy -> copy.allText = enabled);
  }

  public boolean keepBlankRows() {
    return keepBlankRows;
  }

  public TextSettings withKeepBlankRows(boolean enabled) {
    return with(copy -> copy.keepBlankRows = enabled);
  }

  public boolean padShortRows() {
    return padShortRows;
  }

  public TextSettings withPadShortRows(boolean enabled) {
    return with(copy -> copy.padShortRows = enabled);
  }

  /** Returns whether the fast path is off, so that a test can compare it with the plain one. */
  public boolean rowByRow() {
    return rowByRow;
  }

  public TextSettings withRowByRow(boolean enabled) {
    return with(copy -> copy.rowByRow = enabled);
  }

  public boolean lazy() {
    return lazy;
  }

  public TextSettings withLazy(boolean enabled) {
    return with(copy -> copy.lazy = enabled);
  }

  /** Returns how much of each end of a file its types are guessed from. Tests make it small. */
  public int guessBytes() {
    return guessBytes;
  }

  public TextSettings withGuessBytes(int bytes) {
    return with(copy -> copy.guessBytes = bytes);
  }

  public Optional<String> badRows() {
    return Optional.ofNullable(badRows);
  }

  public TextSettings withBadRows(String file) {
    return with(copy -> copy.badRows = requireNonNull(file));
  }

  public boolean keepsEarlierBadRows() {
    return keepsEarlierBadRows;
  }

  public TextSettings withEarlierBadRows() {
    return with(copy -> copy.keepsEarlierBadRows = true);
  }

  /** Returns whether an option is set that means nothing to Parquet and Arrow files. */
  public boolean needsText() {
    return Stream.of(
                delimiter(),
                escape(),
                encoding(),
                headerLine(),
                decimalSeparator(),
                dateOrder(),
                badRows())
            .anyMatch(Optional::isPresent)
        || !quote().equals(Optional.of('"'))
        || skipFooter > 0
        || allText
        || keepBlankRows
        || padShortRows;
  }

  /** Refuses settings that contradict each other. */
  public void requireConsistent() {
    if (delimiter != null && delimiter.equals(quote)) {
      throw new InvalidInputException("The delimiter and the quote must differ.");
    } else if (delimiter != null && delimiter.equals(escape)) {
      throw new InvalidInputException("The delimiter and the escape must differ.");
    }
  }

  private static char requireAscii(String role, char character) {
    if (character > 127 || character == '\n' || character == '\r') {
      throw new InvalidInputException(
          "The " + role + " must be an ASCII character other than a line break.");
    }
    return character;
  }

  private TextSettings with(Consumer<TextSettings> change) {
    try {
      TextSettings copy = (TextSettings) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
