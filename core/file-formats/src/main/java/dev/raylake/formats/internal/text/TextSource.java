package dev.raylake.formats.internal.text;

import static java.util.stream.Collectors.toSet;

import dev.raylake.api.InvalidInputException;
import dev.raylake.api.ReadTask;
import dev.raylake.api.internal.Packing;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.block.Constant;
import dev.raylake.columnar.internal.cast.SchemaUnion;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.formats.internal.files.HivePartitions;
import dev.raylake.formats.internal.files.SourceFiles;
import dev.raylake.formats.internal.planning.AdaptiveSource;
import dev.raylake.formats.internal.planning.PlanningRunner;
import dev.raylake.formats.internal.text.input.TextFile;
import dev.raylake.formats.internal.text.input.TextLimits;
import dev.raylake.formats.internal.text.input.TextSettings;
import dev.raylake.formats.internal.text.json.JsonLayout;
import dev.raylake.formats.internal.text.types.Profile;
import dev.raylake.formats.internal.text.types.TypeInference;
import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;

/** CSV or JSON files as a source. They are read once when it is made, to find their types. */
public final class TextSource implements AdaptiveSource {

  /** The kinds of text. */
  public enum Format {
    CSV,
    JSON
  }

  /** All that does not depend on the table that the rows go to. */
  private record Files(
      Storage storage,
      TextSettings options,
      Format format,
      List<ProfiledFile> files,
      Profile profile,
      TypeInference inference,
      HivePartitions folders) {}

  private final Files profiled;
  private final List<SplitReader> readers = new ArrayList<>();
  private final List<Column> columns;

  /** Whether the types were not all inferred, so that a value may fail to fit. */
  private final boolean imposed;

  /** The columns that the destination does not have yet, whose types are inferred. */
  private final List<Column> unasked;

  private volatile long rowsSetAside;

  public static TextSource profile(
      Storage storage,
      List<SourceFiles.Found> found,
      Format format,
      TextSettings options,
      PlanningRunner runner,
      ProfilingProgress progress) {
    options
        .badRows()
        .map(Location::parse)
        .filter(file -> found.stream().anyMatch(source -> source.file().location().equals(file)))
        .ifPresent(
            file -> {
              throw new InvalidInputException(
                  "Bad rows cannot go to " + file + ", which is among the files to read.");
            });
    if (format == Format.JSON && options.skipFooter() > 0) {
      throw new InvalidInputException(
          "Only a CSV file has a footer to skip (skipFooter, --skip-footer).");
    }
    return of(
        storage,
        found,
        format,
        options,
        new ProfilingPass(storage, options, format, runner, progress).run(found));
  }

  /** Takes what the first pass found, and gives the warnings about types. */
  static TextSource of(
      Storage storage,
      List<SourceFiles.Found> found,
      Format format,
      TextSettings options,
      List<ProfiledFile> files) {
    TextSource source = unchecked(storage, found, format, options, files);
    options
        .columnTypes()
        .keySet()
        .forEach(name -> Column.require(source.columns, name, "The column"));
    TypeWarnings.warn(source.columns, files, source.profiled.profile, options);
    for (ProfiledFile file : files) {
      source.requireSharedName(
          file,
          files.get(0).profile().fields().stream().map(field -> field.name).toList(),
          files.get(0).found().file().location());
    }
    return source;
  }

  /** Infers the types, and warns of nothing. */
  static TextSource unchecked(
      Storage storage,
      List<SourceFiles.Found> found,
      Format format,
      TextSettings options,
      List<ProfiledFile> files) {
    if (files.isEmpty()) {
      throw new InvalidInputException(
          found.get(0).file().location()
              + " is empty"
              + (found.size() > 1 ? ", as are all other files." : "."));
    }
    Profile all = new Profile("");
    for (ProfiledFile file : files) {
      all.add(file.profile());
    }
    if (all.leafCount() > TextLimits.COLUMNS) {
      throw new InvalidInputException(
          "Cannot read "
              + files.get(0).found().file().location()
              + ": "
              + TextLimits.tooManyColumns().problem
              + " Each field of a nested object counts as one.");
    }
    TypeInference inference = new TypeInference(options);
    files.forEach(
        file ->
            inference.add(
                file.profile(),
                all,
                SplitReader.evidence(options, file.splits().get(0), file.profile())));
    return new TextSource(
        new Files(storage, options, format, files, all, inference, new HivePartitions(found)),
        List.of());
  }

  @Override
  public void requireSharedName(List<Column> table) {
    profiled.files.forEach(file -> requireSharedName(file, Column.names(table), "the table"));
  }

