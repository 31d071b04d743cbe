package dev.raylake.formats.internal.text;

import dev.raylake.api.Datasource;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RaylakeException;
import dev.raylake.api.ReadTask;
import dev.raylake.api.internal.InParallel;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.formats.internal.files.SourceFiles;
import dev.raylake.formats.internal.planning.Guess;
import dev.raylake.formats.internal.planning.PlanningRunner;
import dev.raylake.formats.internal.text.input.TextSettings;
import dev.raylake.formats.internal.text.types.Profile;
import dev.raylake.storage.internal.Storage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * CSV files with the types of their first and last rows. Its tasks do the first pass while they
 * read, so that the text is read only once if no other value contradicts those types.
 */
public final class GuessedCsv implements Guess {
  private static final Logger LOG = LoggerFactory.getLogger(GuessedCsv.class);

  /** A guess pays only if the files are so many times as long as their samples. */
  private static final int MIN_SAMPLES_PER_FILE = 256;

  /** What the copies for different destinations share. */
  private static final class Attempt {
    private @Nullable TextSource settled;

    /** Whether a failure from now on would be the same without the guess. */
    private boolean decided;
  }

  private record Files(
      Storage storage,
      List<SourceFiles.Found> found,
      TextSettings options,
      List<List<Split>> splits,
      long estimatedRows) {}

  private final Files files;
  private final Attempt attempt;
  private final TextSource guessed;
  private final List<Column> wanted;

  private GuessedCsv(Files files, Attempt attempt, TextSource guessed, List<Column> wanted) {
    this.files = files;
    this.attempt = attempt;
    this.guessed = guessed;
    this.wanted = wanted;
  }

  /** Returns a guess, unless the files are small or it is likely to be withdrawn. */
  public static Optional<GuessedCsv> of(
      Storage storage, List<SourceFiles.Found> found, TextSettings options, PlanningRunner runner) {
    long bytes = found.stream().mapToLong(each -> each.file().size()).sum();
    if (options.badRows().isPresent()
        || bytes / found.size() < (long) MIN_SAMPLES_PER_FILE * options.guessBytes()) {
      return Optional.empty();
    }
    try {
      List<List<Split>> splits = firstPass(storage, options, runner).cut(found);
      List<Sample> samples = InParallel.map(splits, ofFile -> Sample.of(ofFile, storage, options));
      List<ProfiledFile> profiled = new ArrayList<>();
      for (int i = 0; i < found.size(); i++) {
        if (!splits.get(i).isEmpty()) {
          profiled.add(
              new ProfiledFile(
                  found.get(i),
                  splits.get(i).stream().map(split -> new AlignedSplit(split, 0, 0, 0)).toList(),
                  samples.get(i).profile));
        }
      }
      TextSource guessed =
          TextSource.unchecked(storage, found, TextSource.Format.CSV, options, profiled);
      Files files =
          new Files(
              storage,
              found,
              options,
              splits,
              samples.stream().mapToLong(Sample::estimatedRows).sum());
      return Optional.of(new GuessedCsv(files, new Attempt(), guessed, List.of()));
    } catch (Withdrawn | InvalidInputException e) {
      // The first pass will name the first fault, which may be another.
      LOG.debug("The types are not guessed: {}", e.getMessage());
      return Optional.empty();
    }
  }

  private static ProfilingPass firstPass(
      Storage storage, TextSettings options, PlanningRunner runner) {
    return new ProfilingPass(storage, options, TextSource.Format.CSV, runner, (rows, done) -> {});
  }

