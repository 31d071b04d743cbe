package dev.raylake.internal.ray;

import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RaylakeException;
import java.io.Serializable;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A result or a failure, as a value. An exception that is thrown into Ray hangs the caller. */
record Reply(@Nullable Object result, @Nullable Throwable failure) implements Serializable {

  static byte[] of(Callable<Object> work) {
    try {
      return Payloads.write(new Reply(work.call(), null));
    } catch (Throwable failure) {
      try {
        return Payloads.write(new Reply(null, failure));
      } catch (InvalidInputException unserializable) {
        RuntimeException plain =
            failure instanceof InvalidInputException
                ? new InvalidInputException(String.valueOf(failure.getMessage()))
                : new RaylakeException(failure.toString());
        plain.setStackTrace(failure.getStackTrace());
        return Payloads.write(new Reply(null, plain));
      }
    }
  }

  /** Returns the result, or throws the failure of what {@code source} names. */
  static Object open(byte[] bytes, String source) {
    Reply reply = (Reply) Payloads.read(bytes);
    if (reply.failure instanceof RaylakeException known) {
      throw known;
    } else if (reply.failure != null) {
      throw new RaylakeException(source + " failed: " + reply.failure, reply.failure);
    } else if (reply.result == null) {
      throw new InvalidInputException(source + " returned null. It must return a value.");
    }
    return reply.result;
  }
}
