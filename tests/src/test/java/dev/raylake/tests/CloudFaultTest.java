package dev.raylake.tests;

import static dev.raylake.api.Expr.col;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.raylake.Raylake;
import dev.raylake.RaylakeOptions;
import dev.raylake.api.CommitUnknownException;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.TableVersion;
import dev.raylake.catalog.Catalog;
import dev.raylake.catalog.UnityCatalog;
import dev.raylake.cli.internal.Main;
import dev.raylake.delta.DeltaConfig;
import dev.raylake.delta.DeltaWriteOptions;
import dev.raylake.delta.internal.DeltaFormat;
import dev.raylake.iceberg.IcebergCatalog;
import dev.raylake.iceberg.IcebergConfig;
import dev.raylake.iceberg.IcebergWriteOptions;
import dev.raylake.ray.internal.RemoteActor;
import dev.raylake.storage.internal.cloud.StorageSetup;
import dev.raylake.tables.internal.write.FilePlan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Failures of stores and catalogs. */
class CloudFaultTest extends OnEmbeddedRay {
  private static final DeltaConfig QUICK =
      DeltaConfig.builder()
          .commitMaxAttempts(8)
          .commitMaxBackoff(Duration.ofMillis(5))
          .fileWriteMaxBackoff(Duration.ofMillis(5))
          .build();

  private final Minio minio = Minio.get();
  private final String key = UUID.randomUUID().toString();

  private Raylake through(String endpoint, Map<String, String> options) {
    return Raylake.start(
        RaylakeOptions.builder()
            .embedded()
            .storageOptions(options)
            .storageOptions(Map.of("AWS_ENDPOINT_URL", endpoint))
            .build());
  }

  private TestTable.Delta delta(Raylake writer) {
    TestTable.Delta table = new TestTable.Delta(writer, folder, "s3://lake/" + key);
    table.forOracle.put("options", minio.options());
    table.always = options -> options.config(QUICK);
    return table;
  }

  @Test
  void writesSurviveThrottlingCutConnectionsAndLostAnswers() throws Exception {
    Path source = parquet("SELECT range AS id, hash(range) // 2 AS h FROM range(1300000)");
    try (FaultProxy proxy = new FaultProxy(minio.port);
        Raylake writer = through(proxy.url(), minio.options())) {
      Map<String, Integer> seen = new ConcurrentHashMap<>();
      List<FaultProxy.Fault> round =
          List.of(
              FaultProxy.Fault.SLOW_DOWN,
              FaultProxy.Fault.DROP_ANSWER,
              FaultProxy.Fault.CUT,
              FaultProxy.Fault.NONE);
      proxy.faults = line -> round.get((seen.merge(line, 1, Integer::sum) - 1) % round.size());
      TestTable.Delta delta = delta(writer);
      assertThat(delta.write(writer.readParquet(source.toString()).withConcurrency(1)).committed())
          .isTrue();
      IcebergCatalog catalog =
          IcebergCatalog.of(
              "default",
              Map.of(
                  "uri",
                  "sqlite:///" + folder.resolve("catalog.db"),
                  "warehouse",
                  "s3://lake/iceberg-" + key));
      writer
          .range(3)
          .writeIceberg(
              "db.t",
              IcebergWriteOptions.builder()
                  .catalog(catalog)
                  .config(
                      IcebergConfig.builder()
                          .commitMaxAttempts(8)
                          .commitMaxBackoff(Duration.ofMillis(5))
                          .fileWriteMaxBackoff(Duration.ofMillis(5))
                          .build())
                  .build());

      assertThat(seen.keySet()).anyMatch(line -> line.contains("partNumber=2"));
      assertThat(delta.commits()).isEqualTo(1);
      assertThat(delta.query("SELECT count(*), count(DISTINCT id) FROM t"))
          .containsExactly("1300000|1300000");
      assertThat(minio.keys(key)).filteredOn(name -> name.endsWith(".parquet")).hasSize(1);
      assertThat(
              new TestTable.Iceberg(
                      writer,
                      folder,
                      IcebergCatalog.of(
                          "default",
                          Map.of(
                              "uri",
                              catalog.properties().get("uri"),
                              "s3.endpoint",
                              minio.endpoint,
                              "s3.region",
                              "us-east-1",
                              "s3.access-key-id",
                              "root",
                              "s3.secret-access-key",
                              Minio.SECRET)),
                      "db.t")
                  .rows())
          .containsExactly("0", "1", "2");
    }
  }

