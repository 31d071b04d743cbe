package dev.raylake.internal.ray;

import static java.util.Objects.requireNonNull;

import dev.raylake.api.RaylakeException;
import dev.raylake.api.RemoteTask;
import io.ray.api.ObjectRef;
import io.ray.api.Ray;
import io.ray.api.exception.RayException;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs tasks on Ray, a bounded number at a time, and resubmits those whose worker died, which Ray
 * never does for Java. It returns or throws only once every started task has ended.
 */
public final class TaskRunner {
  private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);
  private static final int POLL_MILLIS = 500;

  /** Called on the driver's thread as a run goes on. */
  public interface Observer<R> {
    void finished(int index, R result);

    default void beforeRetry(int index) {}
  }

  private final RaySession session;
  private final TaskSettings settings;
  private final String name;
  private final Map<Integer, Integer> attempts = new HashMap<>();
  private boolean warned;

  /** Makes a runner for one job, in which an index always means the same task. */
  public TaskRunner(RaySession session, TaskSettings settings, String name) {
    this.session = session;
    this.settings = settings;
    this.name = name;
  }

  /** Returns how many tasks can run at once on the nodes that there are now. */
  public int parallelism() {
    boolean embedded = session.isEmbedded();
    if (embedded && settings.concurrency() > 0) {
      return settings.concurrency();
    }
    Map<String, Double> needed =
        embedded ? Map.of("CPU", settings.resources().getOrDefault("CPU", 1.0)) : resources();
    int slots =
        session.nodes().stream()
            .mapToInt(
                node ->
                    needed.entrySet().stream()
                        .mapToInt(
                            need -> (int) (node.getOrDefault(need.getKey(), 0.0) / need.getValue()))
                        .min()
                        .orElse(0))
            .sum();
    if (slots == 0 && !embedded && !warned) {
      warned = true;
      LOG.warn(
          "{} waits for a node with {}. The cluster has none now.", name, new TreeMap<>(needed));
    }
    return Math.max(
        1, settings.concurrency() > 0 ? Math.min(slots, settings.concurrency()) : slots);
  }

  private Map<String, Double> resources() {
    return (settings.onDriverNode() && !session.isEmbedded()
            ? settings.withResource(session.driverNodeResource(), 0.001)
            : settings)
        .resources();
  }

  public <R extends Serializable> List<R> run(List<? extends RemoteTask<R>> tasks) {
    Map<Integer, R> results = new TreeMap<>();
    this.<R>run(IntStream.range(0, tasks.size()).boxed().toList(), tasks::get, results::put);
    return List.copyOf(results.values());
  }

  @SuppressWarnings("unchecked") // A reply holds what its task returned.
  public <R extends Serializable> void run(
      Collection<Integer> indexes, IntFunction<RemoteTask<R>> tasks, Observer<R> observer) {
    Deque<Integer> waiting = new ArrayDeque<>(indexes);
    Map<ObjectRef<byte[]>, Integer> running = new HashMap<>();
    Map<Integer, Integer> deaths = new HashMap<>();
    try {
      while (!waiting.isEmpty() || !running.isEmpty()) {
        // One more than fits tells an autoscaler that there is demand.
        int window =
            waiting.isEmpty()
                ? 0
                : parallelism() + (session.isEmbedded() || settings.concurrency() > 0 ? 0 : 1);
        while (!waiting.isEmpty() && running.size() < window) {
          int index = waiting.remove();
          running.put(submit(tasks.apply(index), index), index);
        }
        for (ObjectRef<byte[]> done :
            Ray.wait(List.copyOf(running.keySet()), 1, POLL_MILLIS).getReady()) {
          int index = requireNonNull(running.remove(done));
          byte[] reply;
          try {
            reply = RaySession.fetch(done);
          } catch (RayException e) {
            requireAnotherAttempt(index, deaths.merge(index, 1, Integer::sum), e);
            observer.beforeRetry(index);
            waiting.addFirst(index);
            continue;
          }
          observer.finished(index, (R) Reply.open(reply, "Task " + index + " of " + name));
        }
        if (Thread.currentThread().isInterrupted()) {
          throw new RaylakeException(name + " was interrupted.");
        }
      }
    } finally {
      awaitEnd(List.copyOf(running.keySet()));
    }
  }

  private ObjectRef<byte[]> submit(RemoteTask<?> task, int index) {
    byte[] payload =
        Payloads.write(new TaskEntry.Call(task, index, attempts.merge(index, 1, Integer::sum) - 1));
    return Ray.task(TaskEntry::run, payload)
        .setName(name + "[" + index + "]")
        .setResources(resources())
        .remote();
  }

  private void requireAnotherAttempt(int index, int deaths, RayException cause) {
    if (deaths >= settings.maxAttempts()) {
      throw new RaylakeException(
          "Task "
              + index
              + " of "
              + name
              + " lost its worker "
              + deaths
              + " times. It may run out of memory; the worker logs in Ray's session folder tell.",
          cause);
    }
    LOG.warn("Task {} of {} lost its worker, and runs again.", index, name);
  }

  /** A task that still ran could write a file after its write has cleaned up. */
  private static void awaitEnd(List<ObjectRef<byte[]>> running) {
    boolean interrupted = Thread.interrupted();
    for (List<ObjectRef<byte[]>> left = running;
        !left.isEmpty();
        interrupted |= Thread.interrupted()) {
      left = Ray.wait(left, left.size(), POLL_MILLIS).getUnready();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
