package dev.raylake.bench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.raylake.Dataset;
import dev.raylake.api.Block;
import dev.raylake.api.Datasink;
import dev.raylake.api.Expr;
import dev.raylake.api.RaylakeException;
import dev.raylake.api.TaskContext;
import dev.raylake.api.VacuumOptions;
import dev.raylake.api.WriteContext;
import dev.raylake.api.WriteResult;
import dev.raylake.api.internal.Cursors;
import dev.raylake.delta.DeltaTable;
import dev.raylake.delta.DeltaWriteOptions;
import dev.raylake.expressions.internal.sql.SqlParser;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.PendingFile;
import dev.raylake.storage.internal.Prefetcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * The cases on an object store. All tables are Delta tables, and the sources are on this machine's
 * disk.
 */
final class StoreCases {
  static final Map<String, StoreRuns.Case> ALL = new LinkedHashMap<>();

  private static final int PARTITIONS = 1000;
  private static final int COMMITS = 1000;
  private static final int CHECKPOINT_INTERVAL = 100;
  private static final int REMOVED_FILES = 10_000;

  static {
    ALL.put("store-partitions", StoreCases::writePartitions);
    ALL.put("store-wide", StoreCases::readWide);
    ALL.put("store-sparse", StoreCases::readSparse);
    ALL.put("store-read", store -> read(store, store.bench.lineitem()));
    ALL.put(
        "store-write",
        store -> write(store, store.bench.lineitem(), "write", DeltaWriteOptions.builder()));
    ALL.put("store-merge", StoreCases::merge);
    ALL.put("store-open", StoreCases::open);
    ALL.put("store-vacuum", StoreCases::vacuum);
  }

  private StoreCases() {}

  /** Each of the two source files has fifty rows of every partition. */
  private static void writePartitions(StoreRuns store) throws IOException {
    String source =
        store.bench.input(
            "partitions",
            () ->
                store
                    .bench
                    .lake
                    .range(100L * PARTITIONS)
                    .withColumn("p", SqlParser.expression("id % " + PARTITIONS))
                    .withConcurrency(2));
    write(store, source, "write_partitions", DeltaWriteOptions.builder().partitionBy("p"));
  }

  private static void write(
      StoreRuns store, String source, String function, DeltaWriteOptions.Builder options)
      throws IOException {
    Map<String, Long> expected = store.bench.checksumsOf(source);
    store.timeOnNew(
        2,
        table -> {},
        new StoreRuns.Work(
            Checksums.rows(expected),
            table ->
                store
                    .slow
                    .readParquet(source)
                    .writeDelta(table.toString(), options.copyColumnChunks(false).build())
                    .rows(),
            function,
            source,
            (table, count) -> checkTable(store, table, expected)));
  }

  private static void merge(StoreRuns store) throws IOException {
    ChangeCases.OnePercent merge = ChangeCases.OnePercent.of(store.bench);
    store.timeOnNew(
        1,
        table -> store.direct.readParquet(store.bench.lineitem()).writeDelta(table.toString()),
        new StoreRuns.Work(
            Checksums.rows(store.bench.checksumsOf(merge.changes())),
            table -> merge.mergeInto(store.slow, table).rows(),
            "merge",
            merge.changes(),
            (table, count) -> checkTable(store, table, merge.expected())));
  }

  private static Map<String, Double> checkTable(
      StoreRuns store, Location table, Map<String, Long> expected) throws IOException {
    require("checksums", Checksums.of(store.direct.readDelta(table.toString())), expected);
    return Map.of("files", (double) dataFiles(store, table));
  }

  private static int dataFiles(StoreRuns store, Location table) throws IOException {
    return store.storage.listTree(table, file -> file.name().startsWith("part-")).size();
  }

  private static void readWide(StoreRuns store) throws IOException {
    read(
        store,
        store.bench.input(
            "400-columns",
            () ->
                store.bench.lake.read(
                    SyntheticSource.dense(400, (long) (store.bench.settings.scale() * 5e4)))));
  }

  private static void readSparse(StoreRuns store) throws IOException {
    read(
        store,
        store.bench.input(
            "400-sparse-columns",
            () ->
                store.bench.lake.read(
                    SyntheticSource.sparse(400, (long) (store.bench.settings.scale() * 1e5)))));
  }

  /**
   * The timed reads turn every value into Arrow, and count the rows. One more read checks the
   * values.
   */
  private static void read(StoreRuns store, String source) throws IOException {
    Map<String, Long> expected = store.bench.checksumsOf(source);
    Location table = StoreRuns.newTable();
    store.direct.readParquet(source).writeDelta(table.toString());
    require("checksums", Checksums.of(store.slow.readDelta(table.toString())), expected);
    if (store.peer != null) {
      Path copy = store.bench.settings.local().resolve("copy.arrow");
      store.peer.call("read", table, copy.toString());
      require(
          "checksums from delta-rs",
          Checksums.of(store.direct.readArrow(copy.toString())),
          expected);
      Files.delete(copy);
    }
    store.timeOn(
        table,
        new StoreRuns.Work(
            Checksums.rows(expected),
            same -> ArrowRows.of(store.slow.readDelta(table.toString())),
            "read",
            "",
            counts("rows", Checksums.rows(expected))));
  }

