package dev.raylake.iceberg.internal;

import dev.raylake.storage.internal.Location;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.ThreadPools;

/**
 * The threads on which a scan reads manifests. Iceberg has one for each core, which is too few to
 * wait for an object store.
 */
final class ManifestThreads {
  static final int FOR_OBJECT_STORES = 16;

  private static final ThreadPoolExecutor REMOTE =
      new ThreadPoolExecutor(
          FOR_OBJECT_STORES,
          FOR_OBJECT_STORES,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          work -> {
            Thread thread = new Thread(work, "raylake-manifests");
            thread.setDaemon(true);
            return thread;
          });

  static {
    REMOTE.allowCoreThreadTimeOut(true);
  }

  private ManifestThreads() {}

  static ExecutorService of(TableMetadata table) {
    return Location.parseVerbatim(table.location()).isLocal()
            || ThreadPools.WORKER_THREAD_POOL_SIZE >= FOR_OBJECT_STORES
        ? ThreadPools.getWorkerPool()
        : REMOTE;
  }
}
