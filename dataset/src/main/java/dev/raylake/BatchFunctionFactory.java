package dev.raylake;

import java.io.Serializable;

/** Sets up a function that is costly to make, such as one that holds a model or a connection. */
@FunctionalInterface
public interface BatchFunctionFactory extends Serializable {
  /**
   * Runs once in each actor, and again if that actor is restarted. The function that it returns is
   * never serialized, and gets one batch at a time.
   *
   * @throws Exception to fail the job, with nothing committed
   */
  BatchFunction create() throws Exception;
}
