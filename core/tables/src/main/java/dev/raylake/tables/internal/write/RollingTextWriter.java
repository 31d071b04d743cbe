package dev.raylake.tables.internal.write;

import dev.raylake.api.RaylakeException;
import dev.raylake.columnar.internal.rows.RowText;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.storage.internal.AzureNames;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.PendingFile;
import dev.raylake.storage.internal.StorageErrors;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Writes one partition's rows as text files, each with a header if the format has one. */
final class RollingTextWriter implements PartitionFiles {
  private record OpenFile(
      Location location, PendingFile out, CountedStream stored, OutputStream text) {}

  /** What the partitions of one schema share. One at a time uses the buffers of {@code text}. */
  record Shared(
      FilePlan plan, TextFormat format, List<Column> schema, List<Column> columns, RowText text) {
    Shared(FilePlan plan, TextFormat format, List<Column> schema, List<Column> columns) {
      this(plan, format, schema, columns, format.rowText(columns));
    }
  }

  private final Shared shared;
  private final List<@Nullable Object> partition;
  private final FileNames names;
  private final Publisher publisher;
  private @Nullable OpenFile open;
  private long rows;

  RollingTextWriter(
      Shared shared, List<@Nullable Object> partition, FileNames names, Publisher publisher) {
    this.shared = shared;
    this.partition = partition;
    this.names = names;
    this.publisher = publisher;
  }

  @Override
  public void write(Batch batch) {
    long target = shared.plan.settings().targetFileSize();
    shared.text.load(batch);
    while (shared.text.hasRows()) {
      OpenFile file = open == null ? start() : open;
      try {
        if (rows == 0) {
          file.text.write(shared.text.header());
        }
        rows += shared.text.write(file.text, target - file.stored.count());
      } catch (IOException e) {
        throw StorageErrors.cannot("write " + file.location, e);
      }
      if (file.stored.count() >= target) {
        finish();
      }
    }
  }

  private OpenFile start() {
    FileLayout layout = shared.plan.layout();
    Location location =
        AzureNames.storable(
            layout.root(), layout.locate(shared.schema, partition, names.next(shared.format)));
    try {
      PendingFile out = shared.plan.storage().createIfAbsent(location);
      CountedStream stored = new CountedStream(out);
      // From here on, close() discards the file.
      open = new OpenFile(location, out, stored, stored);
      open = new OpenFile(location, out, stored, shared.format.encode(stored));
    } catch (IOException e) {
      throw StorageErrors.cannot("write " + location, e);
    }
    rows = 0;
    return open;
  }

  @Override
  public void finish() {
    OpenFile file = open;
    if (file == null) {
      return;
    }
    try {
      file.text.close();
    } catch (IOException e) {
      throw StorageErrors.cannot("write " + file.location, e);
    }
    open = null;
    publisher.publish(
        file.out,
        new WrittenFile(
            file.location,
            file.stored.count(),
            rows,
            shared.schema,
            shared.columns,
            partition,
            List.of(),
            List.of()));
  }

  @Override
  public void close() {
    OpenFile file = open;
    if (file == null) {
      return;
    }
    open = null;
    try (file.out) {
      // This frees the native memory of gzip.
      file.text.close();
    } catch (IOException | RaylakeException e) {
      LoggerFactory.getLogger(RollingTextWriter.class).debug("Cannot discard {}", file.location, e);
    }
  }
}
