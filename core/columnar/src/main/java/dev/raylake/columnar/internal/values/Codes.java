package dev.raylake.columnar.internal.values;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works on the codes by which rows refer to the entries of a dictionary. */
final class Codes {
  private Codes() {}

  /**
   * Returns the codes of the rows at these positions. A position of -1 gives the code -1, which
   * means null.
   */
  static int[] take(int[] codes, int[] rows) {
    int[] taken = new int[rows.length];
    int[] from = codes.length == 0 ? new int[1] : codes;
    for (int i = 0; i < rows.length; i++) {
      int absent = rows[i] >> 31;
      taken[i] = from[rows[i] & ~absent] | absent;
    }
    return taken;
  }

  /** Returns the codes of all parts, or null if one has none. */
  static int @Nullable [] join(
      List<Values> parts, int total, Function<Values, int @Nullable []> codesOf) {
    if (codesOf.apply(parts.get(0)) == null) {
      return null;
    }
    int[] joined = new int[total];
    int at = 0;
    for (Values part : parts) {
      int[] codes = codesOf.apply(part);
      if (codes == null) {
        return null;
      }
      System.arraycopy(codes, 0, joined, at, codes.length);
      at += codes.length;
    }
    return joined;
  }

  /** Returns which entries the codes refer to. No code may be -1. */
  static boolean[] used(int[] codes, int entryCount) {
    boolean[] used = new boolean[entryCount];
    // The first rows usually name every entry of a small dictionary.
    int sample = (int) Math.min(codes.length, 16L * entryCount);
    mark(codes, 0, sample, used);
    for (boolean seen : used) {
      if (!seen) {
        mark(codes, sample, codes.length, used);
        break;
      }
    }
    return used;
  }

  private static void mark(int[] codes, int from, int to, boolean[] used) {
    for (int row = from; row < to; row++) {
      used[codes[row]] = true;
    }
  }
}
