package dev.raylake.cli.internal;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * Turns the first Ctrl-C into an interrupt, so that a write can clean up. The second ends the JVM.
 */
final class Interrupts {
  static final int EXIT_STATUS = 130;

  private static final AtomicBoolean RECEIVED = new AtomicBoolean();

  private Interrupts() {}

  /**
   * A shutdown hook would not do: Ray's own runs beside it, and ends the tasks that it must wait
   * for.
   */
  static void sendTo(Thread thread) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object onSignal =
          java.lang.reflect.Proxy.newProxyInstance(
              Interrupts.class.getClassLoader(),
              new Class<?>[] {handler},
              (self, method, arguments) -> {
                if (RECEIVED.getAndSet(true)) {
                  Runtime.getRuntime().halt(EXIT_STATUS);
                }
                System.err.println(
                    "raylake: stopping. Press Ctrl-C again to quit without cleaning up.");
                thread.interrupt();
                return null;
              });
      for (String name : List.of("INT", "TERM")) {
        signal
            .getMethod("handle", signal, handler)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), onSignal);
      }
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(Interrupts.class).info("Ctrl-C will not clean up on this JVM.", e);
    }
  }

  static boolean received() {
    return RECEIVED.get();
  }
}
