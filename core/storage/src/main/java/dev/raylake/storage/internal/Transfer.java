package dev.raylake.storage.internal;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A call to storage that runs beside its caller, who must {@link #await} it to learn of a failure.
 * Transfers never queue, so one may wait for another.
 */
public final class Transfer<T> {
  /** How many run in the background at once, in the whole process. */
  public static final int MAX_RUNNING =
      Math.max(64, 4 * Runtime.getRuntime().availableProcessors());

  private static final Semaphore SLOTS = new Semaphore(MAX_RUNNING);
  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          1,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          work -> {
            Thread thread = new Thread(work, "raylake-transfer");
            thread.setDaemon(true);
            return thread;
          });

  private static final ThreadLocal<@Nullable Transfer<?>> CURRENT = new ThreadLocal<>();

  private final FutureTask<T> result;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile @Nullable Transfer<?> awaited;

  private Transfer(Callable<T> call) {
    this.result = new FutureTask<>(call);
  }

  /** Returns a transfer that has ended with this result. */
  public static <T> Transfer<T> of(T result) {
    Transfer<T> transfer = new Transfer<>(() -> result);
    transfer.result.run();
    return transfer;
  }

  /**
   * Starts a call in the background. If too many run there, it makes the call before it returns.
   */
  public static <T> Transfer<T> start(Retry.Call<T> call) {
    Transfer<T> transfer = tryStart(call);
    if (transfer == null) {
      transfer = new Transfer<>(call::run);
      transfer.result.run();
    }
    return transfer;
  }

  /** Starts a call in the background, or returns null if too many run there. */
  public static <T> @Nullable Transfer<T> tryStart(Retry.Call<T> call) {
    if (!SLOTS.tryAcquire()) {
      return null;
    }
    Transfer<T> transfer =
        new Transfer<>(
            () -> {
              try {
                return call.run();
              } finally {
                SLOTS.release();
              }
            });
    try {
      THREADS.execute(transfer::runInBackground);
    } catch (RuntimeException | Error noThread) {
      SLOTS.release();
      throw noThread;
    }
    return transfer;
  }

  private void runInBackground() {
    CURRENT.set(this);
    try {
      result.run();
    } finally {
      CURRENT.remove();
    }
  }

  /**
   * Makes the next failure of the call final, and of any transfer that it waits for. A request that
   * is under way is left to end: if it were cut off, nobody would know whether it still takes
   * effect.
   */
  public void stopRetrying() {
    stopped.countDown();
    Transfer<?> inner = awaited;
    if (inner != null) {
      inner.stopRetrying();
    }
  }

  /** Waits before another attempt. Returns false if this thread's transfer is to make none. */
  static boolean pause(Duration time) throws InterruptedException {
    Transfer<?> current = CURRENT.get();
    if (current != null) {
      return !current.stopped.await(time.toMillis(), TimeUnit.MILLISECONDS);
    }
    Thread.sleep(time.toMillis());
    return true;
  }

  /** Returns how many run in the background now. */
  public static int running() {
    return MAX_RUNNING - SLOTS.availablePermits();
  }

  public boolean isDone() {
    return result.isDone();
  }

  /** Waits for the call, and returns or throws what it did. An interrupt ends only the wait. */
  public T await() throws IOException {
    Transfer<?> outer = CURRENT.get();
    if (outer != null) {
      outer.awaited = this;
      if (outer.stopped.getCount() == 0) {
        stopRetrying();
      }
    }
    try {
      return result.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      } else if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      } else if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw new IOException(e.getCause());
    }
  }

  /** Waits for the call to end, through any interrupt, and returns whether it succeeded. */
  public boolean settle() {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          result.get();
          return true;
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException e) {
          return false;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
