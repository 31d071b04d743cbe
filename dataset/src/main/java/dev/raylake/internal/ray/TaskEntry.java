package dev.raylake.internal.ray;

import dev.raylake.api.InvalidInputException;
import dev.raylake.api.RemoteTask;
import dev.raylake.api.TaskContext;
import java.io.Serializable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** The one function that Ray runs for every task. */
public final class TaskEntry {
  /** What a task knows about itself. */
  public record Context(int taskIndex, int attempt, BufferAllocator allocator)
      implements TaskContext {}

  private TaskEntry() {}

  record Call(RemoteTask<?> task, int index, int attempt) implements Serializable {}

  public static byte[] run(byte[] payload) {
    return Reply.of(
        () -> {
          Call call = (Call) Payloads.read(payload);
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
          }
        });
  }
}
