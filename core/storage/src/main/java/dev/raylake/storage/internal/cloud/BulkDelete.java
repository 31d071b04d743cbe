package dev.raylake.storage.internal.cloud;

import dev.raylake.api.RaylakeException;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Prefetcher;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/**
 * Deletes many objects with each request. It leaves every key that the store does not confirm to a
 * single delete, which has its own retries, credentials and error.
 */
record BulkDelete(CloudStorage storage) {
  /** Fewer are deleted as quickly side by side. */
  private static final int LEAST_KEYS = 8;

  /** S3 counts each key against its limit of 3,500 writes a second. */
  private static final int REQUESTS_AT_ONCE = 4;

  /** The keys that an XML parser might change, and so turn into those of other objects. */
  private static final Pattern UNSAFE_IN_XML = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Cn}]|^\\s|\\s$");

  /** Returns the files that may be left. */
  List<Location> run(List<Location> files) throws IOException {
    Set<Location> gone = ConcurrentHashMap.newKeySet();
    Map<List<String>, List<Location>> byBucket =
        files.stream()
            .filter(file -> !UNSAFE_IN_XML.matcher(CloudStorage.key(file)).find())
            .collect(Collectors.groupingBy(file -> List.of(file.scheme(), file.authority())));
    for (List<Location> inBucket : byBucket.values()) {
      int step =
          inBucket.size() < LEAST_KEYS
              ? 1
              : storage.send(storage.metadata(), inBucket.get(0), ObjectStore::keysPerDelete);
      if (step > 1) {
        Prefetcher.forEach(
            IntStream.iterate(0, i -> i < inBucket.size(), i -> i + step)
                .mapToObj(i -> inBucket.subList(i, Math.min(inBucket.size(), i + step)))
                .toList(),
            REQUESTS_AT_ONCE,
            batch -> gone.addAll(delete(batch)));
      }
    }
    return files.stream().filter(file -> !gone.contains(file)).toList();
  }

  private List<Location> delete(List<Location> batch) throws IOException {
    try {
      Set<String> gone =
          storage.send(
              storage.metadata(),
              batch.get(0),
              store -> store.deleteAll(batch.stream().map(CloudStorage::key).toList()));
      return batch.stream().filter(file -> gone.contains(CloudStorage.key(file))).toList();
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException | RaylakeException e) {
      if (e instanceof StoreException answer && answer.isThrottling()) {
        // More requests would not fare better.
        throw answer;
      }
      // Some stores have no such request, and some catalogs sign none.
      LoggerFactory.getLogger(BulkDelete.class)
          .info("Deleting files one by one: {}", e.getMessage());
      return List.of();
    }
  }
}
