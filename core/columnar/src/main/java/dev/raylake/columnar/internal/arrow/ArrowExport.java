package dev.raylake.columnar.internal.arrow;

import dev.raylake.api.Cursor;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.BytesValues;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.columnar.internal.values.NestedValues;
import dev.raylake.columnar.internal.values.Values;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.Schema;

/** Copies batches from the heap to Arrow. */
public final class ArrowExport {
  private ArrowExport() {}

  /** Returns a new root, which the caller closes. {@code schema} is from {@link ArrowTypes}. */
  public static VectorSchemaRoot toRoot(Batch batch, Schema schema, BufferAllocator allocator) {
    return toRoot(batch, schema, allocator, new ArrowImage());
  }

  private static VectorSchemaRoot toRoot(
      Batch batch, Schema schema, BufferAllocator allocator, ArrowImage image) {
    image.clear();
    VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator);
    try {
      for (int i = 0; i < batch.columns().size(); i++) {
        fill(root.getVector(i), batch.column(i), image);
      }
      root.setRowCount(batch.size());
      return root;
    } catch (RuntimeException | Error e) {
      root.close();
      throw e;
    }
  }

  /** Converts each batch in turn. The cursor owns the roots. */
  public static Cursor<VectorSchemaRoot> toRoots(
      Cursor<Batch> batches, Schema schema, BufferAllocator allocator) {
    return toRoots(batches, schema, allocator, new ArrowImage());
  }

  /** Also keeps the bytes of the present root in {@code image}. */
  public static Cursor<VectorSchemaRoot> toRoots(
      Cursor<Batch> batches, Schema schema, BufferAllocator allocator, ArrowImage image) {
    return Cursors.flatMap(
        batches,
        batch -> {
          VectorSchemaRoot root = toRoot(batch, schema, allocator, image);
          return Cursors.onClose(Cursor.of(List.of(root)), root::close);
        });
  }

  private static void fill(FieldVector vector, Values values, ArrowImage image) {
    if (image.load(vector, values)) {
      return;
    } else if (vector instanceof BaseFixedWidthVector fixed) {
      fixed.allocateNew(values.size());
      if (values instanceof LongValues longs) {
        fillNarrow(fixed, longs.longs());
      } else {
        fillFixedBytes(fixed, (BytesValues) values);
      }
      fillValidity(fixed.getValidityBuffer(), values);
    } else if (vector instanceof StructVector struct) {
      fillStruct(struct, (NestedValues) values, image);
    } else if (vector instanceof ListVector list) {
      fillList(list, (NestedValues) values, image);
    }
    vector.setValueCount(values.size());
  }

  private static void fillValidity(ArrowBuf validity, Values values) {
    validity.setOne(0L, (values.size() + 7L) / 8);
    boolean[] nulls = values.nulls();
    for (int row = 0; nulls != null && row < nulls.length; row++) {
      if (nulls[row]) {
        BitVectorHelper.unsetBit(validity, row);
      }
    }
  }

  private static void fillNarrow(BaseFixedWidthVector vector, long[] longs) {
    ArrowBuf data = vector.getDataBuffer();
    for (int row = 0; row < longs.length; row++) {
      int value = (int) longs[row];
      switch (vector.getTypeWidth()) {
        case 0 -> BitVectorHelper.setValidityBit(data, row, value);
        case 1 -> data.setByte(row, value);
        default -> data.setShort(2L * row, value);
      }
    }
  }

  private static void fillFixedBytes(BaseFixedWidthVector vector, BytesValues values) {
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        continue;
      }
      if (vector instanceof DecimalVector decimals) {
        decimals.setBigEndian(row, values.get(row));
      } else if (vector instanceof Decimal256Vector decimals) {
        decimals.setBigEndian(row, values.get(row));
      } else {
        ((FixedSizeBinaryVector) vector).set(row, values.get(row));
      }
    }
  }

  private static void fillStruct(StructVector vector, NestedValues values, ArrowImage image) {
    for (int i = 0; i < values.children().size(); i++) {
      fill(vector.getChildrenFromFields().get(i), values.children().get(i), image);
    }
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        vector.setNull(row);
      } else {
        vector.setIndexDefined(row);
      }
    }
  }

  private static void fillList(ListVector vector, NestedValues values, ArrowImage image) {
    int[] offsets = values.offsets();
    vector.setInitialCapacity(values.size(), 0);
    vector.allocateNew();
    for (int row = 0; row < values.size(); row++) {
      if (!values.isNull(row)) {
        vector.startNewValue(row);
        vector.endValue(row, offsets[row + 1] - offsets[row]);
      }
    }
    fill(
        vector.getDataVector(),
        vector instanceof MapVector
            ? new NestedValues(offsets[values.size()], null, null, values.children())
            : values.children().get(0),
        image);
  }
}
