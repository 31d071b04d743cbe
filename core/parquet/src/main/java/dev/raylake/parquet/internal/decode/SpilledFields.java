package dev.raylake.parquet.internal.decode;

import static java.util.Objects.requireNonNull;

import dev.raylake.columnar.internal.spill.BatchCodec;
import dev.raylake.columnar.internal.spill.SpillFile;
import dev.raylake.columnar.internal.values.Batch;
import dev.raylake.columnar.internal.values.ByteBuilder;
import dev.raylake.columnar.internal.values.IntBuilder;
import dev.raylake.columnar.internal.values.Values;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decoded fields that wait in a temporary file, each as a queue of its batches' values. */
final class SpilledFields implements AutoCloseable {
  /** The batches of one field, which lie one after another. */
  private static final class Run {
    final IntBuilder lengths = new IntBuilder();
    long position;
    int taken;
  }

  private final IdentityHashMap<StoredField, Run> runs = new IdentityHashMap<>();
  private @Nullable SpillFile file;

  void add(StoredField field, Iterator<Values> batches) {
    if (file == null) {
      file = new SpillFile();
    }
    Run run = new Run();
    ByteBuilder bytes = new ByteBuilder();
    while (batches.hasNext()) {
      Values values = batches.next();
      bytes.truncate(0);
      BatchCodec.write(new Batch(values.size(), List.of(values)), bytes);
      long start = file.append(bytes.array(), bytes.size());
      run.position = run.lengths.size() == 0 ? start : run.position;
      run.lengths.add(bytes.size());
    }
    runs.put(field, run);
  }

  /** Returns the next batch of a field, or null if the field is not here. */
  @Nullable Values next(StoredField field) {
    Run run = runs.get(field);
    if (run == null) {
      return null;
    }
    byte[] bytes = requireNonNull(file).read(run.position, run.lengths.array()[run.taken++]);
    run.position += bytes.length;
    return BatchCodec.read(bytes).column(0);
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
