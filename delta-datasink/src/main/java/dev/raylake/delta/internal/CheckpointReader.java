package dev.raylake.delta.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.raylake.api.Cursor;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.rows.ValueJson;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.BytesValues;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.columnar.internal.values.NestedValues;
import dev.raylake.columnar.internal.values.Values;
import dev.raylake.parquet.internal.decode.ParquetFile;
import dev.raylake.parquet.internal.decode.TimeRules;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the actions of a checkpoint's Parquet files. Statistics that are only there as a struct
 * become JSON.
 */
final class CheckpointReader {
  private CheckpointReader() {}

  /**
   * Opens the actions that have a column in {@code wanted}, with those fields. The caller closes
   * the cursor.
   */
  static Cursor<Action> read(Storage storage, Location location, long size, List<Column> wanted) {
    ParquetFile file =
        ParquetFile.openForRows(storage, location, size, TimeRules.int96AsInstants(true));
    List<Column> asked =
        wanted.stream().map(kind -> withParsedStats(kind, file.columns())).toList();
    List<Column> stored = file.columnsLike(asked);
    Cursor<Batch> batches =
        Cursors.flatMap(
            Cursor.of(
                IntStream.range(0, stored.isEmpty() ? 0 : file.rowGroupCount()).boxed().toList()),
            rowGroup -> file.readLike(rowGroup, asked));
    return Cursors.flatMap(
        Cursors.onClose(batches, file::close),
        batch -> {
          IntFunction<JsonNode> rows =
              converter(
                  DataType.struct(asked),
                  Column.of("", DataType.struct(stored)),
                  new NestedValues(batch.size(), null, null, batch.columns()),
                  location);
          return Cursors.map(
              Cursor.of(IntStream.range(0, batch.size()).boxed().toList()),
              row -> withJsonStats(Action.of(rows.apply(row))));
        });
  }

  private static Column withParsedStats(Column kind, List<Column> inFile) {
    int index = Column.indexOf(inFile, kind.name());
    List<Column> fields = index < 0 ? List.of() : inFile.get(index).type().children();
    int parsed = Column.indexOf(fields, CheckpointSchema.PARSED_STATS);
    return parsed < 0 || Column.indexOf(kind.type().children(), CheckpointSchema.STATS) < 0
        ? kind
        : kind.withType(
            DataType.struct(
                Stream.concat(kind.type().children().stream(), Stream.of(fields.get(parsed)))
                    .toList()));
  }

  private static @Nullable Action withJsonStats(@Nullable Action action) {
    if (action != null
        && action.fields() instanceof ObjectNode fields
        && fields.has(CheckpointSchema.PARSED_STATS)) {
      fields.put(
          CheckpointSchema.STATS, ValueJson.write(fields.remove(CheckpointSchema.PARSED_STATS)));
    }
    return action;
  }

  /** Returns each row of a stored field as the JSON of the wanted type. */
  private static IntFunction<JsonNode> converter(
      DataType wanted, Column stored, Values values, Location file) {
    IntFunction<JsonNode> present =
        stored.kind() == Kind.NULL
            ? row -> NullNode.getInstance()
            : values instanceof NestedValues nested && stored.kind() == wanted.kind()
                ? nested(wanted, stored.type(), nested, file)
                : primitive(wanted, stored, values, file);
    return row -> values.isNull(row) ? NullNode.getInstance() : present.apply(row);
  }

  private static IntFunction<JsonNode> primitive(
      DataType wanted, Column stored, Values values, Location file) {
    Kind kind = stored.kind();
    if (wanted.kind() == Kind.STRING && (kind == Kind.STRING || kind == Kind.BINARY)) {
      return row -> TextNode.valueOf(new String(((BytesValues) values).get(row), UTF_8));
    } else if (wanted.kind().isInteger() && (kind.isInteger() || kind.isTimestamp())) {
      // The log's times are milliseconds, also where a writer marked them as timestamps.
      long unit = kind.isTimestamp() ? stored.type().unitsPerSecond() / 1000 : 1;
      return row -> LongNode.valueOf(((LongValues) values).get(row) / unit);
    } else if (wanted.kind() != kind) {
      throw new InvalidInputException(
          "The checkpoint "
              + file
              + " stores '"
              + stored.name()
              + "' as "
              + stored.type()
              + ", not as "
              + wanted
              + ".");
    }
    return kind == Kind.BOOLEAN
        ? row -> BooleanNode.valueOf(((LongValues) values).get(row) != 0)
        : kind.isBinary()
            ? row -> NullNode.getInstance()
            : row -> ValueJson.of(values, stored.type(), row);
  }

  private static IntFunction<JsonNode> nested(
      DataType wanted, DataType stored, NestedValues values, Location file) {
    if (wanted.kind() == Kind.STRUCT) {
      return struct(wanted, stored, values, file);
    }
    List<IntFunction<JsonNode>> sides =
        IntStream.range(0, wanted.children().size())
            .mapToObj(
                i ->
                    converter(
                        wanted.child(i).type(), stored.child(i), values.children().get(i), file))
            .toList();
    return row -> {
      IntStream entries = IntStream.range(values.offsets()[row], values.offsets()[row + 1]);
      if (wanted.kind() == Kind.LIST) {
        return DeltaLog.JSON.createArrayNode().addAll(entries.mapToObj(sides.get(0)).toList());
      }
      ObjectNode map = DeltaLog.JSON.createObjectNode();
      entries.forEach(
          entry -> map.set(sides.get(0).apply(entry).asText(), sides.get(1).apply(entry)));
      return map;
    };
  }

  private static IntFunction<JsonNode> struct(
      DataType wanted, DataType stored, NestedValues values, Location file) {
    Map<String, IntFunction<JsonNode>> fields = new LinkedHashMap<>();
    var inStored = Column.finder(stored.children());
    for (Column field : wanted.children()) {
      int index = inStored.applyAsInt(field.name());
      if (index >= 0) {
        fields.put(
            field.name(),
            converter(field.type(), stored.child(index), values.children().get(index), file));
      }
    }
    return row -> {
      ObjectNode object = DeltaLog.JSON.createObjectNode();
      fields.forEach(
          (name, field) -> {
            JsonNode value =
                name.equals(CheckpointSchema.PARSED_STATS) && object.has(CheckpointSchema.STATS)
                    ? NullNode.getInstance()
                    : field.apply(row);
            if (!value.isNull() && !isEmptyStruct(value, wanted, name)) {
              object.set(name, value);
            }
          });
      return object;
    };
  }

  /** Some writers give each row a struct of nulls for the actions that it does not have. */
  private static boolean isEmptyStruct(JsonNode value, DataType parent, String name) {
    return value.isObject()
        && value.isEmpty()
        && parent.child(Column.indexOf(parent.children(), name)).kind() == Kind.STRUCT;
  }
}
