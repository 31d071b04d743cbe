package dev.raylake.bench.internal;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.raylake.api.RaylakeException;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.arrow.ArrowExport;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.delta.DeltaSnapshot;
import dev.raylake.delta.DeltaTable;
import dev.raylake.delta.DeltaWriteOptions;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Times operations on a large Delta log (a million files for each unit of scale) and on a small one
 * (a thousand files). The files exist only in the log.
 */
final class LogCase {
  private static final int FILES_PER_COMMIT = 50_000;
  private static final DeltaWriteOptions APPEND = DeltaWriteOptions.builder().build();

  private final Bench bench;
  private final long files;
  private final Location root;
  private final DeltaTable table;

  private LogCase(Bench bench, long files) {
    this.bench = bench;
    this.files = files;
    this.root = Location.of(bench.settings.local().resolve("log-" + UUID.randomUUID()));
    this.table = DeltaTable.at(root.toString());
  }

  static void run(Bench bench) {
    List<LogCase> logs =
        List.of(
            new LogCase(bench, 1000), new LogCase(bench, (long) (bench.settings.scale() * 1e6)));
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot row = newRow(allocator)) {
      logs.forEach(log -> log.create(row));
      // The first round warms the JVM up for both.
      for (boolean reported : List.of(false, true)) {
        logs.forEach(
            log ->
                log.time(reported, "open", 20, () -> log.table.snapshot().orElseThrow().schema()));
        logs.forEach(
            log -> log.time(reported, "blind append", 20, () -> log.table.write(APPEND, row)));
      }
      logs.get(1).measureListing(row);
    }
  }

  private static VectorSchemaRoot newRow(BufferAllocator allocator) {
    List<Column> columns =
        List.of(Column.of("a", DataType.of(Kind.INT64)), Column.of("b", DataType.of(Kind.INT64)));
    return ArrowExport.toRoot(
        new Batch(1, Collections.nCopies(2, new LongValues(new long[1], null))),
        ArrowTypes.toSchema(columns),
        allocator);
  }

  /** Writes the log by hand, then lets a real commit add the checksum and the checkpoint. */
  private void create(VectorSchemaRoot row) {
    long commits = (files - 1) / FILES_PER_COMMIT + 1;
    table.write(APPEND, row);
    for (long commit = 0; commit < commits; commit++) {
      try (Writer out =
          Files.newBufferedWriter(
              Path.of(
                  root.path(), String.format(Locale.ROOT, "_delta_log/%020d.json", commit + 1)))) {
        for (long file = commit * FILES_PER_COMMIT;
            file < Math.min(files, (commit + 1) * FILES_PER_COMMIT);
            file++) {
          out.write(addAction(file) + "\n");
        }
      } catch (IOException e) {
        throw StorageErrors.cannot("write the log", e);
      }
    }
    table.write(
        DeltaWriteOptions.builder().tableProperty("delta.checkpointInterval", "1").build(), row);
    table.write(
        DeltaWriteOptions.builder().tableProperty("delta.checkpointInterval", "1000").build(), row);
  }

  private void time(boolean reported, String what, int runs, Runnable work) {
    List<Meter.Reading> readings =
        IntStream.range(0, runs).mapToObj(run -> Meter.inThisProcess(work)).toList();
    if (reported) {
      bench.report(what + ", " + files + " files", readings, 0, 0, Map.of());
    }
  }

  private void measureListing(VectorSchemaRoot row) {
    DeltaSnapshot lazy = table.snapshot().orElseThrow();
    String expected = Long.toString(files + lazy.version() - (files - 1) / FILES_PER_COMMIT);
    List<String> command = Bench.javaWithHeap("256m", Listing.class, root.toString(), expected);
    bench.report(
        "list in a 256 MB heap", bench.runProcess(command).stream().toList(), files, 0, Map.of());
    long before = heapInUse();
    List<DeltaSnapshot> eager = new ArrayList<>();
    Meter.Reading reading = Meter.inThisProcess(() -> eager.add(lazy.materialize("a", "b")));
    bench.report(
        "materialize, " + files + " files",
        List.of(reading),
        0,
        0,
        Map.of("bytesPerFile", (double) (heapInUse() - before) / files));
    table.write(APPEND, row);
    time(true, "update", 5, lazy::update);
    time(true, "update when materialized", 5, eager.get(0)::update);
  }

  private static long heapInUse() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  /** Lists a table's files in a process of its own, and fails unless there are so many. */
  public static final class Listing {
    private Listing() {}

    public static void main(String[] tableAndCount) {
      LongAdder listed = new LongAdder();
      try (BufferAllocator allocator = new RootAllocator()) {
        Cursors.drain(
            DeltaTable.at(tableAndCount[0]).snapshot().orElseThrow().files(allocator),
            batch -> listed.add(batch.getRowCount()));
      }
      if (listed.sum() != Long.parseLong(tableAndCount[1])) {
        throw new RaylakeException("The listing has " + listed + " files.");
      }
    }
  }

  static ObjectNode addAction(long file) {
    ObjectNode stats = JsonNodeFactory.instance.objectNode().put("numRecords", 9);
    stats.putObject("minValues").put("a", file).put("b", 0);
    stats.putObject("maxValues").put("a", file).put("b", 8);
    stats.putObject("nullCount").put("a", 0).put("b", 0);
    ObjectNode action = stats.objectNode();
    ObjectNode add =
        action.putObject("add").put("path", "part-00000-00000-" + UUID.randomUUID() + ".parquet");
    add.putObject("partitionValues");
    add.put("size", 999)
        .put("modificationTime", 1)
        .put("dataChange", true)
        .put("stats", stats.toString());
    return action;
  }
}
