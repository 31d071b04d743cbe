package dev.raylake;

/** Follows a write. It is called on the thread that started the write. */
@FunctionalInterface
public interface ProgressListener {
  /** Called before the first task and after each. The numbers fall if tasks have to be rerun. */
  void onProgress(int tasksDone, int tasks, long rows);
}