  /**
   * A header with no known name is most likely a title, or the first row of a file without a
   * header.
   */
  private void requireSharedName(ProfiledFile file, List<String> names, Object owner) {
    if (profiled.format == Format.CSV
        && profiled.options.headerLine().isEmpty()
        && !names.isEmpty()
        && names.stream().noneMatch(name -> file.profile().find(name).marks != 0)) {
      throw new InvalidInputException(
          "The header of "
              + file.found().file().location()
              + " has no name in common with "
              + owner
              + ". If the file has none, name its columns (columnNames, --column-names); else give its line (headerLine, --header-line).");
    }
  }

  @Override
  public Optional<Location> badRowFile() {
    return profiled.options.badRows().map(Location::parse);
  }

  /** Tells JSON from CSV, for a file whose name says neither. */
  public static boolean startsLikeJson(Storage storage, FileInfo file) {
    return JsonLayout.startsWithObjects(
        TextFile.inspect(storage, file, Optional.empty()).sample(storage, 0));
  }

  private TextSource(Files profiled, List<Column> wanted) {
    this.profiled = profiled;
    List<Column> own = profiled.inference.columns(wanted);
    List<Column> union = own;
    Set<String> truncated = TypeInference.truncated(wanted);
    Map<List<Column>, List<Column>> shared = new HashMap<>();
    for (ProfiledFile file : profiled.files) {
      Set<String> names =
          file.profile().fields().stream().map(field -> Profile.key(field.name)).collect(toSet());
      List<Column> inFile =
          names.size() == own.size()
              ? own
              : shared.computeIfAbsent(
                  own.stream()
                      .filter(column -> names.contains(Profile.key(column.name())))
                      .toList(),
                  same -> same);
      List<Constant> constants =
          profiled.folders.of(file.found(), inFile).stream().map(this::typed).toList();
      union = SchemaUnion.of(union, constants.stream().map(Constant::column).toList());
      file.splits()
          .forEach(
              split ->
                  readers.add(
                      new SplitReader(
                          profiled.storage,
                          profiled.options,
                          split,
                          inFile,
                          file.profile(),
                          profiled.profile,
                          constants,
                          truncated)));
    }
    this.columns = union;
    var inWanted = Column.finder(wanted);
    this.unasked = own.stream().filter(column -> inWanted.applyAsInt(column.name()) < 0).toList();
    this.imposed =
        !profiled.options.columnTypes().isEmpty()
            || !types(own).equals(types(profiled.inference.columns(List.of())));
  }

  private static List<String> types(List<Column> columns) {
    return columns.stream().map(column -> column.type().toString()).toList();
  }

  /** Gives a folder's value the type that the options ask for. */
  private Constant typed(Constant folder) {
    String name = folder.column().name();
    return TypeInference.declaredType(profiled.options, name)
        .or(
            () ->
                profiled.options.allText()
                    ? Optional.of(DataType.of(Kind.STRING))
                    : Optional.empty())
        .map(folder::as)
        .orElse(folder);
  }

  @Override
  public Optional<Schema> schema() {
    return columns.isEmpty() ? Optional.empty() : Optional.of(ArrowTypes.toSchema(columns));
  }

  @Override
  public TextSource expecting(List<Column> wanted) {
    return new TextSource(profiled, wanted);
  }

  @Override
  public long rowsSetAside() {
    return rowsSetAside;
  }

  @Override
  public List<ReadTask> plan(PlanningRunner runner) {
    warnOfFineTimes();
    List<Long> bad =
        badRowFile()
            .map(
                file ->
                    BadRowFile.write(
                        file,
                        profiled.options.keepsEarlierBadRows(),
                        profiled.storage,
                        readers,
                        reader -> imposed || reader.aligned().badRows() > 0,
                        runner))
            .orElse(Collections.nCopies(readers.size(), 0L));
    rowsSetAside = bad.stream().mapToLong(Long::longValue).sum();
    return tasks(
        runner,
        share ->
            share.stream()
                .mapToLong(
                    i ->
                        readers.get(i).aligned().rows()
                            + readers.get(i).aligned().badRows()
                            - bad.get(i))
                .sum());
  }

  void warnOfFineTimes() {
    TypeWarnings.warnOfFineTimes(unasked, profiled.profile, profiled.options);
  }

  List<Column> columns() {
    return columns;
  }

  List<SplitReader> readers() {
    return readers;
  }

  /** Shares the readers out. */
  List<ReadTask> tasks(PlanningRunner runner, ToLongFunction<List<Integer>> rowCount) {
    List<Integer> all = IntStream.range(0, readers.size()).boxed().toList();
    return Packing.pack(all, i -> TextTask.bytesOf(readers.get(i)), runner.parallelism()).stream()
        .<ReadTask>map(
            share ->
                new TextTask(
                    columns,
                    share.stream().map(readers::get).toList(),
                    rowCount.applyAsLong(share)))
        .toList();
  }

  @Override
  public String toString() {
    return "Read "
        + profiled.format
        + ": "
        + SourceFiles.describe(profiled.files.stream().map(ProfiledFile::found).toList());
  }
}