  @Test
  void aCommitInDoubtDeletesNothing() throws Exception {
    try (FaultProxy proxy = new FaultProxy(minio.port);
        Raylake writer = through(proxy.url(), minio.options())) {
      AtomicInteger commits = new AtomicInteger();
      proxy.faults =
          line ->
              line.matches("PUT .*\\.json .*")
                  ? commits.getAndIncrement() == 0
                      ? FaultProxy.Fault.DROP_ANSWER
                      : FaultProxy.Fault.SLOW_DOWN
                  : commits.get() > 0 && line.contains(".json ")
                      ? FaultProxy.Fault.SLOW_DOWN
                      : FaultProxy.Fault.NONE;
      TestTable.Delta table = delta(writer);
      assertThatThrownBy(() -> table.write(writer.range(1)))
          .isInstanceOf(CommitUnknownException.class)
          .hasMessageContaining("503 SlowDown");
      assertThat(commits)
          .as("the lost one, its repeat, and ten for each further attempt")
          .hasValue(2 + 10 * (QUICK.commitMaxAttempts() - 2));
      assertThat(table.rows()).containsExactly("0");
    }
  }

  @Test
  void twoProcessesRacingLoseNoCommit() throws Exception {
    List<Process> racers = new ArrayList<>();
    for (int racer = 0; racer < 2; racer++) {
      racers.add(
          Tools.java(
                  Racer.class,
                  List.of("s3://lake/" + key, Oracle.JSON.writeValueAsString(minio.options())))
              .redirectErrorStream(true)
              .start());
    }
    for (Process racer : racers) {
      String output = new String(racer.getInputStream().readAllBytes(), UTF_8);
      assertThat(racer.waitFor()).as(output).isZero();
    }
    assertThat(delta(lake).query("SELECT count(*) FROM t")).containsExactly("30");
  }

  static final class Racer {
    private Racer() {}

    public static void main(String[] arguments) throws IOException {
      try (Raylake writer =
          Raylake.start(
              RaylakeOptions.builder()
                  .storageOptions(Oracle.JSON.readerForMapOf(String.class).readValue(arguments[1]))
                  .build())) {
        IntStream.range(0, 15).forEach(commit -> writer.range(1).writeDelta(arguments[0]));
      }
    }
  }

  static Map<String, Object> aws(List<String> credentials) {
    return Map.of(
        "access_key_id",
        credentials.get(0),
        "secret_access_key",
        credentials.get(1),
        "session_token",
        credentials.get(2));
  }

  private DeltaWriteOptions.Builder named(Catalog catalog) {
    return DeltaWriteOptions.builder().catalog(catalog).location("s3://lake/" + key);
  }

  @Test
  void anUploadGoesOnAfterItsTokenIsRefused() throws Exception {
    try (FaultProxy proxy = new FaultProxy(minio.port);
        Raylake writer = through(proxy.url(), Map.of());
        UnityStub unity =
            new UnityStub(() -> Map.of("aws_temp_credentials", aws(minio.temporary(600))))) {
      AtomicInteger secondParts = new AtomicInteger();
      proxy.faults =
          line ->
              line.contains("partNumber=2") && secondParts.getAndIncrement() == 0
                  ? FaultProxy.Fault.EXPIRED_TOKEN
                  : FaultProxy.Fault.NONE;
      unity.outages.set(2);
      Catalog byOauth = UnityCatalog.of(Map.of("uri", unity.url(), "credential", "app:app-secret"));
      writer
          .readParquet(
              parquet("SELECT hash(range) // 2 AS h, 1 AS p FROM range(1300000)").toString())
          .withConcurrency(1)
          .writeDelta("main.sales.orders", named(byOauth).partitionBy("p").build());

      assertThat(unity.vended).hasValue(2);
      assertThat(unity.tables.get("main.sales.orders").toString())
          .contains("\"EXTERNAL\"", "\"partition_index\":0", "\"type_text\":\"decimal(20,0)\"");
      assertThat(
              writer
                  .deltaTable("main.sales.orders", byOauth)
                  .read(TableVersion.latest())
                  .filter(col("h").ge(0))
                  .count())
          .isEqualTo(1_300_000);
    }
  }

  @Test
  void aRealDenialFailsAfterOneRefreshButTheCallersOwnKeysWin() {
    try (UnityStub unity =
            new UnityStub(
                () ->
                    Map.of(
                        "aws_temp_credentials",
                        aws(List.of("nobody", "a-vended-secret", "a-vended-token"))));
        Raylake vended = through(minio.endpoint, Map.of());
        Raylake own = through(minio.endpoint, minio.options())) {
      assertThatThrownBy(() -> vended.range(1).writeDelta("a.b.c", named(unity.catalog()).build()))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("no permission");
      assertThat(unity.vended).hasValue(2);
      assertThat(own.range(1).writeDelta("a.b.c", named(unity.catalog()).build()).rows())
          .isEqualTo(1);

      assertThatThrownBy(
              () -> own.range(1).writeDelta("s3://lake/t", named(unity.catalog()).build()))
          .hasMessageContaining("The catalog decides where");
      assertThatThrownBy(
              () ->
                  own.range(1)
                      .writeDelta(
                          "a.b.new", DeltaWriteOptions.builder().catalog(unity.catalog()).build()))
          .hasMessageContaining("--location");
      assertThatThrownBy(
              () -> own.range(1).writeDelta("a.b.second", named(unity.catalog()).build()))
          .hasMessageContaining("may have these rows already");
      assertThat(
              CommandLineTest.run(
                      "read", "delta:t", "--storage-options", "AWS_SECRET_ACCESS_KEY=mistyped-flag")
                  .err())
          .contains("--storage-options")
          .doesNotContain("mistyped-flag");
      unity.tables.get("a.b.c").put("table_type", "MANAGED");
      assertThatThrownBy(() -> own.range(1).writeDelta("a.b.c", named(unity.catalog()).build()))
          .hasMessageContaining("only its catalog may commit");
    }
  }