  /** What the two ends of a file show. A row of totals is at one of them. */
  private record Sample(Profile profile, long estimatedRows) {
    static Sample of(List<Split> splits, Storage storage, TextSettings options) {
      Profile profile = new Profile("");
      if (splits.isEmpty()) {
        return new Sample(profile, 0);
      }
      Split first = splits.get(0);
      long headEnd = first.from() + options.guessBytes();
      List<Split> ends =
          new ArrayList<>(
              List.of(new Split(first.file(), first.layout(), first.from(), headEnd, true)));
      long tail = first.file().size() - options.guessBytes();
      if (first.file().isSeekable() && tail > headEnd) {
        ends.add(new Split(first.file(), first.layout(), tail, Long.MAX_VALUE, false));
      }
      long rows = 0;
      long lines = 0;
      for (Split end : ends) {
        SplitReport report = SplitReport.of(end, storage, options);
        if (report.problem() != null) {
          throw new Withdrawn("A row is bad.");
        }
        profile.add(report.profile());
        rows += report.rows();
        lines += report.lines();
      }
      if (splits.size() > 1 && lines - rows > 2 + rows / 100) {
        throw new Withdrawn("A split may start inside a cell with line breaks.");
      }
      profile.dropVoidColumns();
      return new Sample(
          profile,
          rows * splits.stream().mapToLong(Split::cost).sum() / ends.size() / options.guessBytes());
    }
  }

  /**
   * Runs a write on this source. Returns false if the write failed and has been cleaned up, and is
   * to run again without the guess, since a wrong type may be the cause of any complaint about the
   * input.
   */
  public boolean tryWrite(Consumer<Datasource> write) {
    try {
      write.accept(this);
      return true;
    } catch (Withdrawn | InvalidInputException e) {
      if (attempt.decided || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      if (e.getSuppressed().length > 0) {
        // In a plain folder, what is left of the first attempt would be rows.
        throw new RaylakeException(
            "The write had to start again, but could not remove its first files: "
                + e.getSuppressed()[0].getMessage(),
            e);
      }
      LOG.debug("The write starts again, without guessing types: {}", e.getMessage());
      return false;
    }
  }

  @Override
  public void forbidSecondAttempt() {
    attempt.decided = true;
  }

  /** Returns the source with certain types, if a write has seen all values. */
  public Optional<TextSource> settled() {
    return Optional.ofNullable(attempt.settled);
  }

  @Override
  public Optional<Schema> schema() {
    return guessed.schema();
  }

  @Override
  public void requireSharedName(List<Column> table) {
    guessed.requireSharedName(table);
  }

  @Override
  public GuessedCsv expecting(List<Column> columns) {
    return new GuessedCsv(files, attempt, guessed.expecting(columns), columns);
  }

  @Override
  public long estimatedRows() {
    return files.estimatedRows;
  }

  @Override
  public List<ReadTask> plan(PlanningRunner runner) {
    if (guessed.columns().stream().anyMatch(column -> column.kind() == Kind.NULL)) {
      throw new Withdrawn("A column has no value to guess its type from.");
    }
    return guessed.tasks(runner, share -> TextTask.UNPROFILED);
  }

  @Override
  public void confirm(List<Serializable> findings, PlanningRunner runner) {
    List<SplitReport> reports = findings.stream().map(SplitReport.class::cast).toList();
    if (reports.size() != guessed.readers().size()) {
      throw new Withdrawn("Not all of the text was read.");
    }
    // From here on, warnings are given, and errors are those of the first pass.
    attempt.decided = true;
    // No second pass would notice a file that changed after its last split was opened.
    InParallel.map(
        files.splits.stream().filter(ofFile -> !ofFile.isEmpty()).toList(),
        ofFile -> ofFile.get(0).file().requireUnchanged(files.storage));
    TextSource settled =
        TextSource.of(
            files.storage,
            files.found,
            TextSource.Format.CSV,
            files.options,
            firstPass(files.storage, files.options, runner)
                .finish(files.found, files.splits, reports));
    attempt.settled = settled;
    TextSource certain = settled.expecting(wanted);
    if (!wasReadAs(certain, reports)) {
      attempt.decided = false;
      throw new Withdrawn("A later row contradicts the guess.");
    }
    certain.warnOfFineTimes();
  }

  private boolean wasReadAs(TextSource certain, List<SplitReport> reports) {
    List<SplitReader> readers = certain.readers();
    return certain.columns().equals(guessed.columns())
        && readers.size() == reports.size()
        && IntStream.range(0, readers.size())
            .allMatch(
                i ->
                    readers.get(i).aligned().split().equals(reports.get(i).split())
                        && readers.get(i).convertsLike(guessed.readers().get(i)));
  }

  @Override
  public String toString() {
    return guessed.toString();
  }
}
