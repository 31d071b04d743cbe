package dev.raylake.bench.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.raylake.Raylake;
import dev.raylake.RaylakeOptions;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Retry;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import dev.raylake.storage.internal.cloud.StorageSetup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Times Raylake and delta-rs by turns on MinIO behind a {@link SlowProxy}. Set-up and checks go
 * straight to MinIO.
 */
final class StoreRuns {
  private static final long BYTES_AT_SCALE_1 = 4L << 30;

  /** A step on a table. */
  interface Step {
    void run(Location table) throws IOException;
  }

  /** Checks a table after a run, and the count that the run gave. Returns figures to report. */
  interface Check {
    Map<String, Double> run(Location table, long count) throws IOException;
  }

  /** Times one case. */
  interface Case {
    void run(StoreRuns store) throws IOException;
  }

  /**
   * What both engines do.
   *
   * @param ours returns a count, as the function of peer_store.py does
   * @param path what that function reads on this machine
   */
  record Work(
      long rows, ToLongFunction<Location> ours, String function, String path, Check check) {}

  private static final class Tally {
    final List<Meter.Reading> readings = new ArrayList<>();
    final Map<String, Double> notes = new HashMap<>();
  }

  final Bench bench;
  final LocalMinio minio;
  final Storage storage;
  final Raylake direct;
  final Raylake slow;
  final @Nullable StorePeer peer;
  private final SlowProxy proxy;

  private StoreRuns(
      Bench bench,
      LocalMinio minio,
      SlowProxy proxy,
      Raylake direct,
      Raylake slow,
      @Nullable StorePeer peer) {
    this.bench = bench;
    this.minio = minio;
    this.proxy = proxy;
    this.direct = direct;
    this.slow = slow;
    this.peer = peer;
    this.storage = StorageSetup.storageFor(minio.options(minio.port()));
  }

  /** Starts the servers for a case, and stops them after it. */
  static void run(Bench bench, Case work) {
    Path folder = bench.settings.local().resolve("minio-" + UUID.randomUUID());
    try (LocalMinio minio =
            new LocalMinio(
                folder, (long) (Math.max(1, bench.settings.scale()) * BYTES_AT_SCALE_1));
        SlowProxy proxy = new SlowProxy(minio.port());
        Raylake direct = start(minio.options(minio.port()));
        Raylake slow = start(minio.options(proxy.port()));
        StorePeer peer =
            bench.settings.peers().contains(Peer.DELTA_RS.title)
                ? new StorePeer(folder, minio.options(proxy.port()))
                : null) {
      work.run(new StoreRuns(bench, minio, proxy, direct, slow, peer));
    } catch (IOException e) {
      throw StorageErrors.cannot("run a case on MinIO", e);
    }
    bench.remove(Location.of(folder));
  }

  private static Raylake start(Map<String, String> options) {
    return Raylake.start(RaylakeOptions.builder().storageOptions(options).build());
  }

  Map<String, String> slowOptions() {
    return minio.options(proxy.port());
  }

  static Location newTable() {
    return LocalMinio.BUCKET.resolve(UUID.randomUUID().toString());
  }

  /** Times work that only reads a table. */
  void timeOn(Location table, Work work) throws IOException {
    time(work, () -> table, same -> {}, 2, 1);
  }

  /**
   * Times work that gets a new table for each run. Native code needs little warming up, so delta-rs
   * does that on a few rows.
   */
  void timeOnNew(int warmUps, Step prepare, Work work) throws IOException {
    if (peer != null) {
      peer.call("warm_up", newTable(), "");
    }
    time(
        work,
        () -> {
          Location table = newTable();
          prepare.run(table);
          return table;
        },
        minio::remove,
        warmUps,
        0);
  }

  private void time(
      Work work, Retry.Call<Location> tables, Step discard, int warmUps, int warmUpsOfPeer)
      throws IOException {
    Tally ours = new Tally();
    Tally theirs = new Tally();
    String version = "";
    for (int run = -warmUps; run < bench.settings.runs(); run++) {
      Location table = tables.run();
      proxy.takeCounts();
      long[] count = {0};
      Meter.Reading reading = Meter.inThisProcess(() -> count[0] = work.ours.applyAsLong(table));
      if (run >= 0) {
        record(ours, reading, work, table, count[0]);
      }
      discard.run(table);
      if (peer != null && run >= -warmUpsOfPeer) {
        Location other = tables.run();
        proxy.takeCounts();
        JsonNode answer = peer.call(work.function, other, work.path);
        version = answer.path("version").asText();
        if (run >= 0) {
          record(
              theirs,
              new Meter.Reading(
                  answer.path("seconds").asDouble(), answer.path("cpu").asDouble(), 0),
              work,
              other,
              answer.path("count").asLong());
        }
        discard.run(other);
      }
    }
    bench.report(Measurement.OURS, ours.readings, work.rows, 0, ours.notes);
    if (peer != null) {
      bench.report(Peer.DELTA_RS.title, version, theirs.readings, work.rows, 0, theirs.notes);
    }
  }

  private void record(Tally tally, Meter.Reading reading, Work work, Location table, long count)
      throws IOException {
    tally.readings.add(reading);
    tally.notes.clear();
    tally.notes.putAll(proxy.takeCounts());
    tally.notes.putAll(work.check.run(table, count));
  }
}
