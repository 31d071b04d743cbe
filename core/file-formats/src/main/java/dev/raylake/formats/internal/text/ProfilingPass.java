package dev.raylake.formats.internal.text;

import dev.raylake.api.RaylakeException;
import dev.raylake.api.RemoteTask;
import dev.raylake.api.TaskContext;
import dev.raylake.api.internal.InParallel;
import dev.raylake.api.internal.Packing;
import dev.raylake.formats.internal.files.SourceFiles;
import dev.raylake.formats.internal.planning.PlanningRunner;
import dev.raylake.formats.internal.text.csv.CsvLayout;
import dev.raylake.formats.internal.text.csv.CsvSniffer;
import dev.raylake.formats.internal.text.csv.TotalsRow;
import dev.raylake.formats.internal.text.input.BadRow;
import dev.raylake.formats.internal.text.input.Encodings;
import dev.raylake.formats.internal.text.input.TextFile;
import dev.raylake.formats.internal.text.input.TextSettings;
import dev.raylake.formats.internal.text.json.JsonLayout;
import dev.raylake.formats.internal.text.rows.FileLayout;
import dev.raylake.formats.internal.text.rows.RowWarnings;
import dev.raylake.formats.internal.text.types.Profile;
import dev.raylake.storage.internal.Storage;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The first pass over text files, in tasks: it finds their rows, and profiles every value.
 *
 * <p>A large file is cut at line breaks. One of those may be inside quotes, so a split counts only
 * if it starts where the split before it ended, and is otherwise read again from there.
 */
final class ProfilingPass {
  private static final Logger LOG = LoggerFactory.getLogger(ProfilingPass.class);
  private static final long MIN_SPLIT_BYTES = 1 << 20;
  private static final long MAX_SPLIT_BYTES = 64 << 20;

  private final Storage storage;
  private final TextSettings options;
  private final TextSource.Format format;
  private final PlanningRunner runner;
  private final ProfilingProgress progress;

  /**
   * True for MySQL's escapes and false for Spark's. The files are taken to have one writer, so any
   * of them decides for all.
   */
  private boolean escapesEverywhere = true;

  ProfilingPass(
      Storage storage,
      TextSettings options,
      TextSource.Format format,
      PlanningRunner runner,
      ProfilingProgress progress) {
    this.storage = storage;
    this.options = options;
    this.format = format;
    this.runner = runner;
    this.progress = progress;
  }

  /** Returns the files that have anything in them. */
  List<ProfiledFile> run(List<SourceFiles.Found> files) {
    List<List<Split>> splits = cut(files);
    return finish(files, splits, profile(splits));
  }

  /** Returns the splits of each file. */
  List<List<Split>> cut(List<SourceFiles.Found> files) {
    long splitBytes = splitBytes(files);
    return InParallel.map(
        files,
        found -> cut(TextFile.inspect(storage, found.file(), options.encoding()), splitBytes));
  }

  private long splitBytes(List<SourceFiles.Found> files) {
    long total = files.stream().mapToLong(found -> found.file().size()).sum();
    return Math.max(
        MIN_SPLIT_BYTES, Math.min(MAX_SPLIT_BYTES, total / (8L * runner.parallelism())));
  }

  /** Does the rest of the pass, given a report on each split as it was {@link #cut}. */
  List<ProfiledFile> finish(
      List<SourceFiles.Found> files, List<List<Split>> splits, List<SplitReport> first) {
    long splitBytes = splitBytes(files);
    List<List<SplitReport>> reports = align(splits, first);
    if (escapesEverywhere
        && reports.stream().flatMap(List::stream).anyMatch(SplitReport::foundBareEscape)) {
      escapesEverywhere = false;
      return run(files);
    }
    List<Integer> windows1252 =
        IntStream.range(0, files.size())
            .filter(i -> isWindows1252(reports.get(i)))
            .boxed()
            .toList();
    List<List<Split>> recut =
        InParallel.map(
            windows1252,
            i -> cut(reports.get(i).get(0).split().file().asWindows1252(), splitBytes));
    Iterator<List<SplitReport>> again = align(recut, profile(recut)).iterator();
    windows1252.forEach(i -> reports.set(i, again.next()));
    return IntStream.range(0, files.size())
        .filter(i -> !reports.get(i).isEmpty())
        .mapToObj(i -> combine(files.get(i), reports.get(i)))
        .toList();
  }

  private List<Split> cut(TextFile file, long splitBytes) {
    TextFile.Sample sample = file.sample(storage, options.headerLine().orElse(0));
    if (file.utf8Assumed() && Encodings.isWindows1252(sample.text(), sample.whole())) {
      return cut(file.asWindows1252(), splitBytes);
    }
    Optional<FileLayout> found =
        format == TextSource.Format.CSV
            ? new CsvSniffer(file.location(), sample, options, escapesEverywhere).sniff()
            : JsonLayout.sniff(sample);
    if (found.isEmpty()) {
      return List.of();
    }
    FileLayout layout = found.get();
    long length = file.size() - layout.dataStart();
    long count =
        file.isSeekable() && layout.isSplittable()
            ? Math.max(1, (length + splitBytes - 1) / splitBytes)
            : 1;
    long step = length / count;
    return LongStream.range(0, count)
        .mapToObj(
            i ->
                new Split(
                    file,
                    layout,
                    layout.dataStart() + i * step,
                    i == count - 1 ? Long.MAX_VALUE : layout.dataStart() + (i + 1) * step,
                    i == 0))
        .toList();
  }

