package dev.raylake.cli.internal;

import dev.raylake.api.Block;
import dev.raylake.api.Cursor;
import dev.raylake.api.Datasource;
import dev.raylake.api.ReadTask;
import dev.raylake.api.TaskContext;
import dev.raylake.files.internal.arrow.ArrowTypes;
import dev.raylake.files.internal.arrow.ColumnBlock;
import dev.raylake.files.internal.model.Batch;
import dev.raylake.files.internal.model.Bytes;
import dev.raylake.files.internal.model.Column;
import dev.raylake.files.internal.model.DataType;
import dev.raylake.files.internal.model.Kind;
import dev.raylake.files.internal.model.Scalars;
import dev.raylake.files.internal.model.Values;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;

/** The TPC-H table {@code orders}, generated in tasks. */
record TpchOrders(double scale) implements Datasource {
  private static final Map<Column, Function<Order, Object>> FIELDS = new LinkedHashMap<>();

  static {
    FIELDS.put(Column.of("o_orderkey", DataType.of(Kind.INT64)), Order::getOrderKey);
    FIELDS.put(Column.of("o_custkey", DataType.of(Kind.INT64)), Order::getCustomerKey);
    FIELDS.put(
        Column.of("o_orderstatus", DataType.of(Kind.STRING)),
        order -> Bytes.of(String.valueOf(order.getOrderStatus())));
    FIELDS.put(Column.of("o_totalprice", DataType.decimal(15, 2)), Order::getTotalPriceInCents);
    FIELDS.put(
        Column.of("o_orderdate", DataType.of(Kind.DATE)), order -> (long) order.getOrderDate());
    FIELDS.put(
        Column.of("o_orderpriority", DataType.of(Kind.STRING)),
        order -> Bytes.of(order.getOrderPriority()));
    FIELDS.put(Column.of("o_clerk", DataType.of(Kind.STRING)), order -> Bytes.of(order.getClerk()));
    FIELDS.put(
        Column.of("o_shippriority", DataType.of(Kind.INT32)),
        order -> (long) order.getShipPriority());
    FIELDS.put(
        Column.of("o_comment", DataType.of(Kind.STRING)), order -> Bytes.of(order.getComment()));
  }

  @Override
  public Optional<Schema> schema() {
    return Optional.of(ArrowTypes.toSchema(List.copyOf(FIELDS.keySet())));
  }

  @Override
  public List<ReadTask> plan(int parallelism) {
    return IntStream.rangeClosed(1, parallelism)
        .<ReadTask>mapToObj(part -> new Part(scale, part, parallelism))
        .toList();
  }

  private record Part(double scale, int part, int parts) implements ReadTask {
    @Override
    public Cursor<Block> read(TaskContext context) {
      // The standard pool of comment text has 300 MB, and takes seconds to make.
      var distributions = io.trino.tpch.Distributions.getDefaultDistributions();
      Iterator<Order> orders =
          new OrderGenerator(
                  scale,
                  part,
                  parts,
                  distributions,
                  new io.trino.tpch.TextPool(1 << 20, distributions))
              .iterator();
      return () -> {
        List<Order> batch = new ArrayList<>();
        while (orders.hasNext() && batch.size() < Batch.ROWS) {
          batch.add(orders.next());
        }
        List<Values> values =
            FIELDS.entrySet().stream()
                .map(
                    field ->
                        Scalars.toValues(
                            field.getKey().type(), batch.stream().map(field.getValue()).toList()))
                .toList();
        return batch.isEmpty()
            ? null
            : ColumnBlock.of(
                List.copyOf(FIELDS.keySet()), new Batch(batch.size(), values), context.allocator());
      };
    }
  }
}
