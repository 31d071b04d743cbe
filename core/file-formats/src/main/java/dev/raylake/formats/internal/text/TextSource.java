package dev.raylake.formats.internal.text;

import static java.util.stream.Collectors.toSet;

import dev.raylake.api.Block;
import dev.raylake.api.Cursor;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.ReadTask;
import dev.raylake.api.TaskContext;
import dev.raylake.api.internal.Cursors;
import dev.raylake.api.internal.Packing;
import dev.raylake.api.internal.SizedRead;
import dev.raylake.columnar.internal.arrow.ArrowTypes;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.block.Constant;
import dev.raylake.columnar.internal.cast.Cast;
import dev.raylake.columnar.internal.cast.SchemaUnion;
import dev.raylake.columnar.internal.values.Batch;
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
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;

/** CSV or JSON files as a source. They are read once when it is made, to find their types. */
public final class TextSource implements AdaptiveSource {
  /** Tasks are sized by the Parquet that they write, which is about a third of the text. */
  private static final int SHRINKAGE = 3;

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
    List<ProfiledFile> files =
        new ProfilingPass(storage, options, format, runner, progress).run(found);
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
    TextSource source =
        new TextSource(
            new Files(storage, options, format, files, all, inference, new HivePartitions(found)),
            List.of());
    options
        .columnTypes()
        .keySet()
        .forEach(name -> Column.require(source.columns, name, "The column"));
    TypeWarnings.warn(source.columns, files, all, options);
    for (ProfiledFile file : files) {
      source.requireSharedName(
          file,
          files.get(0).profile().fields().stream().map(field -> field.name).toList(),
          files.get(0).found().file().location());
    }
    return source;
  }

  /** Refuses files whose guessed header has none of a table's names. */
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
  public AdaptiveSource expecting(List<Column> wanted) {
    return new TextSource(profiled, wanted);
  }

  @Override
  public long rowsSetAside() {
    return rowsSetAside;
  }

  @Override
  public List<ReadTask> plan(PlanningRunner runner) {
    TypeWarnings.warnOfFineTimes(unasked, profiled.profile, profiled.options);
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
    List<Integer> all = IntStream.range(0, readers.size()).boxed().toList();
    return Packing.pack(
            all, i -> readers.get(i).aligned().split().cost() / SHRINKAGE, runner.parallelism())
        .stream()
        .<ReadTask>map(
            share ->
                new Task(
                    columns,
                    share.stream().map(readers::get).toList(),
                    share.stream()
                        .mapToLong(
                            i ->
                                readers.get(i).aligned().rows()
                                    + readers.get(i).aligned().badRows()
                                    - bad.get(i))
                        .sum()))
        .toList();
  }

  private record Task(List<Column> columns, List<SplitReader> readers, long rows)
      implements SizedRead {
    @Override
    public long bytes() {
      return SizedRead.bytesOf(readers, reader -> reader.aligned().split().cost() / SHRINKAGE);
    }

    @Override
    public OptionalLong rowCount() {
      return OptionalLong.of(rows);
    }

    @Override
    public Cursor<Block> read(TaskContext context) {
      return Cursors.flatMap(
          Cursor.of(readers),
          (SplitReader reader) -> {
            Cast cast =
                new Cast(
                    Stream.concat(
                            reader.columns().stream(),
                            reader.constants().stream().map(Constant::column))
                        .toList(),
                    columns,
                    false);
            return Cursors.<Batch, Block>map(
                reader.open((row, line, text) -> {}),
                batch ->
                    cast.apply(
                        Constant.append(
                            ColumnBlock.of(reader.columns(), batch, context.allocator()),
                            reader.constants())));
          });
    }
  }

  @Override
  public String toString() {
    return "Read "
        + profiled.format
        + ": "
        + SourceFiles.describe(profiled.files.stream().map(ProfiledFile::found).toList());
  }
}
