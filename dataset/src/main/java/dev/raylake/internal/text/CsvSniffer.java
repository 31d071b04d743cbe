package dev.raylake.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.TextOptions;
import dev.raylake.files.internal.model.Bytes;
import dev.raylake.storage.internal.Location;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds a CSV file's delimiter and header in its first lines. */
final class CsvSniffer {
  /** On a tie the first wins: commas are the likeliest to be in cells by chance. */
  private static final String DELIMITERS = "\t;|,";

  private static final int SAMPLE_ROWS = 100;
  private static final Pattern SEPARATOR_LINE = Pattern.compile("\"?sep=(\\p{ASCII})\"?");
  private static final Pattern YEAR = Pattern.compile("\\s*(19|20)\\d\\d\\s*");
  private static final Pattern PROSE = Pattern.compile("\\s*-?[\\d.,]+\\s*|[^,]+(, [^,]+)+");

  /** A line that is not blank. One that cannot be parsed has no cells. */
  private record Line(
      int number, int next, long start, long end, String text, List<String> cells, BitSet quoted) {
    long filled() {
      return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    int usedWidth() {
      return IntStream.range(0, cells.size()).filter(i -> !cells.get(i).isBlank()).max().orElse(-1)
          + 1;
    }

    boolean fits(Line header) {
      return cells.size() >= header.usedWidth() && usedWidth() <= header.cells.size();
    }
  }

  /** The sample as one delimiter splits it, from the header on. */
  private record Reading(char delimiter, List<Line> lines, boolean skipsTitle) {
    Line header() {
      return lines.get(0);
    }

    long fitting() {
      return lines.stream().filter(line -> line.fits(header())).count();
    }
  }

  private final Location file;
  private final TextFile.Sample sample;
  private final TextOptions options;

  CsvSniffer(Location file, TextFile.Sample sample, TextOptions options) {
    this.file = file;
    this.sample = sample;
    this.options = options;
  }

  /** Returns the layout, or empty if the file has no line with anything in it. */
  Optional<Layout> sniff() {
    TextWindow top = TextWindow.of(sample.text());
    top.skipByteOrderMark();
    Matcher announced = SEPARATOR_LINE.matcher(top.text(top.lineLength()));
    int firstLine = Math.max(options.headerLine().orElse(0), announced.matches() ? 2 : 1);
    String candidates =
        options
            .delimiter()
            .map(String::valueOf)
            .orElse(firstLine > 1 && announced.matches() ? announced.group(1) : DELIMITERS);
    List<Reading> readings =
        candidates
            .chars()
            .filter(delimiter -> delimiter != options.quote().orElse(CsvCells.NO_QUOTE))
            .mapToObj(delimiter -> read((char) delimiter, firstLine))
            .toList();
    if (readings.stream().anyMatch(reading -> reading.lines.isEmpty())) {
      if (sample.whole() && options.headerLine().orElse(0) <= 1) {
        return Optional.empty();
      }
      throw BadRow.fatal("There is no header here.").refusal(file, firstLine);
    }
    return Optional.of(layout(best(readings)));
  }

  private Reading read(char delimiter, int firstLine) {
    TextWindow window = TextWindow.of(sample.text());
    window.skipByteOrderMark();
    for (int line = 1; line < firstLine && window.has(0); line++) {
      window.skipLine();
    }
    CsvCells cells = new CsvCells(window, syntax(delimiter, true));
    List<Line> lines = new ArrayList<>();
    for (int number = firstLine; lines.size() < SAMPLE_ROWS && window.has(0); ) {
      List<String> texts = new ArrayList<>();
      BitSet quoted = new BitSet();
      try {
        cells.read();
        for (int cell = 0; cell < cells.count(); cell++) {
          texts.add(cells.text(cell));
          quoted.set(cell, cells.isQuoted(cell));
        }
      } catch (BadRow bad) {
        if (bad.cause == BadRow.Cause.FATAL && lines.isEmpty()) {
          throw bad.refusal(file, number);
        } else if (bad.cause == BadRow.Cause.FATAL) {
          break;
        }
      }
      long start = window.position();
      String text = window.text(cells.rowLength());
      int next = number + cells.leave();
      Line line = new Line(number, next, start, window.position(), text, texts, quoted);
      if (texts.isEmpty()
          || line.filled() > 0
          || (number == firstLine && options.headerLine().orElse(0) > 0)) {
        lines.add(line);
      }
      number = next;
    }
    int header = options.headerLine().isPresent() || lines.isEmpty() ? 0 : findHeader(lines);
    return new Reading(delimiter, lines.subList(header, lines.size()), header > 0);
  }

  private CsvCells.Syntax syntax(char delimiter, boolean spacedQuotes) {
    return new CsvCells.Syntax(delimiter, options.quote().orElse(CsvCells.NO_QUOTE), spacedQuotes);
  }

  /** Lines are skipped only if they look like titles and the next looks like a header. */
  private static int findHeader(List<Line> lines) {
    int width = usualWidth(lines);
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      boolean sparse = line.usedWidth() <= Math.max(1, width / 2) && line.usedWidth() < width;
      boolean fullWidth =
          line.cells.size() >= width
              || lines.stream()
                  .skip(i + 1)
                  .allMatch(row -> row.fits(line) && !line.cells.isEmpty());
      if (fullWidth && !sparse && !(line.text.startsWith("# ") && line.cells.size() != width)) {
        return i > 0 && isHeaderBelowTitles(lines, i, width) ? i : 0;
      }
    }
    return 0;
  }

