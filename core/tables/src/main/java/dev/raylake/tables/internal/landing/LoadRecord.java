package dev.raylake.tables.internal.landing;

import dev.raylake.api.internal.InParallel;
import dev.raylake.storage.internal.ByteRange;
import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.PendingFile;
import dev.raylake.storage.internal.Storage;
import dev.raylake.storage.internal.StorageErrors;
import dev.raylake.tables.internal.format.Changes;
import dev.raylake.tables.internal.scan.TableScan;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The files that one version of a table has loaded. Immutable.
 *
 * <p>Each load stores one segment, and its commit holds that segment's id. A segment has the load's
 * files, those of the smaller segments that it absorbs, and the ids of the rest. So a record has
 * about log n segments, and each file is stored about log n times. Their folder starts with an
 * underscore, for which every engine's vacuum leaves it alone.
 */
public final class LoadRecord {
  /** The write id whose version is the id of the newest segment. */
  public static final String WRITE_ID = "raylake.loaded-files";

  /** The {@linkplain Changes#parameters parameter} that has the id of a commit's segment. */
  public static final String PARAMETER = "loadedFiles";

  public static final LoadRecord EMPTY = new LoadRecord(List.of(), List.of());

  private static final int FORMAT_VERSION = 1;

  /** A file as it was when it was loaded. */
  public record Stamp(long size, long modifiedMillis) {}

  private record Segment(long id, List<Long> older, Map<String, Stamp> files) {}

  private final List<Long> heads;

  /** From the oldest to the newest. */
  private final List<Segment> segments;

  private LoadRecord(List<Long> heads, List<Segment> segments) {
    this.heads = heads;
    this.segments = segments;
  }

  /** Returns the record of a version. It reads only the segments that this one lacks. */
  public LoadRecord at(TableScan version) {
    List<Long> wanted = version.loadSegments();
    if (wanted.equals(heads)) {
      return this;
    }
    Storage storage = version.reader(List.of()).storage();
    Location table = Location.parseVerbatim(version.location());
    Map<Long, Segment> known = new HashMap<>();
    segments.forEach(segment -> known.put(segment.id, segment));
    Map<Long, Segment> all = new TreeMap<>();
    for (long head : wanted) {
      Segment newest = known.computeIfAbsent(head, id -> read(storage, table, id));
      all.put(head, newest);
      InParallel.map(
              newest.older, id -> known.containsKey(id) ? known.get(id) : read(storage, table, id))
          .forEach(segment -> all.put(segment.id, segment));
    }
    return new LoadRecord(wanted, List.copyOf(all.values()));
  }

  public Optional<Stamp> find(String file) {
    for (Segment segment : segments) {
      Stamp stamp = segment.files.get(file);
      if (stamp != null) {
        return Optional.of(stamp);
      }
    }
    return Optional.empty();
  }

  /** Returns the files that this has loaded and an earlier record has not. */
  public Map<String, Stamp> since(LoadRecord earlier) {
    Map<String, Stamp> added = new HashMap<>();
    segments.forEach(segment -> added.putAll(segment.files));
    added.keySet().removeIf(file -> earlier.find(file).isPresent());
    return added;
  }

  /** Returns how many loads led up to a segment. The rest of its id keeps racing writers apart. */
  public static long generation(long segment) {
    return segment >>> Integer.SIZE;
  }

  /** Stores the segment of a commit that adds these files to this record, and returns its id. */
  long storeWith(Map<String, Stamp> added, Storage storage, Location table) {
    Map<String, Stamp> files = new TreeMap<>(added);
    int kept = segments.size();
    while (kept > 0 && segments.get(kept - 1).files.size() <= 2 * files.size()) {
      files.putAll(segments.get(--kept).files);
    }
    long generation = 1 + heads.stream().mapToLong(LoadRecord::generation).max().orElse(0);
    long id = generation << Integer.SIZE | Integer.toUnsignedLong(new SecureRandom().nextInt());
    Location place = locationOf(table, id);
    try (PendingFile file = storage.createOrReplace(place)) {
      file.write(
          toBytes(
              new Segment(
                  id, segments.subList(0, kept).stream().map(Segment::id).toList(), files)));
      file.publish();
    } catch (IOException e) {
      throw StorageErrors.cannot("write " + place, e);
    }
    return id;
  }

  static Location locationOf(Location table, long segment) {
    return table.resolve("_raylake/loaded-files/" + segment + ".gz");
  }

  private static byte[] toBytes(Segment segment) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(bytes)))) {
      out.writeInt(FORMAT_VERSION);
      out.writeInt(segment.older.size());
      for (long id : segment.older) {
        out.writeLong(id);
      }
      out.writeInt(segment.files.size());
      for (Map.Entry<String, Stamp> file : segment.files.entrySet()) {
        out.writeUTF(file.getKey());
        out.writeLong(file.getValue().size);
        out.writeLong(file.getValue().modifiedMillis);
      }
    }
    return bytes.toByteArray();
  }

  private static Segment read(Storage storage, Location table, long id) {
    Location place = locationOf(table, id);
    try (InputFile file = storage.open(place, new ByteRange(0, 256 << 10));
        InputStream zipped =
            new GZIPInputStream(
                new ByteArrayInputStream(file.read(0, Math.toIntExact(file.size()))), 1 << 16)) {
      // Unzipping all of it first tests its checksum.
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(zipped.readAllBytes()));
      if (in.readInt() != FORMAT_VERSION) {
        throw new IOException("a later release of Raylake wrote it");
      }
      List<Long> older = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        older.add(in.readLong());
      }
      int count = in.readInt();
      Map<String, Stamp> files = new HashMap<>(count + count / 2);
      for (int i = 0; i < count; i++) {
        files.put(in.readUTF(), new Stamp(in.readLong(), in.readLong()));
      }
      return new Segment(id, older, files);
    } catch (IOException e) {
      throw StorageErrors.cannot(
          "tell which files the table has loaded, since that is recorded in " + place, e);
    }
  }
}
