package dev.raylake.tables.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.storage.internal.Location;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Names the files of one attempt of a task. No two attempts share a name, so one that was given up
 * for dead can neither block its replacement nor change a committed file.
 */
public final class FileNames {
  /** Starts the name of the file by which a write's tasks check that they see the driver's disk. */
  public static final String PROBE = ".raylake-probe-";

  private static final String VECTOR_FILE = "deletion_vector_";
  private static final Pattern POSITION_DELETES =
      Pattern.compile("/part-[^/]+-deletes-[0-9a-f-]{36}\\.parquet$");

  private final UUID write;
  private final String writer;
  private int count;
  private String role = "";

  public static FileNames ofAttempt(UUID write, int task, int attempt) {
    return new FileNames(write, padded(task) + "-" + attempt);
  }

  /** Names for a task that copies a table's rows. A task of the write may have had its number. */
  public static FileNames ofRewrite(UUID write, int task, int attempt) {
    return new FileNames(write, "r" + padded(task) + "-" + attempt);
  }

  /** Names for a writer that has no task number. They differ from those of every other writer. */
  public static FileNames unique(UUID write) {
    return new FileNames(write, UUID.randomUUID().toString().replace("-", ""));
  }

  private FileNames(UUID write, String writer) {
    this.write = write;
    this.writer = writer;
  }

  public String next() {
    return next(role, ".parquet");
  }

  /** Puts a {@link #clusterMark}, or the empty text, into the names of later data files. */
  public void mark(String mark) {
    role = mark;
  }

  /**
   * Returns the part of a name by which a later optimize knows that a file is in some order
   * already.
   */
  public static String clusterMark(String order) {
    return "clustered"
        + UUID.nameUUIDFromBytes(order.getBytes(UTF_8)).toString().substring(0, 8)
        + "-";
  }

  public static boolean isClustered(String name) {
    return name.contains("-clustered");
  }

  String next(FolderFormat format) {
    return next(role, format.extension());
  }

  private String next(String kind, String extension) {
    return prefix(write) + writer + "-" + padded(count++) + "-" + kind + write + extension;
  }

  private static String padded(int number) {
    String digits = Integer.toString(number);
    return "0".repeat(Math.max(0, 5 - digits.length())) + digits;
  }

  /** Names a Parquet file of all deleted positions of one data file. */
  public String nextPositionDeletes() {
    return next("deletes-", ".parquet");
  }

  /** Returns whether {@link #nextPositionDeletes} gave this path its name, in any write. */
  public static boolean isPositionDeletes(String path) {
    return POSITION_DELETES.matcher(path).find();
  }

  /** Names a Puffin file of deletion vectors. */
  public String nextPuffin() {
    return next("deletes-", ".puffin");
  }

  /**
   * Names a file of Delta's deletion vectors. Only a UUID may vary in such a name, so its first
   * half is the write's and its second half is random.
   */
  public String nextVectorFile() {
    UUID id = new UUID(write.getMostSignificantBits(), UUID.randomUUID().getLeastSignificantBits());
    return VECTOR_FILE + id + ".bin";
  }

  /** Returns the UUID in a name that {@link #nextVectorFile} gave. */
  public static UUID idOfVectorFile(Location file) {
    return UUID.fromString(file.name().replace(VECTOR_FILE, "").replace(".bin", ""));
  }

  /**
   * Returns how the names of a write's files of this kind start, by which an object store can list
   * them alone.
   */
  static String prefixLike(Location file, UUID write) {
    return file.name().startsWith(VECTOR_FILE) ? vectorPrefix(write) : prefix(write);
  }

  private static String prefix(UUID write) {
    return "part-" + write.toString().substring(0, 8) + "-";
  }

  private static String vectorPrefix(UUID write) {
    return VECTOR_FILE + write.toString().substring(0, 19);
  }

  /** Returns whether a file, finished or not, belongs to a write. */
  public static boolean belongs(Location file, UUID write) {
    String name = file.name();
    return name.contains(write + ".parquet")
        || name.contains(write + ".puffin")
        || name.contains(write + ".csv")
        || name.contains(write + ".jsonl")
        || name.contains(vectorPrefix(write));
  }
}
