package dev.raylake.api;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The options of formats that keep a schema and a history. Immutable and thread-safe. */
public abstract class TableWriteOptions extends WriteOptions {
  private final SchemaMode schemaMode;
  private final @Nullable WriteId writeId;
  private final Map<String, String> tableProperties;
  private final Map<String, String> commitMetadata;

  protected TableWriteOptions(TableBuilder<?> builder) {
    super(builder);
    schemaMode = builder.schemaMode;
    writeId = builder.writeId;
    tableProperties = Map.copyOf(builder.tableProperties);
    commitMetadata = Map.copyOf(builder.commitMetadata);
    if (schemaMode == SchemaMode.OVERWRITE && mode() != SaveMode.OVERWRITE) {
      throw new InvalidInputException(
          "Schema mode overwrite needs mode overwrite: rows that stay would not fit the new schema.");
    }
  }

  public final SchemaMode schemaMode() {
    return schemaMode;
  }

  public final Optional<WriteId> writeId() {
    return Optional.ofNullable(writeId);
  }

  public final Map<String, String> tableProperties() {
    return tableProperties;
  }

  public final Map<String, String> commitMetadata() {
    return commitMetadata;
  }

  /** Collects options. Not thread-safe. */
  public abstract static class TableBuilder<B extends TableBuilder<B>> extends Builder<B> {
    private SchemaMode schemaMode = SchemaMode.MERGE;
    private @Nullable WriteId writeId;
    private final Map<String, String> tableProperties = new HashMap<>();
    private final Map<String, String> commitMetadata = new HashMap<>();

    protected TableBuilder() {}

    /** Sets what happens to columns that the table lacks. The default is to add them. */
    public final B schemaMode(SchemaMode schemaMode) {
      this.schemaMode = requireNonNull(schemaMode);
      return self();
    }

    /** Names the write, with version 0: running it again, even at the same time, adds nothing. */
    public final B writeId(String name) {
      return writeId(name, 0);
    }

    /**
     * Names the write. It is skipped if the table has this version of the name, or a higher one.
     */
    public final B writeId(String name, long version) {
      this.writeId = new WriteId(name, version);
      return self();
    }

    /** Sets a table property, in the same commit as the rows. */
    public final B tableProperty(String key, String value) {
      tableProperties.put(requireNonNull(key), requireNonNull(value));
      return self();
    }

    /** Adds an entry of the caller's own to the commit's record in the table's history. */
    public final B commitMetadata(String key, String value) {
      commitMetadata.put(requireNonNull(key), requireNonNull(value));
      return self();
    }
  }
}
