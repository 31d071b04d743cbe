package dev.raylake;

import java.io.Serializable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Turns one Arrow batch into another, inside a Ray task. It is serialized with all that it
 * captures, and each task gets its own copy. It may be called again for the same rows if a task is
 * rerun.
 */
@FunctionalInterface
public interface BatchFunction extends Serializable {
  /**
   * Returns {@code batch} itself, changed or not, or a new one, which may share vectors with it.
   * Raylake closes both. Anything else that the function allocates, it must close.
   *
   * @throws Exception to fail the job, with nothing committed
   */
  VectorSchemaRoot apply(VectorSchemaRoot batch, BufferAllocator allocator) throws Exception;
}
