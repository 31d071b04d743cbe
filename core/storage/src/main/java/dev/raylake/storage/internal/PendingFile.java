package dev.raylake.storage.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;

/**
 * A file that nobody sees until it is published, and then whole. Closing it unpublished discards
 * it. Not thread-safe.
 */
public abstract class PendingFile extends OutputStream {
  /**
   * Makes the file visible and durable.
   *
   * @throws FileAlreadyExistsException if it had to be new and is not; the other file is untouched
   * @throws IOException otherwise; the file may or may not have been published
   */
  public abstract void publish() throws IOException;

  /** Like {@link #publish()}, for one of many files. It is durable once the folders are synced. */
  public void publish(UnsyncedFolders folders) throws IOException {
    publish();
  }

  @Override
  public abstract void write(byte[] bytes, int offset, int length) throws IOException;

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public abstract void close() throws IOException;
}
