package dev.raylake.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.raylake.files.internal.model.ByteBuilder;
import java.io.Reader;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one CSV row after another, as ranges of bytes. Not thread-safe.
 *
 * <p>FastCSV gets each byte as one character. UTF-8 passes through that unharmed, and a cell's
 * length is then its length in the file. So no cell is decoded or copied, and each row's place is
 * known: for splitting a file, and for going on behind a bad row.
 */
final class CsvCells extends CsvCallbackHandler<CsvCells> {
  /** No byte is this character. */
  static final char NO_QUOTE = '\uFFFF';

  private static final byte PLAIN = 0;
  private static final byte QUOTED = 1;
  private static final byte UNESCAPED = 2;

  /**
   * The characters that give a file its structure.
   *
   * @param spacedQuotes whether spaces may stand outside a cell's quotes
   */
  record Syntax(char delimiter, char quote, boolean spacedQuotes) implements Serializable {}

  private final TextWindow window;
  private final Syntax syntax;
  private final ByteBuilder unescaped = new ByteBuilder();
  private @Nullable Iterator<CsvCells> parser;
  private int[] starts = new int[32];
  private int[] ends = new int[32];
  private byte[] kinds = new byte[32];
  private int count;

  /** The place of the next cell. Behind a row, it is one past the row's end. */
  private int cursor;

  private int length;
  private int innerBreaks;

  /** Text from this position on is known to be ASCII, as far as the parser has been given it. */
  private long asciiFrom;

  CsvCells(TextWindow window, Syntax syntax) {
    this.window = window;
    this.syntax = syntax;
  }

  /** Moves the window behind the current row, and returns how many lines that had. */
  int leave() {
    int lines = length == 0 ? 0 : 1 + innerBreaks;
    window.advance(length);
    length = 0;
    return lines;
  }

  /**
   * Reads the row at the window's start. One with a misplaced quote is taken to be a single line.
   */
  void read() {
    if (parser == null) {
      parser = newParser();
    }
    try {
      parser.next();
    } catch (CsvParseException e) {
      parser = null;
      if (e.getCause() instanceof UncheckedIOException unreadable) {
        throw unreadable;
      } else if (e.getCause() instanceof OutOfMemoryError error) {
        throw error;
      } else if (count > Limits.COLUMNS) {
        throw Limits.tooManyColumns();
      }
      innerBreaks = 0;
      cursor = window.lineLength() + 1;
      length = window.behindBreak(cursor - 1);
      throw BadRow.of(
          String.valueOf(e.getMessage()).startsWith("Unexpected")
              ? "A quoted cell goes on after its closing quote. A quote inside a cell must be doubled; if the file has no quoting, say so (noQuote, --quote none)."
              : e.getCause() == null ? "A quote is never closed." : Limits.rowTooLong().problem);
    }
    length = window.behindBreak(cursor - 1);
  }

  private Iterator<CsvCells> newParser() {
    return CsvReader.builder()
        .fieldSeparator(syntax.delimiter)
        .quoteCharacter(syntax.quote)
        .trimWhitespacesAroundQuotes(syntax.spacedQuotes)
        .allowUnclosedQuote(false)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(2 * Limits.ROW_BYTES)
        .build(this, new BytesAsCharacters())
        .iterator();
  }

  private final class BytesAsCharacters extends Reader {
    private final CharsetDecoder ascii = US_ASCII.newDecoder();
    private final CharsetDecoder anyByte = ISO_8859_1.newDecoder();
    private long position = window.position();

    @Override
    public int read(char[] into, int offset, int most) {
      // This is -1 where the window has left a line feed behind that the parser has yet to see.
      int place = (int) (position - window.position());
      if (place < 0) {
        position++;
        into[offset] = '\n';
        return 1;
      } else if (!window.has(place)) {
        return -1;
      }
      int size = Math.min(most, window.available() - place);
      ByteBuffer in = ByteBuffer.wrap(window.bytes(), window.start() + place, size);
      CharBuffer out = CharBuffer.wrap(into, offset, size);
      position += size;
      if (ascii.decode(in, out, false).isError()) {
        anyByte.decode(in, out, false);
        asciiFrom = position;
      }
      return size;
    }

    @Override
    public void close() {}
  }

  @Override
  protected void beginRecord(long line) {
    count = 0;
    cursor = 0;
    innerBreaks = 0;
    unescaped.truncate(0);
  }

  @Override
  protected void addField(char[] characters, int offset, int size, boolean quoted) {
    if (count == starts.length) {
      grow();
    }
    if (quoted) {
      addQuoted(characters, offset, size);
    } else {
      starts[count] = cursor;
      ends[count] = cursor + size;
      kinds[count] = PLAIN;
      cursor += size + 1;
    }
    count++;
  }

  private void grow() {
    if (count > Limits.COLUMNS) {
      throw Limits.tooManyColumns();
    }
    int size = Math.min(2 * count, Limits.COLUMNS + 1);
    starts = Arrays.copyOf(starts, size);
    ends = Arrays.copyOf(ends, size);
    kinds = Arrays.copyOf(kinds, size);
  }

  private void addQuoted(char[] characters, int offset, int size) {
    while (window.at(cursor) != syntax.quote) {
      cursor++;
    }
    int quotes = 0;
    for (int i = offset; i < offset + size; i++) {
      char character = characters[i];
      if (character == syntax.quote) {
        quotes++;
      } else if (character == '\r'
          || (character == '\n' && (i == offset || characters[i - 1] != '\r'))) {
        innerBreaks++;
      }
    }
    kinds[count] = quotes == 0 ? QUOTED : UNESCAPED;
    starts[count] = quotes == 0 ? cursor + 1 : unescaped.grow(size);
    ends[count] = starts[count] + size;
    for (int i = 0; quotes > 0 && i < size; i++) {
      unescaped.array()[starts[count] + i] = (byte) characters[offset + i];
    }
    cursor += size + quotes + 2;
    while (syntax.spacedQuotes
        && window.has(cursor)
        && window.at(cursor) != syntax.delimiter
        && window.at(cursor) != '\n'
        && window.at(cursor) != '\r') {
      cursor++;
    }
    cursor++;
  }

  @Override
  protected void setEmpty() {
    addField(new char[0], 0, 0, false);
  }

  @Override
  protected void setComment(char[] characters, int offset, int size) {}

  @Override
  protected CsvCells buildRecord() {
    return this;
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return count;
  }

  int count() {
    return count;
  }

  byte[] bytes(int cell) {
    return kinds[cell] == UNESCAPED ? unescaped.array() : window.bytes();
  }

  int start(int cell) {
    return starts[cell] + (kinds[cell] == UNESCAPED ? 0 : window.start());
  }

  int size(int cell) {
    return ends[cell] - starts[cell];
  }

  boolean isQuoted(int cell) {
    return kinds[cell] != PLAIN;
  }

  boolean isBlank(int cell) {
    int end = start(cell) + size(cell);
    return Spaces.skip(bytes(cell), start(cell), end) == end;
  }

  String text(int cell) {
    return new String(bytes(cell), start(cell), size(cell), UTF_8);
  }

  /** Returns the row's length in bytes, without its line break. */
  int rowLength() {
    return Math.max(0, cursor - 1);
  }

  boolean isSurelyAscii() {
    return window.position() >= asciiFrom;
  }
}