  private static boolean isWindows1252(List<SplitReport> file) {
    return !file.isEmpty()
        && file.get(0).split().file().utf8Assumed()
        && Encodings.isWindows1252(
            file.stream().mapToLong(SplitReport::rowsNotUtf8).sum(),
            file.stream().mapToLong(SplitReport::multibyteRows).sum());
  }

  private List<SplitReport> profile(List<List<Split>> files) {
    return runTasks(files.stream().flatMap(List::stream).toList());
  }

  /** Returns the reports of each file, up to the first that stopped. */
  private List<List<SplitReport>> align(List<List<Split>> files, List<SplitReport> asCut) {
    Iterator<SplitReport> first = asCut.iterator();
    List<List<SplitReport>> reports = new ArrayList<>();
    for (List<Split> splits : files) {
      reports.add(new ArrayList<>(Stream.generate(first::next).limit(splits.size()).toList()));
    }
    while (true) {
      List<Split> misplaced = new ArrayList<>();
      List<Consumer<SplitReport>> replacements = new ArrayList<>();
      for (List<SplitReport> file : reports) {
        boolean certain = true;
        for (int i = 1; i < file.size(); i++) {
          SplitReport before = file.get(i - 1);
          int index = i;
          if (before.stopped() && certain) {
            file.subList(i, file.size()).clear();
          } else if (!before.stopped()
              && !file.get(i).split().equals(file.get(i).split().startingAt(before.end()))) {
            certain = false;
            misplaced.add(file.get(i).split().startingAt(before.end()));
            replacements.add(report -> file.set(index, report));
          }
        }
      }
      if (misplaced.isEmpty()) {
        return reports;
      }
      Iterator<SplitReport> again = runTasks(misplaced).iterator();
      replacements.forEach(replace -> replace.accept(again.next()));
    }
  }

  private record Task(Storage storage, TextSettings options, List<Split> splits)
      implements RemoteTask<SplitReport[]> {
    @Override
    public SplitReport[] run(TaskContext context) {
      List<SplitReport> reports = new ArrayList<>();
      for (Split split : splits) {
        if (Thread.currentThread().isInterrupted()) {
          throw new RaylakeException("The task was cancelled.");
        }
        reports.add(SplitReport.of(split, storage, options));
      }
      return reports.toArray(SplitReport[]::new);
    }
  }

  private List<SplitReport> runTasks(List<Split> splits) {
    // These tasks write no files, so small ones cost nothing, and they even the load out.
    List<List<Split>> shares = Packing.pack(splits, Split::cost, 4 * runner.parallelism());
    Map<Integer, SplitReport[]> results = new TreeMap<>();
    LongAdder rows = new LongAdder();
    runner
        .forStage("profile")
        .<SplitReport[]>run(
            shares.stream().map(share -> new Task(storage, options, share)).toList(),
            (index, reports) -> {
              results.put(index, reports);
              Stream.of(reports).forEach(report -> rows.add(report.rows()));
              progress.onRows(rows.sum(), results.size() / (double) shares.size());
            });
    return results.values().stream().flatMap(Stream::of).toList();
  }

  private ProfiledFile combine(SourceFiles.Found found, List<SplitReport> reports) {
    Split first = reports.get(0).split();
    first.layout().notice().ifPresent(notice -> notify(first, notice));
    if (first.file().encoding().equals(Encodings.WINDOWS_1252) && options.encoding().isEmpty()) {
      notify(first, "it is not UTF-8, and is read as Windows-1252 (encoding, --encoding).");
    }
    Profile profile = new Profile("");
    List<AlignedSplit> splits = new ArrayList<>();
    RowWarnings warnings = new RowWarnings();
    long lines = first.layout().linesAbove();
    for (SplitReport report : reports) {
      BadRow problem = report.problem();
      if (problem != null && (report.stopped() || options.badRows().isEmpty())) {
        throw problem.refusal(found.file().location(), lines + report.problemLine() + 1);
      }
      splits.add(new AlignedSplit(report.split(), lines, report.rows(), report.badRows()));
      profile.add(report.profile());
      warnings.add(report.warnings(), lines);
      lines += report.lines();
    }
    warnings.notices().forEach(notice -> notify(first, notice));
    List<Profile> columns = List.copyOf(profile.fields());
    long rows = splits.stream().mapToLong(AlignedSplit::rows).sum();
    if (first.layout() instanceof CsvLayout csv && rows > 0) {
      TotalsRow.noticeOfFirst(csv.firstRow(), columns, rows)
          .ifPresent(notice -> notify(first, notice));
    }
    TotalsRow.notice(warnings.lastRows(), columns, rows, options.skipFooter())
        .ifPresent(notice -> notify(first, notice));
    long skipped = reports.stream().mapToLong(SplitReport::nullRowsSkipped).sum();
    if (skipped > 0) {
      notify(
          first,
          (skipped == 1 ? "1 row has no value, and is" : skipped + " rows have no value, and are")
              + " skipped (keepBlankRows, --keep-blank-rows).");
    }
    profile.dropVoidColumns();
    return new ProfiledFile(found, splits, profile);
  }

  private static void notify(Split split, String notice) {
    LOG.warn("{}: {}", split.file().location(), notice);
  }
}
