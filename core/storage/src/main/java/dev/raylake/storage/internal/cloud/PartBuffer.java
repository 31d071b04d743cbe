package dev.raylake.storage.internal.cloud;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The bytes of one request of an upload. A store takes no small parts, so a writer with many open
 * files cannot free memory by sending early: what the budget has no room for goes to a temporary
 * file.
 */
final class PartBuffer implements Closeable {
  private static final int BLOCK = 64 << 10;

  private final TransferMemory.Account memory;
  private final List<byte[]> blocks = new ArrayList<>();
  private @Nullable FileChannel overflow;
  private int inBlocks;
  private int length;

  PartBuffer(TransferMemory.Account memory) {
    this.memory = memory;
  }

  int length() {
    return length;
  }

  /** Appends what the budget has room for, and returns how much that is. */
  int writeToMemory(byte[] bytes, int offset, int count) {
    int done = 0;
    while (done < count && overflow == null && (inBlocks % BLOCK > 0 || addBlock())) {
      int step = Math.min(count - done, BLOCK - inBlocks % BLOCK);
      System.arraycopy(bytes, offset + done, blocks.get(inBlocks / BLOCK), inBlocks % BLOCK, step);
      inBlocks += step;
      done += step;
    }
    length += done;
    return done;
  }

  /** The first block is always granted, so that a small file such as a commit needs no disk. */
  private boolean addBlock() {
    if (blocks.isEmpty()) {
      memory.take(BLOCK);
    } else if (!memory.tryTake(BLOCK)) {
      return false;
    }
    return blocks.add(new byte[BLOCK]);
  }

  /** Appends to the temporary file, where all later bytes go too. */
  void writeToDisk(byte[] bytes, int offset, int count) throws IOException {
    if (overflow == null) {
      overflow =
          FileChannel.open(Files.createTempFile("raylake-", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
    }
    // The JDK copies each write through a native buffer of its size, and keeps that.
    for (int done = 0; done < count; ) {
      done += overflow.write(ByteBuffer.wrap(bytes, offset + done, Math.min(BLOCK, count - done)));
    }
    length += count;
  }

  /** Returns a new stream of all bytes, which needs no closing. */
  InputStream stream() {
    return new InputStream() {
      private int position;
      private int mark;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] into, int offset, int count) throws IOException {
        if (position == length) {
          return count == 0 ? 0 : -1;
        }
        int step = Math.min(count, Math.min(length - position, BLOCK - position % BLOCK));
        if (position < inBlocks) {
          System.arraycopy(blocks.get(position / BLOCK), position % BLOCK, into, offset, step);
        } else {
          step =
              requireNonNull(overflow)
                  .read(ByteBuffer.wrap(into, offset, step), position - inBlocks);
        }
        position += Math.max(0, step);
        return step;
      }

      @Override
      public int available() {
        return length - position;
      }

      // An SDK copies a stream that it cannot rewind.
      @Override
      public boolean markSupported() {
        return true;
      }

      @Override
      public synchronized void mark(int limit) {
        mark = position;
      }

      @Override
      public synchronized void reset() {
        position = mark;
      }
    };
  }

  @Override
  public void close() {
    memory.giveBack((long) BLOCK * blocks.size());
    blocks.clear();
    try {
      if (overflow != null) {
        overflow.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(PartBuffer.class).debug("Cannot close a temporary file", e);
    }
  }
}
