package dev.raylake.api;

/** What a write does if its columns differ from an existing table's. */
public enum SchemaMode {
  /** Adds new columns, nested ones too, in the same commit as the rows. */
  MERGE,
  /** Refuses a column that the table lacks. */
  ERROR,
  /** Replaces the table's schema. Needs {@link SaveMode#OVERWRITE}. */
  OVERWRITE
}
