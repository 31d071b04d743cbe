package dev.raylake.iceberg.internal;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RaylakeException;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** One {@code metadata.json} of a table, plain or gzipped. */
record MetadataFile(Storage storage, Location location) {
  private static final Pattern NAME =
      Pattern.compile("([^.].*?)(\\.gz)?\\.metadata\\.json(\\.gz)?");
  private static final Pattern BARE_UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern NUMBERED = Pattern.compile("v(\\d{1,18})|(\\d{1,18})-.*");
  private static final long NO_VERSION = -1;

  /**
   * Which table a file is of, and when it was made. Tables of format version 1 may have no UUID.
   */
  record Header(@Nullable String tableUuid, long updatedMillis) {}

  static boolean hasNameOfOne(Location file) {
    return NAME.matcher(file.name()).matches();
  }

  String name() {
    return location.name();
  }

  /** Returns the name without its endings, such as {@code v3}. */
  String stem() {
    return NAME.matcher(name()).replaceFirst("$1");
  }

  /** Returns the number in a name such as {@code v3} or {@code 00003-UUID}, or else -1. */
  long version() {
    Matcher number = NUMBERED.matcher(stem());
    return isHadoopDraft() || !number.matches()
        ? NO_VERSION
        : Long.parseLong(Objects.requireNonNullElse(number.group(1), number.group(2)));
  }

  /**
   * Hadoop's catalog commits by renaming a draft to such a name. So this file is certainly
   * committed.
   */
  boolean isHadoopCommit() {
    return stem().equals("v" + version());
  }

  boolean isHadoopDraft() {
    return BARE_UUID.matcher(stem()).matches();
  }

  TableMetadata read() throws IOException {
    try (InputStream in = open()) {
      return TableMetadataParser.fromJson(location.toString(), JsonUtil.mapper().readTree(in));
    } catch (RaylakeException e) {
      throw e;
    } catch (JacksonException | ZipException | EOFException | RuntimeException e) {
      // The parsers' messages quote the file, whose properties may hold secrets.
      String reason =
          e instanceof RuntimeException
              ? String.valueOf(e.getMessage()).replaceFirst("(?s):? *[{\\[\\n].*", "")
              : "it is cut short, or is not JSON";
      throw new InvalidInputException(
          "Cannot read " + location + " as an Iceberg table's metadata: " + reason + ".");
    }
  }

  /**
   * Reads no more of the file than it must. Returns empty if it is gone or broken, and so is no
   * table's state.
   */
  Optional<Header> header() throws IOException {
    String uuid = null;
    long updated = -1;
    try (InputStream in = open();
        JsonParser json = JsonUtil.factory().createParser(in)) {
      json.nextToken();
      while ((uuid == null || updated < 0) && json.nextToken() == JsonToken.FIELD_NAME) {
        String field = json.currentName();
        json.nextToken();
        switch (field) {
          case "table-uuid" -> uuid = json.getValueAsString();
          case "last-updated-ms" -> updated = json.getValueAsLong();
          default -> json.skipChildren();
        }
      }
    } catch (JacksonException | ZipException | EOFException | NoSuchFileException e) {
      return Optional.empty();
    }
    return updated < 0 ? Optional.empty() : Optional.of(new Header(uuid, updated));
  }

  /** The first byte decides, since a store may have unpacked a file whose name says gzip. */
  private InputStream open() throws IOException {
    PushbackInputStream in = new PushbackInputStream(storage.stream(location));
    try {
      int first = in.read();
      if (first >= 0) {
        in.unread(first);
      }
      return first == (GZIPInputStream.GZIP_MAGIC & 0xff) ? new GZIPInputStream(in, 1 << 16) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }
}
