package dev.raylake;

import dev.raylake.engine.internal.plan.Plan;
import dev.raylake.engine.internal.plan.Scan;
import dev.raylake.engine.internal.run.TaskRunner;
import dev.raylake.formats.internal.files.SourceFiles;
import dev.raylake.formats.internal.text.GuessedCsv;
import dev.raylake.formats.internal.text.TextSource;
import dev.raylake.formats.internal.text.input.TextSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Text files whose first pass may wait until their dataset is used. Thread-safe. */
final class LazyText implements Supplier<Plan> {
  private final Raylake lake;
  private final List<SourceFiles.Found> files;
  private final TextSource.Format format;
  private final TextSettings settings;
  private @Nullable Plan plan;

  LazyText(
      Raylake lake,
      List<SourceFiles.Found> files,
      TextSource.Format format,
      TextSettings settings) {
    this.lake = lake;
    this.files = files;
    this.format = format;
    this.settings = settings;
  }

  /** Returns the rows with their certain types, and does the first pass if that is still due. */
  @Override
  public synchronized Plan get() {
    if (plan == null) {
      try (TaskRunner runner = runner()) {
        plan =
            new Scan(
                TextSource.profile(
                    lake.storage(),
                    files,
                    format,
                    settings,
                    runner,
                    lake.options().progress()::onRows));
      }
    }
    return plan;
  }

  /** Tries a write that does the first pass on the way, and returns whether it is done. */
  boolean writeInOnePass(Consumer<Plan> write) {
    GuessedCsv guess = guess().orElse(null);
    if (guess == null) {
      return false;
    }
    try {
      return guess.tryWrite(source -> write.accept(new Scan(source)));
    } finally {
      guess.settled().ifPresent(this::keep);
    }
  }

  private synchronized Optional<GuessedCsv> guess() {
    if (plan != null || format != TextSource.Format.CSV) {
      return Optional.empty();
    }
    try (TaskRunner runner = runner()) {
      return GuessedCsv.of(lake.storage(), files, settings, runner);
    }
  }

  private synchronized void keep(TextSource settled) {
    if (plan == null) {
      plan = new Scan(settled);
    }
  }

  private TaskRunner runner() {
    return new TaskRunner(lake.executor(), lake.options().tasks(), "read");
  }
}
