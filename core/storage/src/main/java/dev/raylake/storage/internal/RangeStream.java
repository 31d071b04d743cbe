package dev.raylake.storage.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A buffered, seekable stream over a file, which it closes. Not thread-safe. */
public final class RangeStream extends InputStream {
  private static final int BUFFER = 1 << 20;

  private final InputFile file;
  private byte[] buffer = new byte[0];
  private long bufferStart;
  private long position;

  public RangeStream(InputFile file) {
    this.file = file;
  }

  /**
   * Says that the whole file will be read, so that it is fetched in the background if there is
   * room.
   */
  public RangeStream expectingAll() throws IOException {
    file.expectIfRoom(List.of(new ByteRange(0, file.size())));
    return this;
  }

  public long position() {
    return position;
  }

  public void seek(long newPosition) {
    position = newPosition;
  }

  private boolean fill() throws IOException {
    if (position < bufferStart || position >= bufferStart + buffer.length) {
      long left = file.size() - position;
      if (left <= 0) {
        return false;
      }
      // The first read is small, since many callers want only the start of a file.
      buffer = file.read(position, (int) Math.min(buffer.length == 0 ? BUFFER / 16 : BUFFER, left));
      bufferStart = position;
    }
    return true;
  }

  @Override
  public int read() throws IOException {
    return fill() ? buffer[(int) (position++ - bufferStart)] & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    } else if (length >= BUFFER / 4
        && position >= bufferStart + buffer.length
        && position < file.size()) {
      int count = (int) Math.min(length, file.size() - position);
      file.readFully(position, into, offset, count);
      position += count;
      return count;
    } else if (!fill()) {
      return -1;
    }
    int at = (int) (position - bufferStart);
    int count = Math.min(length, buffer.length - at);
    System.arraycopy(buffer, at, into, offset, count);
    position += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