  @Test
  void aRevokedGcsTokenIsRenewed() {
    try (GcsStub gcs = new GcsStub();
        UnityStub unity =
            new UnityStub(
                () -> {
                  String token = UUID.randomUUID().toString();
                  gcs.validTokens.add(token);
                  return Map.of("gcp_oauth_token", Map.of("oauth_token", token));
                });
        Raylake writer =
            Raylake.start(
                RaylakeOptions.builder()
                    .embedded()
                    .storageOptions(Map.of("gcs.service.host", gcs.url()))
                    .progress((done, tasks, rows) -> gcs.validTokens.clear())
                    .build())) {
      writer.range(1).writeDelta("a.b.c", named(unity.catalog()).location("gs://lake/t").build());
      assertThat(unity.vended).as("at the start, in the task, and for the commit").hasValue(3);
      assertThat(writer.deltaTable("a.b.c", unity.catalog()).read(TableVersion.latest()).take(9))
          .hasSize(1);
    }
  }

  @Test
  @SuppressWarnings("BanSerializableRead")
  void noSecretShowsInOutputAndNoCatalogTokenInATask() throws Exception {
    List<String> temporary = minio.temporary(600);
    try (UnityStub unity = new UnityStub(() -> Map.of("aws_temp_credentials", aws(temporary)))) {
      Path config =
          Files.writeString(
              folder.resolve("raylake.yaml"),
              "catalog:\n  good: {type: unity, uri: '%s', token: %s, s3.endpoint: '%s'}\n  bad: {type: unity, uri: '%s', token: a-wrong-token}\n"
                  .formatted(unity.url(), UnityStub.TOKEN, minio.endpoint, unity.url()));
      StringBuilder output = new StringBuilder();
      List<Integer> statuses = new ArrayList<>();
      for (List<String> flags :
          List.of(
              List.of("good", "--storage-option", "AWS_SECRET_ACESS_KEY=a-typed-secret"),
              List.of("bad"),
              List.of(
                  "good",
                  "--storage-option",
                  "AWS_ACCESS_KEY_ID=root",
                  "--storage-option",
                  "AWS_SECRET_ACCESS_KEY=a-typed-secret"))) {
        Process command =
            Tools.java(
                    Main.class,
                    Stream.concat(
                            Stream.of(
                                "write",
                                parquet("SELECT 1 AS id").toString(),
                                "--to",
                                "delta:a.b.c",
                                "--location",
                                "s3://lake/" + key,
                                "--verbose",
                                "--config",
                                config.toString(),
                                "--catalog"),
                            flags.stream())
                        .toList())
                .redirectErrorStream(true)
                .start();
        output.append(new String(command.getInputStream().readAllBytes(), UTF_8));
        statuses.add(command.waitFor());
      }
      assertThat(statuses).as(output.toString()).containsExactly(0, 2, 2);
      minio
          .keys(key + "/_delta_log")
          .forEach(
              name ->
                  output.append(
                      minio
                          .client
                          .getObjectAsBytes(request -> request.bucket("lake").key(name))
                          .asUtf8String()));
      output
          .append(unity.catalog())
          .append(unity.catalog().resolve("a.b.c", Catalog.Format.DELTA, Catalog.Access.READ));
      assertThat(output)
          .contains("AWS_SECRET_ACESS_KEY is unknown")
          .doesNotContain(
              UnityStub.TOKEN,
              "a-wrong-token",
              "a-typed-secret",
              temporary.get(1),
              temporary.get(2));

      // The plan is all that a task gets of the table.
      FilePlan plan =
          new DeltaFormat("a.b.c", Optional.of(unity.catalog()), QUICK)
              .openForWrite(
                  StorageSetup.of(Map.of("s3.endpoint", minio.endpoint), QUICK, RemoteActor::new),
                  DeltaWriteOptions.builder().build(),
                  UUID.randomUUID())
              .newTable()
              .orElseThrow()
              .plan();
      ByteArrayOutputStream payload = new ByteArrayOutputStream();
      new ObjectOutputStream(payload).writeObject(plan);
      assertThat(payload.toString(UTF_8))
          .contains(temporary.get(1))
          .doesNotContain(UnityStub.TOKEN);
    }
  }
}
