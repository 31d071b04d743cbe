package dev.raylake.storage.internal;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;

/** An open file that is read by range. Not thread-safe. Whoever opened it closes it. */
public interface InputFile extends Closeable {
  /** Returns a file that has been read whole. It needs no closing. */
  static InputFile of(byte[] bytes) {
    return new InputFile() {
      @Override
      public long size() {
        return bytes.length;
      }

      @Override
      public void readFully(long position, byte[] into, int offset, int length) {
        System.arraycopy(bytes, Math.toIntExact(position), into, offset, length);
      }

      @Override
      public void close() {}
    };
  }

  long size() throws IOException;

  /** Fills the range of {@code into}, or throws {@link EOFException} if the file ends first. */
  void readFully(long position, byte[] into, int offset, int length) throws IOException;

  /**
   * Announces ranges that are about to be read, each from its start to its end, and perhaps side by
   * side. A file in an object store fetches them in the background, until it is told to {@link
   * #forget}.
   */
  default void expect(List<ByteRange> ranges) {}

  /**
   * Like {@link #expect}, but only if there is memory for all of them. Returns whether there is.
   */
  default boolean expectIfRoom(List<ByteRange> ranges) {
    return false;
  }

  /** Frees what was fetched for the announced ranges that lie within this one. */
  default void forget(ByteRange range) {}

  default byte[] read(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    readFully(position, bytes, 0, length);
    return bytes;
  }
}
