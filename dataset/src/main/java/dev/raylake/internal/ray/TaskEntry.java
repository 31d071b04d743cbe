package dev.raylake.internal.ray;

import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RemoteTask;
import dev.raylake.api.TaskContext;
import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** The one function that Ray runs for every task. */
public final class TaskEntry {
  /** What a task knows about itself. */
  public record Context(int taskIndex, int attempt, BufferAllocator allocator)
      implements TaskContext {}

  private TaskEntry() {}

  record Call(RemoteTask<?> task, int index, int attempt, UUID id) implements Serializable {}

  /** The attempts that run in this JVM. */
  private static final Map<UUID, Thread> RUNNING = new ConcurrentHashMap<>();

  /** The threads of this JVM that wait for attempts, until those have ended. */
  static final Map<UUID, Thread> WAITING = new ConcurrentHashMap<>();

  /** Interrupts an attempt of embedded Ray. Ray gives Java no way to cancel one on a cluster. */
  static void cancel(UUID attempt) {
    RUNNING.computeIfPresent(
        attempt,
        (same, thread) -> {
          thread.interrupt();
          return thread;
        });
  }

  public static byte[] run(byte[] payload) {
    return Reply.of(
        () -> {
          Call call = (Call) Payloads.read(payload);
          RUNNING.put(call.id, Thread.currentThread());
          try (BufferAllocator allocator = new RootAllocator()) {
            Object result = call.task.run(new Context(call.index, call.attempt, allocator));
            if (allocator.getAllocatedMemory() > 0) {
              throw new InvalidInputException(
                  "Task "
                      + call.index
                      + " left "
                      + allocator.getAllocatedMemory()
                      + " bytes of Arrow memory allocated. Close every vector that a function or sink makes and does not return.");
            }
            return result;
          } finally {
            RUNNING.remove(call.id);
            java.util.concurrent.locks.LockSupport.unpark(WAITING.remove(call.id));
            boolean unused = Thread.interrupted();
          }
        });
  }
}
