package dev.raylake.cli.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.raylake.files.internal.model.Batch;
import dev.raylake.files.internal.model.Column;
import dev.raylake.files.internal.model.DataType;
import dev.raylake.files.internal.model.JavaValues;
import dev.raylake.files.internal.model.Kind;
import dev.raylake.files.internal.model.NestedValues;
import dev.raylake.files.internal.model.ScalarText;
import dev.raylake.files.internal.model.Scalars;
import dev.raylake.files.internal.model.Values;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Prints rows in one of the formats of {@code read}. */
final class RowPrinter {
  enum Format {
    TABLE,
    CSV,
    JSONL,
    JSON
  }

  private final Format format;
  private final List<Column> columns;
  private final PrintWriter out;
  private final boolean defuseFormulas;
  private final List<List<String>> table = new ArrayList<>();
  private boolean first = true;

  RowPrinter(Format format, List<Column> columns, PrintWriter out, boolean defuseFormulas) {
    this.format = format;
    this.columns = columns;
    this.out = out;
    this.defuseFormulas = defuseFormulas;
    if (format == Format.CSV) {
      out.print(
          columns.stream().map(column -> csv(column.name(), true)).collect(joining(",", "", "\n")));
    } else if (format == Format.JSON) {
      out.print("{\"rows\":[");
    }
  }

  void print(Batch batch, int row) {
    List<JsonNode> values =
        IntStream.range(0, columns.size())
            .mapToObj(i -> json(batch.column(i), columns.get(i).type(), row))
            .toList();
    switch (format) {
      case TABLE -> table.add(values.stream().map(RowPrinter::text).toList());
      case CSV ->
          out.print(
              IntStream.range(0, values.size())
                  .mapToObj(
                      i ->
                          values.get(i).isNull()
                              ? ""
                              : csv(text(values.get(i)), columns.get(i).kind() == Kind.STRING))
                  .collect(joining(",", "", "\n")));
      case JSONL, JSON -> {
        ObjectNode object = Output.object();
        IntStream.range(0, values.size())
            .forEach(i -> object.set(columns.get(i).name(), values.get(i)));
        out.print(
            format == Format.JSONL
                ? Output.write(object) + "\n"
                : (first ? "" : ",") + Output.write(object));
      }
    }
    first = false;
  }

  void finish() {
    if (format == Format.TABLE) {
      out.println(TextTable.of(Column.names(columns), table));
    } else if (format == Format.JSON) {
      out.println("]}");
    }
  }

  private static String text(JsonNode value) {
    return value.isTextual() ? value.textValue() : Output.write(value);
  }

  /** An empty string is quoted, which tells it from null. */
  private String csv(String value, boolean isText) {
    String text =
        defuseFormulas && isText && value.matches("(?s)[=+\\-@\\t\\r].*") ? "'" + value : value;
    text = Output.isTerminal() ? text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "\uFFFD") : text;
    return text.isEmpty()
            || text.chars().anyMatch(c -> c == ',' || c == '"' || c == '\n' || c == '\r')
        ? '"' + text.replace("\"", "\"\"") + '"'
        : text;
  }

  private static JsonNode json(Values values, DataType type, int row) {
    if (values.isNull(row)) {
      return NullNode.getInstance();
    } else if (values instanceof NestedValues nested) {
      return nested(nested, type, row);
    }
    Object scalar = Scalars.get(values, type, row);
    Object value = JavaValues.of(type, scalar);
    if (value instanceof BigDecimal decimal) {
      return DecimalNode.valueOf(decimal);
    }
    return value instanceof Boolean
            || (value instanceof Number number && Double.isFinite(number.doubleValue()))
        ? Output.JSON.valueToTree(value)
        : TextNode.valueOf(ScalarText.format(type, scalar));
  }

  private static JsonNode nested(NestedValues values, DataType type, int row) {
    BiFunction<Integer, Integer, JsonNode> child =
        (index, at) -> json(values.children().get(index), type.child(index).type(), at);
    ObjectNode object = Output.object();
    if (type.kind() == Kind.STRUCT) {
      IntStream.range(0, type.children().size())
          .forEach(i -> object.set(type.child(i).name(), child.apply(i, row)));
      return object;
    }
    IntStream entries = IntStream.range(values.offsets()[row], values.offsets()[row + 1]);
    if (type.kind() == Kind.LIST) {
      return object.arrayNode().addAll(entries.mapToObj(entry -> child.apply(0, entry)).toList());
    }
    entries.forEach(entry -> object.set(text(child.apply(0, entry)), child.apply(1, entry)));
    return object;
  }
}
