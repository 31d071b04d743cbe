package dev.raylake.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.Raylake;
import dev.raylake.api.Block;
import dev.raylake.api.Datasink;
import dev.raylake.api.TaskContext;
import dev.raylake.api.WriteContext;
import dev.raylake.api.WriteResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A sink of one's own, which writes each task's rows as a text file and then names them all in a
 * manifest. Readers that go by the manifest see all rows or none. Takes: SOURCE FOLDER.
 */
public final class CustomSink implements Datasink<String> {
  private static final long serialVersionUID = 1L;

  private final String folder;
  private String write = "";

  private CustomSink(String folder) {
    this.folder = Path.of(folder).toAbsolutePath().toString();
  }

  public static void main(String[] arguments) {
    try (Raylake lake = Raylake.start()) {
      lake.readCsv(arguments[0]).writeDatasink(new CustomSink(arguments[1]));
    }
  }

  @Override
  public void onWriteStart(WriteContext context) {
    write = context.writeUuid().toString();
  }

  /** Each attempt has a file of its own, so one that was given up for dead harms nothing. */
  @Override
  public String write(Iterable<Block> blocks, TaskContext context) {
    String name = write + "-" + context.taskIndex() + "-" + context.attempt() + ".tsv";
    try (PrintWriter out =
        new PrintWriter(Files.createDirectories(Path.of(folder)).resolve(name).toFile(), UTF_8)) {
      for (Block block : blocks) {
        block.forEachBatch(
            batch -> batch.contentToTSVString().lines().skip(1).forEach(out::println));
      }
      if (out.checkError()) {
        throw new IOException("Cannot write " + name);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return name;
  }

  @Override
  public void onWriteComplete(WriteResult<String> result, WriteContext context) {
    try {
      Path draft =
          Files.write(
              Files.createDirectories(Path.of(folder)).resolve(write), result.taskResults());
      Files.move(draft, Path.of(folder, "manifest"), java.nio.file.StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    System.out.println("Wrote " + result.rows() + " rows.");
  }
}
