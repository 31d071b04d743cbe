package dev.raylake.tables.internal.match;

import dev.raylake.api.Cursor;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.spill.BatchCodec;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.LittleEndian;
import dev.raylake.storage.internal.ByteRange;
import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Some rows of one bucket: compressed batches side by side in a temporary file, so that one request
 * reads them.
 */
public record Segment(int bucket, Location file, long offset, int length, int checksum)
    implements Serializable {
  /** Opens the segments' rows. */
  public static Cursor<Batch> read(List<Segment> segments, Storage storage) {
    return Cursors.flatMap(Cursor.of(segments), (Segment segment) -> segment.read(storage));
  }

  static int checksumOf(byte[] bytes, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }

  private Cursor<Batch> read(Storage storage) {
    try (InputFile input =
        storage.open(file, new ByteRange(offset, offset + Math.max(1L, length)))) {
      byte[] bytes = input.read(offset, length);
      if (checksumOf(bytes, length) != checksum) {
        throw new IOException("it has changed since it was written");
      }
      int[] next = {0};
      return () -> {
        if (next[0] == length) {
          return null;
        }
        int start = next[0] + Integer.BYTES;
        next[0] = start + LittleEndian.getInt(bytes, next[0]);
        return BatchCodec.readCompressed(bytes, start, next[0] - start);
      };
    } catch (IOException e) {
      throw StorageErrors.cannot("read the temporary file " + file, e);
    }
  }
}
