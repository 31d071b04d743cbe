package dev.raylake.delta.internal;

import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.RangeStream;
import dev.raylake.storage.internal.Storage;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives Kernel a table's log through {@link Storage}. It only reads.
 *
 * <p>Kernel sees every table at one made-up root, because it escapes and unescapes paths unevenly.
 *
 * @param commits what fetches the commits of a snapshot that is being built, if anything does
 */
record KernelFiles(Storage storage, Location root, @Nullable NewestCommits commits)
    implements FileIO {
  static final String ROOT = "raylake://delta/table";

  KernelFiles(Storage storage, Location root) {
    this(storage, root, null);
  }

  Location locate(String path) {
    return path.startsWith(ROOT)
        ? root.resolve(path.substring(Math.min(path.length(), ROOT.length() + 1)))
        : Location.parseVerbatim(path);
  }

  FileStatus status(FileInfo file) {
    return FileStatus.of(
        ROOT + "/" + root.relativize(file.location()), file.size(), file.modifiedMillis());
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    Location first = locate(path);
    List<FileInfo> listed = storage.listFrom(first.parent(), first.name());
    if (commits != null) {
      commits.note(listed);
    }
    return Utils.toCloseableIterator(listed.stream().map(this::status).iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    return status(
        storage
            .stat(locate(path))
            .orElseThrow(() -> new FileNotFoundException(locate(path).toString())));
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public boolean mkdirs(String path) {
    return true;
  }

  @Override
  public boolean delete(String path) {
    throw readOnly();
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw readOnly();
  }

  @Override
  public InputFile newInputFile(String path, long knownSize) {
    return new InputFile() {
      @Override
      public long length() throws IOException {
        return knownSize > 0 ? knownSize : getFileStatus(path).getSize();
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws IOException {
        try {
          return seekable(
              commits == null ? storage.stream(locate(path)) : commits.open(locate(path)));
        } catch (NoSuchFileException e) {
          throw new FileNotFoundException(locate(path).toString());
        } catch (IOException e) {
          // This file is only a hint, and Kernel would repeat all of our attempts at it three
          // times.
          throw path.endsWith("/_last_checkpoint") && !(e instanceof InterruptedIOException)
              ? new FileNotFoundException(e.getMessage())
              : e;
        }
      }
    };
  }

  private static SeekableInputStream seekable(RangeStream in) {
    return new SeekableInputStream() {
      @Override
      public long getPos() {
        return in.position();
      }

      @Override
      public void seek(long position) {
        in.seek(position);
      }

      @Override
      public int read() throws IOException {
        return in.read();
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        return in.read(into, offset, length);
      }

      @Override
      public void readFully(byte[] into, int offset, int length) throws IOException {
        if (in.readNBytes(into, offset, length) < length) {
          throw new EOFException();
        }
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw readOnly();
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("Raylake writes the log without Kernel.");
  }
}
