package dev.raylake.api;

import java.io.Serializable;

/** Work for one Ray task. It is run again if its worker dies, and its result must be small. */
@FunctionalInterface
public interface RemoteTask<R extends Serializable> extends Serializable {
  R run(TaskContext context);
}