  /** Counts rows in their Arrow batches. */
  private static final class ArrowRows implements Datasink<Long> {
    private long total;

    static long of(Dataset data) {
      ArrowRows sink = new ArrowRows();
      data.writeDatasink(sink);
      return sink.total;
    }

    @Override
    public Long write(Iterable<Block> blocks, TaskContext context) {
      LongAdder rows = new LongAdder();
      blocks.forEach(
          block -> Cursors.drain(block.batches(), batch -> rows.add(batch.getRowCount())));
      return rows.sum();
    }

    @Override
    public void onWriteComplete(WriteResult<Long> result, WriteContext context) {
      total = result.taskResults().stream().mapToLong(rows -> rows).sum();
    }
  }

  /**
   * Lists the files of a table whose last 99 commits follow its checkpoint, and have no checksum
   * files. Each commit adds a file, and nearly all of those exist only in the log.
   */
  private static void open(StoreRuns store) throws IOException {
    Location table = StoreRuns.newTable();
    int checkpoint = COMMITS - CHECKPOINT_INTERVAL;
    appendRow(store, table);
    addFiles(store, table, 1, checkpoint);
    appendRow(store, table);
    addFiles(store, table, checkpoint + 1, COMMITS);
    store.timeOn(
        table,
        new StoreRuns.Work(
            0,
            same -> countFiles(table, store.slowOptions()),
            "list_files",
            "",
            counts("files", COMMITS)));
  }

  private static long countFiles(Location table, Map<String, String> options) {
    LongAdder files = new LongAdder();
    try (BufferAllocator allocator = new RootAllocator()) {
      Cursors.drain(
          DeltaTable.at(table.toString(), options).snapshot().orElseThrow().files(allocator),
          batch -> files.add(batch.getRowCount()));
    }
    return files.sum();
  }

  private static void appendRow(StoreRuns store, Location table) {
    store
        .direct
        .range(1)
        .withColumn("a", Expr.col("id"))
        .withColumn("b", Expr.col("id"))
        .writeDelta(
            table.toString(),
            DeltaWriteOptions.builder()
                .tableProperty("delta.checkpointInterval", Integer.toString(CHECKPOINT_INTERVAL))
                .build());
  }

  private static void addFiles(StoreRuns store, Location table, int fromVersion, int toVersion)
      throws IOException {
    Prefetcher.forEach(
        IntStream.range(fromVersion, toVersion).boxed().toList(),
        4,
        version -> commit(store, table, version, List.of(LogCase.addAction(version))));
  }

  private static Location commit(
      StoreRuns store, Location table, int version, List<ObjectNode> actions) throws IOException {
    return put(
        store,
        table.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version)),
        actions.stream().map(action -> action + "\n").collect(joining()));
  }

  private static Location put(StoreRuns store, Location file, String content) throws IOException {
    try (PendingFile out = store.storage.createIfAbsent(file)) {
      out.write(content.getBytes(UTF_8));
      out.publish();
    }
    return file;
  }

  private static void vacuum(StoreRuns store) throws IOException {
    VacuumOptions now =
        VacuumOptions.builder().retention(Duration.ZERO).force(true).execute(true).build();
    store.timeOnNew(
        1,
        table -> addAndRemoveFiles(store, table),
        new StoreRuns.Work(
            0,
            table -> store.slow.deltaTable(table.toString()).vacuum(now).files().size(),
            "vacuum",
            "",
            (table, count) -> {
              require("deleted files", count, (long) REMOVED_FILES);
              require("files left", dataFiles(store, table), 1);
              require("rows", store.direct.readDelta(table.toString()).take(2).size(), 1);
              return Map.of();
            }));
  }

  private static void addAndRemoveFiles(StoreRuns store, Location table) throws IOException {
    appendRow(store, table);
    List<ObjectNode> adds = IntStream.range(0, REMOVED_FILES).mapToObj(LogCase::addAction).toList();
    List<String> paths =
        adds.stream().map(action -> action.path("add").path("path").asText()).toList();
    List<Location> files = paths.stream().map(table::resolve).toList();
    store.minio.copy(put(store, files.get(0), "old rows"), files.subList(1, files.size()));
    commit(store, table, 1, adds);
    commit(store, table, 2, paths.stream().map(StoreCases::removeAction).toList());
  }

  private static ObjectNode removeAction(String path) {
    ObjectNode action = JsonNodeFactory.instance.objectNode();
    action
        .putObject("remove")
        .put("path", path)
        .put("deletionTimestamp", System.currentTimeMillis())
        .put("dataChange", true);
    return action;
  }

  private static StoreRuns.Check counts(String what, long expected) {
    return (table, count) -> {
      require(what, count, expected);
      return Map.of();
    };
  }

  private static void require(String what, Object actual, Object expected) {
    if (!actual.equals(expected)) {
      throw new RaylakeException(
          "A case on MinIO gave these " + what + ": " + actual + ", expected " + expected + ".");
    }
  }
}
