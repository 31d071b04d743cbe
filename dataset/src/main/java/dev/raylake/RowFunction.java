package dev.raylake;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A function of one row. It is serialized with all that it captures, and runs in Ray tasks. It runs
 * again if its task does, and should then give the same result. If it throws, the job fails.
 */
@FunctionalInterface
public interface RowFunction<T> extends Serializable {
  @Nullable T apply(Row row) throws Exception;
}
