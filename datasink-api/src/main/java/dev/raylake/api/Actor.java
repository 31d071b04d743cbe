package dev.raylake.api;

import java.io.Serializable;

/**
 * An object that lives in one Ray actor for the length of a write and answers one call at a time.
 * If its process dies, it starts again from the state in which it was {@linkplain
 * WriteContext#startActor started}, and a call in flight is repeated.
 *
 * <p>The handle that {@code startActor} returns has this type too. It is thread-safe, and may be
 * kept in a sink's field to reach the tasks.
 */
@FunctionalInterface
public interface Actor<Q extends Serializable, A extends Serializable> extends Serializable {
  A call(Q request);
}
