package dev.raylake.storage.internal;

/** The bytes of a file from {@code start} up to, but without, {@code end}. */
public record ByteRange(long start, long end) {
  public long length() {
    return end - start;
  }
}
