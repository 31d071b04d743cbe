package dev.raylake.api;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * What the driver's steps of a {@link Datasink} can do. Valid during one write, on the thread that
 * calls those steps. Raylake implements this, and may add methods.
 */
public interface WriteContext {
  /** Returns the UUID that is made once for this write. */
  UUID writeUuid();

  /**
   * Returns the time that {@code current_timestamp} has in all expressions of this write. A context
   * that is not Raylake's and does not override this gives the time of the call.
   */
  default Instant startTime() {
    return Instant.now();
  }

  /** Returns the schema of all blocks, or empty if only running the tasks would show it. */
  Optional<Schema> schema();

  /**
   * Returns the sink that was given to the write. A sink that finds another one here is wrapped by
   * it.
   */
  Datasink<?> sink();

  /** Returns the sources that the rows come from. */
  List<Datasource> sources();

  /** Returns the options for object stores that Raylake was started with, secrets included. */
  Map<String, String> storageOptions();

  /**
   * Called from {@link Datasink#onWriteStart}, tells a source of text which types the destination
   * has, so that it parses columns of these names as such. {@link #schema} may change with it. Text
   * is parsed once, so of several destinations the first counts.
   */
  default void expect(Schema destination) {
    expect(destination, false);
  }

  /**
   * Like {@link #expect(Schema)}. If every destination sets {@code truncateTimes}, sources may
   * round times down to microseconds.
   */
  void expect(Schema destination, boolean truncateTimes);

  /**
   * Called from {@link Datasink#onWriteStart}, leaves out the tasks: nothing is read, and {@link
   * Datasink#onWriteComplete} follows with no results. That holds for the whole write, so a sink
   * that is wrapped leaves this call to {@link #sink}.
   */
  void skipTasks();

  /** Gives the keys of rows, inside a task. */
  @FunctionalInterface
  interface KeyFunction extends Serializable {
    /** Returns a block with one row of primitive columns for each of {@code rows}. */
    Block keysOf(Block rows, TaskContext context);
  }

  /**
   * Called from {@link Datasink#onWriteStart}, shuffles the rows so that those with equal keys
   * reach the same task.
   */
  void groupRowsBy(KeyFunction keys);

  /** Returns how many nodes the cluster has now; 1 for embedded Ray. */
  int nodeCount();

  /** Runs further Ray tasks, waits for all, and returns their results in order. */
  <R extends Serializable> List<R> runTasks(List<? extends RemoteTask<R>> tasks);

  /** Copies {@code actor} to a Ray actor, which ends with the write, and returns a handle to it. */
  <Q extends Serializable, A extends Serializable> Actor<Q, A> startActor(Actor<Q, A> actor);
}
