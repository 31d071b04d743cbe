package dev.raylake.formats.internal.text;

import dev.raylake.api.Cursor;
import dev.raylake.columnar.internal.block.Constant;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.formats.internal.text.input.BadRow;
import dev.raylake.formats.internal.text.input.TextSettings;
import dev.raylake.formats.internal.text.rows.RowReader;
import dev.raylake.formats.internal.text.types.Profile;
import dev.raylake.formats.internal.text.types.TypeInference;
import dev.raylake.formats.internal.text.types.ValueFormat;
import dev.raylake.storage.internal.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The second pass over a split of a file, which makes batches of its rows.
 *
 * @param columns those that the file has
 * @param truncated the keys of the columns whose times may be cut to microseconds
 */
record SplitReader(
    Storage storage,
    TextSettings options,
    AlignedSplit aligned,
    List<Column> columns,
    Profile inFile,
    Profile inAllFiles,
    List<Constant> constants,
    Set<String> truncated)
    implements Serializable {

  /** Learns of a row that is set aside. */
  interface Rejects {
    void add(BadRow row, long line, RowReader reader);
  }

  static ValueFormat.Evidence evidence(TextSettings options, AlignedSplit aligned, Profile file) {
    return new ValueFormat.Evidence(options, aligned.split().layout().delimiter(), file.allMarks());
  }

  /** Opens the batches. The caller closes the cursor. */
  Cursor<Batch> open(Rejects rejects) {
    ValueFormat.Evidence evidence = evidence(options, aligned, inFile);
    List<RowReader.Field> fields =
        columns.stream()
            .map(
                column ->
                    new RowReader.Field(
                        column,
                        inFile.find(column.name()),
                        inAllFiles.find(column.name()),
                        evidence,
                        TypeInference.declaredType(options, column.name()).isPresent(),
                        truncated.contains(Profile.key(column.name()))))
            .toList();
    Split.Scan scan = aligned.split().open(storage, options);
    RowReader.Collector collector = scan.rows.collectorFor(fields);
    return new Cursor<>() {
      private long seen;
      private boolean ended;

      @Override
      public @Nullable Batch next() {
        while (!ended && !collector.isFull()) {
          seen += collector.addInBulk(aligned.split().to());
          if (collector.isFull()) {
            break;
          }
          try {
            ended = !scan.next();
            if (!ended) {
              collector.add();
              seen++;
            }
          } catch (BadRow bad) {
            seen++;
            reject(bad, scan.rows, rejects);
          }
        }
        if (ended && seen != aligned.rows() + aligned.badRows()) {
          throw aligned.split().file().changed();
        }
        Batch batch = collector.take();
        return batch.size() == 0 ? null : batch;
      }

      @Override
      public void close() {
        scan.close();
      }
    };
  }

  private void reject(BadRow bad, RowReader reader, Rejects rejects) {
    long line = aligned.linesBefore() + reader.linesBefore() + 1;
    if (bad.cause == BadRow.Cause.FATAL || options.badRows().isEmpty()) {
      throw bad.refusal(aligned.split().file().location(), line);
    }
    rejects.add(bad, line, reader);
  }
}
