package dev.raylake.api.internal;

/** A write's context that can join its tasks. */
public interface JoinsTasks {
  /**
   * Called as a write starts, asks for a single task if the input is small, as suits a sink whose
   * every task writes many files. It is granted if the input is known to be a few tens of megabytes
   * at most, no shuffle or user's function lies on the way, and the dataset's concurrency was not
   * set.
   */
  void preferOneTask();
}
