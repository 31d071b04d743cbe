package dev.raylake.cli.internal;

import dev.raylake.Dataset;
import dev.raylake.LakeTable;
import dev.raylake.NewFiles;
import dev.raylake.Raylake;
import dev.raylake.api.CommitConflictException;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.TableVersion;
import dev.raylake.api.WriteSummary;
import dev.raylake.tables.internal.sink.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that name the rows to write or merge: files, or one state of a table. */
final class Sources {
  /** How often new files are listed and loaded while other writers come first. */
  private static final int MAX_LOADS = 10;

  @Parameters(
      paramLabel = "SOURCE",
      arity = "1..*",
      description = "A file, folder, glob, URI, table or jdbc:URL.")
  private List<String> sources = new ArrayList<>();

  @Option(
      names = "--source-version",
      paramLabel = "N",
      description = "Read this Delta version or Iceberg snapshot of a source table.")
  private @Nullable Long version;

  @Option(
      names = "--source-timestamp",
      paramLabel = "TIME",
      description = "Read a source table as it was at this time.")
  private @Nullable String time;

  @Option(
      names = {"--source-branch", "--source-tag"},
      paramLabel = "NAME",
      description = "Read this branch or tag of an Iceberg source.")
  private @Nullable String reference;

  @Option(
      names = "--new-files-only",
      description =
          "Read only the files that the table has not loaded, and record them in the commit.")
  private boolean newFilesOnly;

  @Mixin private QueryFlags query = new QueryFlags();
  @Mixin private JdbcFlags database = new JdbcFlags();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "csv, json, parquet or arrow. Default: from the files.")
  private SourceFlags.@Nullable Format format;

  @Mixin private SourceFlags files = new SourceFlags();

  /** Passes the rows to a step that commits them to {@code target}, and returns what that did. */
  WriteSummary load(
      Raylake lake,
      ConnectionFlags connection,
      TableName target,
      Optional<String> branch,
      Output output,
      Function<Dataset, WriteSummary> commit) {
    UnaryOperator<Dataset> chosen = query.parse();
    boolean ofDatabase = sources.stream().anyMatch(JdbcFlags::isUrl);
    if (ofDatabase && (sources.size() > 1 || newFilesOnly || state() != TableVersion.latest())) {
      throw new InvalidInputException(
          "A database must be the only source, and has neither versions nor new files. Choose its rows in --query.");
    } else if (ofDatabase) {
      return commit.apply(chosen.apply(files.ofTable(database.read(lake, sources.get(0)))));
    }
    database.requireNone();
    if (!newFilesOnly) {
      files.readLazily();
      return commit.apply(chosen.apply(open(lake, connection)));
    } else if (tableAmongSources().isPresent() || state() != TableVersion.latest()) {
      throw new InvalidInputException(
          "--new-files-only needs files as its source. For what is new in a table, use raylake changes.");
    }
    LakeTable table = connection.table(lake, target);
    for (int attempt = 1; ; attempt++) {
      NewFiles arrived =
          branch
              .map(name -> table.newFilesOnBranch(name, paths()))
              .orElseGet(() -> table.newFiles(paths()));
      output.extraFields.put("newFiles", arrived.files().size());
      arrived.changed().forEach(output.extraFields.putArray("changedFiles")::add);
      try {
        return arrived.isEmpty()
            ? Summary.unchanged(OptionalLong.empty(), Map.of())
            : commit.apply(
                chosen.apply(
                    namedFormat()
                        .map(named -> files.readFolders(arrived, named))
                        .orElseGet(() -> files.read(arrived, format))));
      } catch (CommitConflictException lost) {
        if (attempt == MAX_LOADS) {
          throw lost;
        }
        LoggerFactory.getLogger(Sources.class)
            .info("Looking for new files again. {}", lost.getMessage());
      }
    }
  }

  private TableVersion state() {
    return VersionFlags.choose("--source-", version, time, reference);
  }

  private Optional<TableName> tableAmongSources() {
    return sources.stream()
        .flatMap(source -> TableName.tryParse(source).stream())
        .filter(name -> !name.isFolder())
        .findFirst();
  }

  /** Returns the format that a prefix such as {@code csv:} gives to all the files. */
  private Optional<TableName.Format> namedFormat() {
    List<TableName.Format> named =
        sources.stream()
            .flatMap(source -> TableName.tryParse(source).stream())
            .map(TableName::format)
            .distinct()
            .toList();
    if (named.size() > 1) {
      throw new InvalidInputException(
          "The sources must be in one format, not "
              + named.get(0).prefix()
              + " and "
              + named.get(1).prefix()
              + ".");
    }
    return named.stream().findFirst();
  }

  private String[] paths() {
    return sources.stream()
        .map(source -> TableName.tryParse(source).map(TableName::name).orElse(source))
        .toArray(String[]::new);
  }

  private Dataset open(Raylake lake, ConnectionFlags connection) {
    TableVersion state = state();
    Optional<TableName> table = tableAmongSources();
    if (table.isPresent() && sources.size() > 1) {
      throw new InvalidInputException("A table must be the only source.");
    } else if (table.isPresent()) {
      return files.ofTable(connection.table(lake, table.get()).read(state));
    } else if (state != TableVersion.latest()) {
      throw new InvalidInputException(
          "Files have no versions. To choose one, name the source as delta:PATH or iceberg:NAMESPACE.NAME.");
    }
    return namedFormat()
        .map(named -> files.readFolders(lake, named, paths()))
        .orElseGet(() -> files.read(lake, format, paths()));
  }
}
