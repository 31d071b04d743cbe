package dev.raylake.tables.internal.write;

import dev.raylake.api.Expr;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RaylakeException;
import dev.raylake.api.internal.Cursors;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.cast.SchemaUnion;
import dev.raylake.columnar.internal.spill.TaskMemory;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.JavaValues;
import dev.raylake.expressions.internal.Filter;
import dev.raylake.tables.internal.rules.IdentityCounter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Writes blocks of any compatible schemas to a table's files. When a block widens the schema, later
 * files get the wider one, and whoever commits decides whether the earlier ones still fit.
 *
 * <p>Not thread-safe. Closing it removes the files that {@link #finish} has not returned.
 */
public final class DataWriter implements AutoCloseable {
  private final FilePlan plan;
  private final FileNames names;
  private final @Nullable Expr required;
  private final IdentityCounter identities;
  private final List<WrittenFile> files = new ArrayList<>();
  private final Publisher publisher = new Publisher(files::add);
  private int reported;
  private List<Column> incoming;
  private List<Column> ofEmptyBlocks = List.of();
  private @Nullable PartitionedWriter writer;

  private List<Column> lastBlock = List.of();
  private @Nullable UnaryOperator<ColumnBlock> toRows;

  public DataWriter(FilePlan plan, FileNames names) {
    this(plan, names, null, IdentityCounter.none());
  }

  /** Takes a condition that every row must meet. */
  public DataWriter(
      FilePlan plan, FileNames names, @Nullable Expr required, IdentityCounter identities) {
    this.identities = identities;
    this.required = required;
    this.plan = plan;
    this.names = names;
    this.incoming = plan.incoming();
  }

  public void write(ColumnBlock block) {
    write(block, false);
  }

  /**
   * Also takes whether all rows are known to be in one partition, so that a partitioned table's
   * columns can be copied too.
   */
  public void write(ColumnBlock block, boolean inOnePartition) {
    if (block.rowCount() == 0) {
      ofEmptyBlocks = block.columns();
      return;
    } else if (block.columns().isEmpty()) {
      throw new InvalidInputException("The data has rows but no columns.");
    }
    if (writer == null || toRows == null || !block.columns().equals(lastBlock)) {
      lastBlock = block.columns();
      incoming = SchemaUnion.of(incoming, lastBlock);
      List<Column> schema = plan.resolve(incoming);
      if (writer == null || !schema.equals(writer.schema())) {
        finishFiles();
        writer = new PartitionedWriter(plan, schema, names, publisher, TaskMemory.forOpenFiles());
      }
      toRows = plan.toRows(lastBlock, schema, identities);
    }
    ColumnBlock rows = toRows.apply(block);
    if (required != null) {
      requireInside(rows, new Filter(required, rows.columns()));
    }
    writer.write(rows, inOnePartition);
    publisher.collectFinished();
  }

  private static void requireInside(ColumnBlock rows, Filter filter) {
    int outside = filter.rows(rows).nextClearBit(0);
    if (outside < rows.rowCount()) {
      BitSet one = new BitSet();
      one.set(outside);
      Cursors.drain(
          rows.keep(one).read(filter.columns().stream().map(rows.columns()::indexOf).toList()),
          row -> {
            throw new InvalidInputException(
                "A new row with "
                    + JavaValues.row(filter.columns(), row.columns(), 0)
                    + " is outside the rows that the overwrite replaces: "
                    + filter.expr()
                    + ". Filter the data, or widen the condition.");
          });
    }
  }

  /** Starts to publish the open files, without waiting for them as {@link #finish} does. */
  public void finishFiles() {
    if (writer != null) {
      writer.finish();
      closeFiles();
    }
  }

  /** Publishes the open files, and returns all. */
  public TaskFiles finish() {
    finishFiles();
    publisher.awaitAll();
    reported = files.size();
    return new TaskFiles(
        incoming.isEmpty() ? SchemaUnion.of(incoming, ofEmptyBlocks) : incoming,
        List.copyOf(files),
        identities.used());
  }

  @Override
  public void close() {
    try (publisher) {
      closeFiles();
    }
    // Nobody else knows of these files, so no commit can name them.
    List<WrittenFile> unreported = files.subList(reported, files.size());
    try {
      plan.storage()
          .deleteAll(unreported.stream().map(WrittenFile::location).toList(), plan.layout().root());
    } catch (IOException | RaylakeException e) {
      LoggerFactory.getLogger(DataWriter.class).debug("Files stay for the driver to remove", e);
    }
    unreported.clear();
  }

  private void closeFiles() {
    if (writer != null) {
      writer.close();
      writer = null;
    }
  }
}
