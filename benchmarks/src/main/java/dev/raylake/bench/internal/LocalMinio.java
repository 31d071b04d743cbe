package dev.raylake.bench.internal;

import dev.raylake.api.RaylakeException;
import dev.raylake.cluster.internal.Ports;
import dev.raylake.cluster.internal.ToolInstaller;
import dev.raylake.storage.internal.Backoff;
import dev.raylake.storage.internal.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A MinIO server on loopback with one bucket. Its data is in memory where there is room, since one
 * disk takes far fewer requests than an object store does.
 */
final class LocalMinio implements AutoCloseable {
  private static final Path IN_MEMORY = Path.of("/dev/shm");
  private static final String USER = "raylake";
  static final Location BUCKET = Location.parse("s3://lake");

  private final String password = UUID.randomUUID().toString();
  private final int port = Ports.anyFree();
  private final Path data;
  private final Path bucket;
  private final Process server;

  /** Takes a folder that the caller removes, and how many bytes the server may have to hold. */
  LocalMinio(Path folder, long bytes) throws IOException {
    Path log = Files.createDirectories(folder).resolve("minio.log");

    Path program = ToolInstaller.install("minio").resolve("bin/minio");
    boolean fits =
        Files.isWritable(IN_MEMORY) && Files.getFileStore(IN_MEMORY).getUsableSpace() > bytes;
    this.data = Files.createTempDirectory(fits ? IN_MEMORY : folder, "raylake-minio-");
    this.bucket = data.resolve(BUCKET.authority());
    ProcessBuilder command =
        new ProcessBuilder(
                program.toString(),
                "server",
                "--address",
                "127.0.0.1:" + port,
                "--certs-dir",
                folder.resolve("certs").toString(),
                data.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command.environment().keySet().removeIf(name -> name.startsWith("MINIO_"));
    // The store shares the machine with its clients, so it is to do as little as it can.
    command
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER",
                USER,
                "MINIO_ROOT_PASSWORD",
                password,
                "MINIO_UPDATE",
                "off",
                "MINIO_BROWSER",
                "off",
                "MINIO_API_ODIRECT",
                "off",
                "MINIO_SCANNER_SPEED",
                "slowest"));
    this.server = command.start();
    try {
      while (!Files.readString(log).contains("API: ")) {
        if (!server.isAlive()) {
          throw new RaylakeException("MinIO failed:\n" + Files.readString(log));
        }
        Backoff.pause(Duration.ofMillis(50), 1, Duration.ofMillis(50));
      }
      Files.createDirectory(bucket);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  int port() {
    return port;
  }

  /** Returns the storage options that reach the server through a port on loopback. */
  Map<String, String> options(int through) {
    return Map.of(
        "AWS_ENDPOINT_URL",
        "http://127.0.0.1:" + through,
        "AWS_ACCESS_KEY_ID",
        USER,
        "AWS_SECRET_ACCESS_KEY",
        password,
        "AWS_REGION",
        "us-east-1",
        "AWS_ALLOW_HTTP",
        "true");
  }

  /**
   * Copies a small object many times, on disk: MinIO keeps it in one file, which does not hold its
   * name.
   */
  void copy(Location small, List<Location> copies) throws IOException {
    for (Location copy : copies) {
      Files.copy(
          folderOf(small).resolve("xl.meta"),
          Files.createDirectories(folderOf(copy)).resolve("xl.meta"));
    }
  }

  /** Removes all objects below a folder, on disk. MinIO itself would keep them for minutes. */
  void remove(Location folder) throws IOException {
    removeTree(folderOf(folder));
  }

  private static void removeTree(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private Path folderOf(Location object) {
    return bucket.resolve(BUCKET.relativize(object));
  }

  @Override
  public void close() throws IOException {
    server.destroyForcibly().onExit().join();
    removeTree(data);
  }
}
