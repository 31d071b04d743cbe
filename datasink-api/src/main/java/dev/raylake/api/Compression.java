package dev.raylake.api;

/** A codec for Parquet pages. */
public enum Compression {
  NONE,
  SNAPPY,
  GZIP,
  ZSTD
}
