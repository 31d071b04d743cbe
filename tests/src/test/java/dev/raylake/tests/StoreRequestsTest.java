package dev.raylake.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.raylake.Raylake;
import dev.raylake.RaylakeOptions;
import dev.raylake.api.Expr;
import dev.raylake.api.SaveMode;
import dev.raylake.delta.DeltaConfig;
import dev.raylake.delta.DeltaWriteOptions;
import dev.raylake.storage.internal.CredentialBroker;
import dev.raylake.storage.internal.FileInfo;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.PendingFile;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.Transfer;
import dev.raylake.storage.internal.cloud.StorageSetup;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * How many requests go to a store, and what becomes of those that run side by side when it fails.
 */
class StoreRequestsTest extends OnEmbeddedRay {
  private static final DeltaConfig QUICK =
      DeltaConfig.builder()
          .commitMaxBackoff(Duration.ofMillis(1))
          .fileWriteMaxBackoff(Duration.ofMillis(1))
          .build();

  private final Minio minio = Minio.get();
  private final String key = UUID.randomUUID().toString();
  private final Location root = Location.parse("s3://lake/" + key);
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final FaultProxy proxy = new FaultProxy(minio.port);

  StoreRequestsTest() throws IOException {
    inject(line -> FaultProxy.Fault.NONE);
  }

  @AfterEach
  void nothingIsLeftRunning() throws IOException {
    proxy.close();
    assertThat(Transfer.running()).isZero();
  }

  private void inject(Function<String, FaultProxy.Fault> faults) {
    requests.clear();
    proxy.faults =
        line -> {
          requests.add(line);
          return faults.apply(line);
        };
  }

  private static Map<String, String> with(Map<String, String> options, String name, String value) {
    Map<String, String> changed = new HashMap<>(options);
    changed.put(name, value);
    return changed;
  }

  private Map<String, String> options() {
    return with(minio.options(), "AWS_ENDPOINT_URL", proxy.url());
  }

  private Raylake remote() {
    return Raylake.start(
        RaylakeOptions.builder().embedded().concurrency(1).storageOptions(options()).build());
  }

  private static Storage storage(Map<String, String> options) {
    return StorageSetup.of(options, QUICK, CredentialBroker.Host.HERE).storage();
  }

  private static void put(Storage storage, Location file, byte[] bytes) throws IOException {
    try (PendingFile out = storage.createIfAbsent(file)) {
      out.write(bytes);
      out.publish();
    }
  }

  @Test
  void aWideFileTakesTwoRequestsAndEachCommitOne() {
    String columns =
        IntStream.range(0, 100)
            .mapToObj(i -> "hash(range + " + i + ")::DOUBLE AS c" + i)
            .collect(joining(", "));
    Path source = parquet("SELECT " + columns + " FROM range(3000)");
    try (Raylake remote = remote()) {
      remote.readParquet(source.toString()).writeDelta(root.toString());
      requests.clear();
      TestTable back = newTable(Format.DELTA);
      back.write(remote.readDelta(root.toString()));
      back.assertEquals(source);
    }
    assertThat(requests).noneMatch(line -> line.startsWith("HEAD"));
    assertThat(requests).filteredOn(line -> line.contains(".parquet")).hasSize(2);
    assertThat(requests).filteredOn(line -> line.contains(".json")).hasSize(1);
  }

