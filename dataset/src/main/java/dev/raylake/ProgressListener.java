package dev.raylake;

/** Follows a write. It is called on the thread that started the write. */
@FunctionalInterface
public interface ProgressListener {
  /** Called before the first task and after each. The numbers fall if tasks have to be rerun. */
  void onProgress(int tasksDone, int tasks, long rows);

  /**
   * Called many times a second as rows pass, and also while text files are first read. The rows
   * start from 0 again with each pass. On a cluster they grow only as tasks end.
   *
   * @param done an estimate of the share of the pass that is done, from 0 to 1
   */
  default void onRows(long rows, double done) {}
}
