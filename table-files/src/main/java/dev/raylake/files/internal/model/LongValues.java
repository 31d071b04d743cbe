package dev.raylake.files.internal.model;

import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Values that fit 64 bits: booleans, integers, times, unscaled decimals, and floats of either width
 * as the bits of a double. A null row holds 0.
 */
public final class LongValues extends Values {
  private final long[] longs;

  public LongValues(long[] longs, boolean @Nullable [] nulls) {
    super(longs.length, nulls);
    this.longs = longs;
  }

  public long[] longs() {
    return longs;
  }

  public long get(int row) {
    return longs[row];
  }

  public double getDouble(int row) {
    return Double.longBitsToDouble(longs[row]);
  }

  /** Changes each value that is not null. */
  public LongValues map(LongUnaryOperator change) {
    long[] changed = new long[longs.length];
    for (int row = 0; row < changed.length; row++) {
      changed[row] = isNull(row) ? 0 : change.applyAsLong(longs[row]);
    }
    return new LongValues(changed, nulls());
  }

  @Override
  public LongValues take(int[] rows) {
    boolean[] nulls = takeNulls(rows);
    long[] taken = new long[rows.length];
    if (nulls == null) {
      for (int i = 0; i < rows.length; i++) {
        taken[i] = longs[rows[i]];
      }
    } else {
      for (int i = 0; i < rows.length; i++) {
        taken[i] = nulls[i] ? 0 : longs[rows[i]];
      }
    }
    return new LongValues(taken, nulls);
  }

  @Override
  public long byteSize() {
    return 8L * longs.length;
  }

  @Override
  public LongValues compact() {
    return this;
  }

  @Override
  Values join(List<Values> parts, int total, boolean @Nullable [] joinedNulls) {
    long[] joined = new long[total];
    int at = 0;
    for (Values part : parts) {
      System.arraycopy(((LongValues) part).longs, 0, joined, at, part.size());
      at += part.size();
    }
    return new LongValues(joined, joinedNulls);
  }
}
