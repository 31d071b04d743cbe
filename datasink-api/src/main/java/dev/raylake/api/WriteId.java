package dev.raylake.api;

import java.io.Serializable;

/**
 * Names a write so that repeating it adds nothing. A table remembers the highest version committed
 * under each name, and skips a write whose version is not higher.
 */
public record WriteId(String name, long version) implements Serializable {
  public WriteId {
    if (name.isBlank() || version < 0) {
      throw new InvalidInputException(
          "A write id needs a name and a version of 0 or more, not '"
              + name
              + ":"
              + version
              + "'.");
    }
  }
}
