package dev.raylake.columnar.internal.spill;

/** How much of the heap one structure of a task may fill, with a task on every core. */
public final class TaskMemory {
  private static final long LEAST = 2 << 20;

  private TaskMemory() {}

  /**
   * Returns the room for buffered rows. Joining them holds them twice, and a task has a few
   * buffers.
   */
  public static long forRows() {
    return share(10, 48 << 20);
  }

  /** Returns the room for the row groups of all files that a task has open. */
  public static long forOpenFiles() {
    return share(3, 160 << 20);
  }

  /** Returns the room for the pages and dictionaries of the row group that a task reads. */
  public static long forDecoding() {
    return share(6, 256 << 20);
  }

  private static long share(int parts, long most) {
    Runtime runtime = Runtime.getRuntime();
    return Math.max(
        LEAST, Math.min(most, runtime.maxMemory() / runtime.availableProcessors() / parts));
  }
}