  @Test
  void commitsWithoutChecksumsAreFetchedOnceAndInTheRightOrder() throws IOException {
    try (Raylake remote = remote()) {
      for (int rows = 1; rows <= 5; rows++) {
        remote
            .range(rows)
            .writeDelta(
                root.toString(),
                DeltaWriteOptions.builder()
                    .mode(rows == 4 ? SaveMode.OVERWRITE : SaveMode.APPEND)
                    .build());
      }
      Storage storage = storage(options());
      storage.deleteAll(
          storage.listTree(root, file -> file.name().endsWith(".crc")).stream()
              .map(FileInfo::location)
              .toList(),
          root);
      requests.clear();
      assertThat(remote.readDelta(root.toString()).take(99)).hasSize(4 + 5);
    }
    assertThat(requests)
        .filteredOn(line -> line.contains(".json"))
        .hasSize(5)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({"s3, SLOW_DOWN", "az, SERVER_BUSY", "gs, TOO_MANY_REQUESTS"})
  void aLongBurstOfThrottlingOnlyDelays(String scheme, FaultProxy.Fault fault) throws IOException {
    Map<String, String> direct =
        switch (scheme) {
          case "s3" -> minio.options();
          case "az" -> Azurite.get().options();
          default -> FakeGcs.get().options();
        };
    String name =
        switch (scheme) {
          case "s3" -> "AWS_ENDPOINT_URL";
          case "az" -> "AZURE_STORAGE_ENDPOINT";
          default -> "gcs.service.host";
        };
    URI endpoint = URI.create(direct.get(name));
    try (FaultProxy throttling = new FaultProxy(endpoint.getPort())) {
      Map<String, Integer> seen = new ConcurrentHashMap<>();
      // Three times as many as the default number of attempts.
      throttling.faults =
          line ->
              seen.merge(line.replaceFirst("[?].*", ""), 1, Integer::sum) <= 15
                  ? fault
                  : FaultProxy.Fault.NONE;
      Storage storage = storage(with(direct, name, throttling.url() + endpoint.getPath()));
      Location file = Location.parse(scheme + "://lake/" + key + "/file");
      put(storage, file, new byte[] {1, 2});
      try (InputStream in = storage.stream(file)) {
        assertThat(in.readAllBytes()).containsExactly(1, 2);
      }
      storage.deleteAll(List.of(file), file.parent());
      assertThat(storage.listTree(file.parent(), any -> true)).isEmpty();
    }
  }

  @Test
  void aRefusedPartFailsTheFileAndEndsTheOthersAndTheUpload() {
    inject(
        line ->
            line.contains("partNumber=1")
                ? FaultProxy.Fault.REFUSE
                : line.contains("partNumber=3")
                    ? FaultProxy.Fault.SLOW_DOWN
                    : FaultProxy.Fault.NONE);
    assertThatThrownBy(
            () -> put(StorageSetup.storageFor(options()), root.resolve("file"), new byte[17 << 20]))
        .hasMessageContaining("400 Odd");
    assertThat(requests.get(requests.size() - 1)).startsWith("DELETE");
    assertThat(minio.keys(key)).isEmpty();
    assertThat(
            minio
                .client
                .listMultipartUploads(request -> request.bucket("lake").prefix(key + "/file"))
                .uploads())
        .isEmpty();
  }

  @Test
  void oneRefusedFileAmongManyFailsTheWriteAndLeavesNone() {
    inject(
        line ->
            line.matches("PUT.*/p(=|%3D)7/.*") ? FaultProxy.Fault.REFUSE : FaultProxy.Fault.NONE);
    try (Raylake remote = remote()) {
      assertThatThrownBy(
              () ->
                  remote
                      .range(40)
                      .withColumn("p", Expr.col("id"))
                      .writeDelta(
                          root.toString(), DeltaWriteOptions.builder().partitionBy("p").build()))
          .hasMessageContaining("p=7/")
          .hasMessageContaining("400 Odd");
    }
    assertThat(minio.keys(key)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"NONE, 0", "KEY_ERROR, 10", "REFUSE, 10"})
  void keysThatABulkDeleteDoesNotConfirmAreDeletedSingly(FaultProxy.Fault fault, int singly)
      throws IOException {
    Storage storage = storage(options());
    List<Location> files = IntStream.range(0, 10).mapToObj(i -> root.resolve("f" + i)).toList();
    for (Location file : files) {
      put(storage, file, new byte[1]);
    }
    inject(line -> line.startsWith("POST") ? fault : FaultProxy.Fault.NONE);
    storage.deleteAll(files, root);
    assertThat(requests).hasSize(1 + singly);
    assertThat(minio.keys(key)).isEmpty();

    inject(line -> line.startsWith("POST") ? FaultProxy.Fault.KEY_ERROR : FaultProxy.Fault.REFUSE);
    assertThatThrownBy(() -> storage.deleteAll(files, root)).hasMessageContaining("400 Odd");
  }
}
