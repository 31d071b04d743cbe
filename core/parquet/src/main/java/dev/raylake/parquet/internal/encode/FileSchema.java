package dev.raylake.parquet.internal.encode;

import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.parquet.internal.decode.StoredChunk;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.format.VariantType;

/**
 * Lays columns out as a Parquet schema. Where Parquet allows several physical types, it takes the
 * one that Iceberg's specification prescribes, which every reader accepts.
 */
public final class FileSchema {
  private final List<Column> columns;
  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<Leaf> leaves = new ArrayList<>();

  /** Takes, by position, the columns that will be copied and so keep their physical type. */
  public FileSchema(List<Column> columns, Map<Integer, StoredChunk> copied) {
    this.columns = columns;
    elements.add(new SchemaElement("schema").setNum_children(columns.size()));
    for (int i = 0; i < columns.size(); i++) {
      add(columns.get(i), List.of(), 0, 0);
      StoredChunk chunk = copied.get(i);
      if (chunk != null && !hasOwnPhysicalType(chunk)) {
        SchemaElement element = elements.get(elements.size() - 1).setType(chunk.element().type);
        element.unsetType_length();
        if (element.type == Type.FIXED_LEN_BYTE_ARRAY) {
          element.setType_length(chunk.element().type_length);
        }
      }
    }
  }

  /** Returns whether a chunk is stored as this class would store its type. */
  public static boolean hasOwnPhysicalType(StoredChunk chunk) {
    SchemaElement own = new SchemaElement();
    describe(chunk.type(), own);
    return own.type == chunk.element().type
        && (own.type != Type.FIXED_LEN_BYTE_ARRAY
            || own.type_length == chunk.element().type_length);
  }

  public List<Column> columns() {
    return columns;
  }

  public boolean sameLayout(FileSchema other) {
    return elements.equals(other.elements);
  }

  List<SchemaElement> elements() {
    return elements;
  }

  List<Leaf> leaves() {
    return leaves;
  }

  public int leafCount() {
    return leaves.size();
  }

  /** Returns the number of primitive fields in a column. */
  public static int leafCount(Column column) {
    return column.kind().isNested()
        ? column.type().children().stream().mapToInt(FileSchema::leafCount).sum()
        : 1;
  }

  private void add(Column column, List<String> parent, int parentDefinition, int repetition) {
    List<String> path = append(parent, column.physicalName());
    int definition = parentDefinition + (column.nullable() ? 1 : 0);
    SchemaElement element =
        new SchemaElement(column.physicalName())
            .setRepetition_type(
                column.nullable() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
    if (column.id() != Column.NO_ID) {
      element.setField_id(column.id());
    }
    elements.add(element);
    describe(column.type(), element);
    List<Column> children = column.type().children();
    if (column.kind().hasFields()) {
      children.forEach(child -> add(child, path, definition, repetition));
    } else if (column.kind().isNested()) {
      String entries = column.kind() == Kind.LIST ? "list" : "key_value";
      elements.add(
          new SchemaElement(entries)
              .setRepetition_type(FieldRepetitionType.REPEATED)
              .setNum_children(children.size()));
      children.forEach(child -> add(child, append(path, entries), definition + 1, repetition + 1));
    } else {
      leaves.add(new Leaf(path, column.type(), element, definition, repetition));
    }
  }

  private static List<String> append(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }

  private static void describe(DataType type, SchemaElement element) {
    boolean micros = type.precision() == DataType.MICROS;
    TimeUnit unit =
        micros ? TimeUnit.MICROS(new MicroSeconds()) : TimeUnit.NANOS(new NanoSeconds());
    switch (type.kind()) {
      case NULL, OPAQUE ->
          element.setType(Type.INT32).setLogicalType(LogicalType.UNKNOWN(new NullType()));
      case BOOLEAN -> element.setType(Type.BOOLEAN);
      case INT8, INT16 ->
          element
              .setType(Type.INT32)
              .setLogicalType(LogicalType.INTEGER(new IntType((byte) type.kind().bits(), true)))
              .setConverted_type(
                  type.kind() == Kind.INT8 ? ConvertedType.INT_8 : ConvertedType.INT_16);
      case INT32 -> element.setType(Type.INT32);
      case INT64 -> element.setType(Type.INT64);
      case FLOAT -> element.setType(Type.FLOAT);
      case DOUBLE -> element.setType(Type.DOUBLE);
      case DECIMAL -> {
        element
            .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())))
            .setConverted_type(ConvertedType.DECIMAL)
            .setPrecision(type.precision())
            .setScale(type.scale());
        if (type.isWideDecimal()) {
          element
              .setType(Type.FIXED_LEN_BYTE_ARRAY)
              .setType_length(BigInteger.TEN.pow(type.precision()).bitLength() / 8 + 1);
        } else {
          element.setType(type.precision() <= 9 ? Type.INT32 : Type.INT64);
        }
      }
      case DATE ->
          element
              .setType(Type.INT32)
              .setLogicalType(LogicalType.DATE(new DateType()))
              .setConverted_type(ConvertedType.DATE);
      case TIME ->
          element
              .setType(Type.INT64)
              .setLogicalType(LogicalType.TIME(new TimeType(false, unit)))
              .setConverted_type(micros ? ConvertedType.TIME_MICROS : null);
      case TIMESTAMP, TIMESTAMP_NTZ ->
          element
              .setType(Type.INT64)
              .setLogicalType(
                  LogicalType.TIMESTAMP(new TimestampType(type.kind() == Kind.TIMESTAMP, unit)))
              .setConverted_type(micros ? ConvertedType.TIMESTAMP_MICROS : null);
      case STRING ->
          element
              .setType(Type.BYTE_ARRAY)
              .setLogicalType(LogicalType.STRING(new StringType()))
              .setConverted_type(ConvertedType.UTF8);
      case BINARY -> element.setType(Type.BYTE_ARRAY);
      case FIXED -> element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(type.precision());
      case UUID ->
          element
              .setType(Type.FIXED_LEN_BYTE_ARRAY)
              .setType_length(16)
              .setLogicalType(LogicalType.UUID(new UUIDType()));
      case STRUCT -> element.setNum_children(type.children().size());
      case VARIANT ->
          element
              .setNum_children(type.children().size())
              .setLogicalType(
                  LogicalType.VARIANT(new VariantType().setSpecification_version((byte) 1)));
      case LIST ->
          element
              .setNum_children(1)
              .setLogicalType(LogicalType.LIST(new ListType()))
              .setConverted_type(ConvertedType.LIST);
      case MAP ->
          element
              .setNum_children(1)
              .setLogicalType(LogicalType.MAP(new MapType()))
              .setConverted_type(ConvertedType.MAP);
    }
  }
}
