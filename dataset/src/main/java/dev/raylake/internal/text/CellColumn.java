package dev.raylake.internal.text;

import dev.raylake.files.internal.model.ByteBuilder;
import dev.raylake.files.internal.model.BytesValues;
import dev.raylake.files.internal.model.DataType;
import dev.raylake.files.internal.model.LongValues;
import dev.raylake.files.internal.model.Values;
import java.util.Arrays;

/** Collects one column of a batch from CSV cells. Setting a row again replaces it. */
final class CellColumn {
  private final DataType type;
  private final CellParser parser;
  private final boolean isBytes;
  private final boolean keepsText;
  private final boolean[] nulls;
  private final long[] longs;
  private final int[] offsets;
  private final ByteBuilder data = new ByteBuilder();
  private boolean anyNull;

  CellColumn(DataType type, CellParser parser, int capacity) {
    this.type = type;
    this.parser = parser;
    this.isBytes = type.isBytes();
    this.keepsText = parser.keepsText();
    this.nulls = new boolean[capacity];
    this.longs = new long[isBytes ? 0 : capacity];
    this.offsets = new int[isBytes ? capacity + 1 : 0];
  }

  void setNull(int row) {
    nulls[row] = true;
    anyNull = true;
    if (isBytes) {
      offsets[row + 1] = offsets[row];
    } else {
      longs[row] = 0;
    }
  }

  void set(int row, byte[] bytes, int start, int end, boolean padded) {
    nulls[row] = false;
    if (keepsText && !padded) {
      append(row, bytes, start, end);
      return;
    }
    int from = Spaces.skip(bytes, start, end);
    int to = Spaces.skipBack(bytes, from, end);
    if (from == to) {
      setNull(row);
    } else if (!isBytes) {
      longs[row] = parser.toLong(bytes, from, to);
    } else if (keepsText) {
      append(row, bytes, from, to);
    } else {
      byte[] value = parser.toBytes(bytes, from, to);
      append(row, value, 0, value.length);
    }
  }

  private void append(int row, byte[] bytes, int from, int to) {
    data.truncate(offsets[row]);
    data.write(bytes, from, to - from);
    offsets[row + 1] = data.size();
  }

  Values take(int rows) {
    boolean[] ownNulls = anyNull ? Arrays.copyOf(nulls, rows) : null;
    anyNull = false;
    if (type.kind().isNested()) {
      // A cell with anything in it has been refused.
      return Values.allNull(type, rows);
    }
    return isBytes
        ? new BytesValues(
            Arrays.copyOf(data.array(), offsets[rows]), Arrays.copyOf(offsets, rows + 1), ownNulls)
        : new LongValues(Arrays.copyOf(longs, rows), ownNulls);
  }
}
