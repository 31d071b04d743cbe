package dev.raylake.api.internal;

import dev.raylake.api.ReadTask;
import java.util.List;
import java.util.function.ToLongFunction;

/** A read of one of Raylake's own sources, which knows about how much work it is. */
public interface SizedRead extends ReadTask {
  /** What opening a file or a row group costs, as so many bytes. */
  long PIECE_BYTES = 64 << 10;

  /** Returns about how large its rows are as Parquet. */
  long bytes();

  static <T> long bytesOf(List<T> pieces, ToLongFunction<T> bytes) {
    return pieces.stream().mapToLong(bytes).sum() + PIECE_BYTES * pieces.size();
  }
}
