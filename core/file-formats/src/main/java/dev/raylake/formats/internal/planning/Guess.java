package dev.raylake.formats.internal.planning;

import dev.raylake.api.RaylakeException;
import dev.raylake.api.TaskContext;
import java.io.Serializable;
import java.util.List;

/**
 * A source whose types are guessed, for one write that applies no function to its rows. Its tasks
 * report what they find, and nothing may be committed before {@link #confirm} has returned.
 */
public interface Guess extends AdaptiveSource {
  /** The context of a task that reads a guess. It takes what the task finds to the driver. */
  interface Findings extends TaskContext {
    void add(Serializable finding);
  }

  /** Says that a write must start again without the guess. */
  final class Withdrawn extends RaylakeException {
    private static final long serialVersionUID = 1L;

    public Withdrawn(String reason) {
      super(reason);
    }
  }

  /** Returns about how many rows there are. */
  long estimatedRows();

  /**
   * Takes the findings of all tasks, in their order.
   *
   * @throws Withdrawn unless the rows that were read are those that certain types would give
   */
  void confirm(List<Serializable> findings, PlanningRunner runner);

  /** Says that the write's coming failure has nothing to do with the guess. */
  void forbidSecondAttempt();
}