  /** Returns the commonest number of cells in the lower part, where the titles have ended. */
  private static int usualWidth(List<Line> lines) {
    Map<Integer, Long> counts =
        lines.stream()
            .skip(lines.size() / 2)
            .collect(Collectors.groupingBy(line -> line.cells.size(), Collectors.counting()));
    return Collections.max(
        counts.keySet(),
        Comparator.<Integer, Long>comparing(width -> counts.getOrDefault(width, 0L))
            .thenComparing(width -> width));
  }

  private static boolean isHeaderBelowTitles(List<Line> lines, int index, int width) {
    Line header = lines.get(index);
    Line above = lines.get(index - 1);
    if (header.cells.stream().anyMatch(CsvSniffer::isValue)) {
      return false;
    } else if (above.next < header.number || above.text.startsWith("#")) {
      return true;
    }
    boolean typedBelow =
        lines.stream()
            .skip(index + 1)
            .anyMatch(line -> line.cells.stream().anyMatch(CsvSniffer::isValue));
    boolean sparseAbove =
        lines.stream().limit(index).allMatch(line -> line.filled() <= Math.max(1, width / 2));
    return typedBelow
        || (sparseAbove && index + 1 < lines.size() && !PROSE.matcher(header.text).matches());
  }

  /** Returns whether a cell is a number or date. A year may well be a column's name. */
  private static boolean isValue(String cell) {
    byte[] bytes = cell.strip().getBytes(UTF_8);
    return bytes.length > 0
        && !YEAR.matcher(cell).matches()
        && (new NumberText().scan(bytes, 0, bytes.length)
            || new DateText().scan(bytes, 0, bytes.length));
  }

  private static Reading best(List<Reading> readings) {
    Comparator<Reading> byFit = Comparator.comparingLong(Reading::fitting);
    return readings.stream()
        .filter(reading -> reading.header().cells.size() > 1)
        .max(byFit)
        .orElseGet(
            () ->
                // With one column, a delimiter in the rows is refused unless it reads as part of a
                // value.
                readings.stream()
                    .filter(
                        reading ->
                            reading.delimiter == ','
                                ? usualWidth(reading.lines) > 1
                                : reading.lines.size() > 2 && reading.fitting() == 1)
                    .filter(
                        reading ->
                            !reading.lines.stream()
                                .allMatch(
                                    line ->
                                        line.cells.size() == 1
                                            || PROSE.matcher(line.text).matches()))
                    .findFirst()
                    .orElseGet(
                        () ->
                            readings.stream()
                                .max(byFit.thenComparing(reading -> reading.delimiter == ','))
                                .orElseThrow()));
  }

  private Layout layout(Reading reading) {
    Line first = reading.header();
    boolean hasHeader = options.headerLine().orElse(1) > 0;
    if (first.cells.isEmpty()) {
      throw BadRow.fatal(
              "A quote in the first row is misplaced or never closed. If the file has no quoting, say so (noQuote, --quote none).")
          .refusal(file, first.number);
    } else if (first.end == sample.text().length && !sample.whole()) {
      throw BadRow.fatal("The first row is longer than the limit of 4 MiB.")
          .refusal(file, first.number);
    } else if (hasHeader
        && new Bytes(Arrays.copyOfRange(sample.text(), (int) first.start, (int) first.end))
            .text()
            .isEmpty()) {
      throw BadRow.fatal(BadRow.notUtf8().problem).refusal(file, first.number);
    } else if (options.headerLine().isEmpty() && looksLikeData(reading)) {
      throw BadRow.fatal(
              "The first row looks like data, not like names. Say that there is no header (headerLine 0, --no-header), or that this is it (--header-line "
                  + first.number
                  + ").")
          .refusal(file, first.number);
    }
    List<String> header =
        !options.columnNames().isEmpty()
            ? options.columnNames()
            : hasHeader
                ? first.cells
                : IntStream.rangeClosed(1, first.cells.size())
                    .mapToObj(i -> "column_" + i)
                    .toList();
    boolean padded =
        first.cells.size() > 1
            && reading.lines.stream().allMatch(line -> isPadded(line, reading.delimiter));
    List<Line> rows = reading.lines.subList(hasHeader ? 1 : 0, reading.lines.size());
    boolean quotesAll =
        header.size() > 1
            && !rows.isEmpty()
            && reading.lines.stream()
                .allMatch(line -> line.quoted.cardinality() == line.cells.size());
    return new CsvRows.CsvLayout(
        syntax(reading.delimiter, padded),
        List.copyOf(header),
        hasHeader ? first.end : first.start,
        (hasHeader ? first.next : first.number) - 1,
        reading.skipsTitle ? first.number - 1 : 0,
        padded && !options.allText(),
        quotesAll);
  }

  /** Taking a row of data for the header would lose it. */
  private static boolean looksLikeData(Reading reading) {
    List<String> names = reading.header().cells;
    boolean nameAboveValue =
        reading.lines.stream()
            .skip(1)
            .anyMatch(
                line ->
                    IntStream.range(0, Math.min(names.size(), line.cells.size()))
                        .anyMatch(
                            i ->
                                !names.get(i).isBlank()
                                    && !isValue(names.get(i))
                                    && !YEAR.matcher(names.get(i)).matches()
                                    && isValue(line.cells.get(i))));
    return !nameAboveValue && names.stream().anyMatch(CsvSniffer::isValue);
  }

  /** Returns whether a space follows each delimiter. */
  private static boolean isPadded(Line line, char delimiter) {
    return IntStream.range(1, line.cells.size())
        .allMatch(
            i ->
                line.quoted.get(i)
                    ? Pattern.compile(Pattern.quote(delimiter + " "))
                            .matcher(line.text)
                            .results()
                            .count()
                        >= line.cells.size() - 1
                    : line.cells.get(i).startsWith(" ")
                        || (i == line.cells.size() - 1 && line.cells.get(i).isEmpty()));
  }
}
