package dev.raylake.formats.internal.text.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStream;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RaylakeException;
import dev.raylake.columnar.internal.values.ByteBuilder;
import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.RangeStream;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * A file as UTF-8 text, whatever its compression and encoding.
 *
 * @param utf8Assumed whether no mark or option gave the encoding, so that later bytes may show
 *     Windows-1252
 */
public record TextFile(FileInfo info, Codec codec, String encoding, boolean utf8Assumed)
    implements Serializable {

  private static final int MIN_SAMPLE = 64 << 10;
  private static final int MAX_SAMPLE = 4 << 20;
  private static final int SAMPLE_LINES = 30;

  /** The start of the text, up to a line's end. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Sample(byte[] text, boolean whole) {
    /** Opens the text behind its byte order mark. */
    public TextWindow open() {
      TextWindow window = TextWindow.of(text);
      Encodings.markOf(text)
          .filter(ByteOrderMark.UTF_8::equals)
          .ifPresent(mark -> window.advance(mark.length()));
      return window;
    }
  }

  public enum Codec {
    NONE,
    GZIP,
    ZSTD
  }

  /**
   * Finds the compression and encoding from the first bytes, since the name is often missing or
   * wrong.
   */
  public static TextFile inspect(Storage storage, FileInfo info, Optional<Charset> encoding) {
    byte[] magic = new TextFile(info, Codec.NONE, UTF_8.name(), false).head(storage);
    Codec codec =
        GzipCompressorInputStream.matches(magic, magic.length)
            ? Codec.GZIP
            : ZstdUtils.matches(magic, magic.length) ? Codec.ZSTD : Codec.NONE;
    TextFile file = new TextFile(info, codec, UTF_8.name(), false);
    byte[] head = codec == Codec.NONE ? magic : file.head(storage);
    String latin = new String(head, ISO_8859_1);
    file.refuseOtherFormats(latin);
    Optional<String> known = encoding.map(Charset::name).or(() -> Encodings.shownBy(head));
    if (known.isEmpty() && latin.indexOf(0) >= 0) {
      throw new InvalidInputException(
          "Cannot read "
              + info.location()
              + ": it has NUL bytes, so it is not a text file. If it is, name its encoding (encoding, --encoding).");
    }
    return new TextFile(info, codec, known.orElse(UTF_8.name()), known.isEmpty());
  }

  public Location location() {
    return info.location();
  }

  public long size() {
    return info.size();
  }

  /** Returns the first bytes after decompression. */
  private byte[] head(Storage storage) {
    try (InputStream in = decompressed(storage, 0)) {
      return in.readNBytes(64);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void refuseOtherFormats(String head) {
    Map.of(
            "PK\u0003\u0004",
                "a ZIP archive or an Excel workbook. Unpack it, or save the sheet as CSV",
            "\u00d0\u00cf\u0011\u00e0", "an Excel workbook. Save the sheet as CSV",
            "BZh91AY", "compressed with bzip2. Raylake reads gzip and zstd",
            "\u00fd7zXZ", "compressed with xz. Raylake reads gzip and zstd",
            "PAR1\u0015", "Parquet, not text",
            "ARROW1\0", "Arrow, not text",
            "%PDF-", "a PDF",
            "<?xml", "XML, not CSV or JSON",
            "<!DOCTYPE", "a web page, not CSV or JSON",
            "<html", "a web page, not CSV or JSON")
        .forEach(
            (magic, what) -> {
              if (head.startsWith(magic)) {
                throw new InvalidInputException(
                    "Cannot read " + location() + ": it is " + what + ".");
              }
            });
  }

  public TextFile asWindows1252() {
    return new TextFile(info, codec, Encodings.WINDOWS_1252, false);
  }

  /** Returns whether positions in the text are positions in the file. */
  public boolean isSeekable() {
    return codec == Codec.NONE && encoding.equals(UTF_8.name());
  }

  private int readSize(long wanted) {
    return (int)
        Math.min(location().isLocal() ? 1 << 19 : 8 << 20, Math.min(size(), wanted) + MIN_SAMPLE);
  }

  private InputStream decompressed(Storage storage, long position) throws IOException {
    InputFile file = storage.open(location());
    try {
      if (differs(storage, file.size())) {
        throw changed();
      }
      RangeStream raw = new RangeStream(file);
      raw.seek(position);
      return switch (codec) {
        case NONE -> raw;
        // The JDK's own stream may silently stop between the members of a file.
        case GZIP ->
            GzipCompressorInputStream.builder()
                .setInputStream(raw)
                .setDecompressConcatenated(true)
                .get();
        case ZSTD -> new ZstdInputStream(raw).setLongMax(30);
      };
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private boolean differs(Storage storage, long sizeNow) throws IOException {
    // A store's listing and its other answers may give times with different precision.
    return sizeNow != size()
        || (location().isLocal() && !storage.stat(location()).equals(Optional.of(info)));
  }

  /** Returns this file, or refuses it if it is no longer what was listed. */
  public TextFile requireUnchanged(Storage storage) {
    try {
      if (differs(storage, storage.stat(location()).map(FileInfo::size).orElse(-1L))) {
        throw changed();
      }
      return this;
    } catch (IOException e) {
      throw StorageErrors.cannot("read " + location(), e);
    }
  }

  public InvalidInputException changed() {
    return new InvalidInputException(
        location() + " has changed since the dataset was made. Read it again.");
  }

  private InputStream text(Storage storage, long position) throws IOException {
    InputStream bytes = decompressed(storage, position);
    return encoding.equals(UTF_8.name())
        ? bytes
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(bytes, Charset.forName(encoding).newDecoder()))
            .setCharset(UTF_8)
            .get();
  }

  /** Opens the text at a position, for about so many bytes. The caller closes the window. */
  public TextWindow open(Storage storage, long position, long wanted) throws IOException {
    InputStream in = text(storage, isSeekable() ? position : 0);
    try {
      IOUtils.skipFully(in, isSeekable() ? 0 : position);
      return new TextWindow(in, position, readSize(wanted));
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Reads enough to show the header, which is on {@code headerLine} or among the first lines. */
  public Sample sample(Storage storage, int headerLine) {
    try (InputStream in = text(storage, 0)) {
      ByteBuilder text = new ByteBuilder();
      long breaks = 0;
      while (text.size() < MAX_SAMPLE && breaks < 2L * headerLine + SAMPLE_LINES) {
        byte[] more = in.readNBytes(MIN_SAMPLE);
        text.put(more);
        if (more.length < MIN_SAMPLE) {
          return new Sample(text.toArray(), true);
        }
        breaks +=
            IntStream.range(0, more.length).filter(i -> more[i] == '\n' || more[i] == '\r').count();
      }
      int end = text.size();
      while (breaks > 1 && text.array()[end - 1] != '\n' && text.array()[end - 1] != '\r') {
        end--;
      }
      return new Sample(Arrays.copyOf(text.array(), end), false);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public RaylakeException failure(IOException e) {
    if (e instanceof CharacterCodingException) {
      return new InvalidInputException(
          "Cannot read "
              + location()
              + ": it is not valid "
              + encoding
              + ". Name its encoding (encoding, --encoding).",
          e);
    }
    return codec == Codec.NONE || StorageErrors.isOfStorage(e)
        ? StorageErrors.cannot("read " + location(), e)
        : new InvalidInputException(
            "Cannot read "
                + location()
                + ": its "
                + codec.name().toLowerCase(Locale.ROOT)
                + " data is cut short or damaged ("
                + Objects.toString(e.getMessage(), "it ends early")
                + ").",
            e);
  }
}
