package dev.raylake.storage.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.raylake.api.internal.InParallel;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tests that every {@link Storage} passes. */
public interface StorageContract {
  Storage storage();

  /** Returns a folder that does not exist yet, and is this test's own. */
  Location root();

  /** Returns how many files to list. More than one page of them tests the paging. */
  default int filesToList() {
    return 20;
  }

  /** Asserts that the abandoned and refused writes of a file left nothing that a listing hides. */
  void assertNoUnfinishedUpload(Location file) throws IOException;

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 17_000_000})
  default void aFileAppearsWholeOnceAndReadsByRange(int size) throws IOException {
    byte[] bytes = new byte[size];
    new Random(1).nextBytes(bytes);
    Location file = root().resolve("p=a%20b+é #?/file");
    try (PendingFile abandoned = storage().createIfAbsent(file)) {
      abandoned.write(bytes);
      assertThat(storage().stat(file)).isEmpty();
    }
    assertThat(storage().listTree(root(), any -> true)).isEmpty();
    assertThatThrownBy(() -> storage().open(file)).isInstanceOf(NoSuchFileException.class);
    put(file, bytes);
    assertThatThrownBy(() -> put(file, new byte[size]))
        .isInstanceOf(FileAlreadyExistsException.class);

    assertThat(storage().listTree(root(), any -> true))
        .extracting(FileInfo::location)
        .containsExactly(file);
    try (InputFile in = storage().open(file)) {
      assertThat(
              Arrays.mismatch(
                  in.read(size / 4, size - size / 4), Arrays.copyOfRange(bytes, size / 4, size)))
          .isEqualTo(-1);
      assertThatThrownBy(() -> in.read(size, 1)).isInstanceOf(EOFException.class);
    }
    assertNoUnfinishedUpload(file);
    storage().delete(file, root());
    storage().delete(file, root());
    assertThat(storage().hasFiles(root())).isFalse();
  }

  @Test
  default void listsInOrderOverPagesAndOneRacerWins() throws IOException {
    int count = filesToList();
    List<Boolean> won =
        InParallel.map(
            IntStream.range(0, count + 20)
                .mapToObj(
                    i ->
                        root().resolve(String.format(Locale.ROOT, "log/%05d", i < 20 ? 0 : i - 20)))
                .toList(),
            file -> {
              try {
                put(file, new byte[1]);
                return true;
              } catch (FileAlreadyExistsException lost) {
                return false;
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    put(root().resolve("log/deeper/00009"), new byte[1]);

    assertThat(Collections.frequency(won, true)).isEqualTo(count);
    assertThat(storage().listFrom(root().resolve("log"), "00003"))
        .extracting(file -> Integer.parseInt(file.location().name()))
        .isEqualTo(IntStream.range(3, count).boxed().toList());
    assertThat(storage().stat(root().resolve("log"))).isEmpty();
  }

  private void put(Location file, byte[] bytes) throws IOException {
    try (PendingFile out = storage().createIfAbsent(file)) {
      out.write(bytes);
      out.publish();
    }
  }

  @Test
  default void aListingByPrefixHasOnlyThoseNamesOfThatFolder() throws IOException {
    Location folder = root().resolve("p=a%20b");
    for (String name : List.of("part-a", "part-b-1", "part-b-2", "part-c", "inner/part-b-3")) {
      put(folder.resolve(name), new byte[1]);
    }
    assertThat(storage().listStartingWith(folder, "part-b-"))
        .extracting(FileInfo::location)
        .containsExactly(folder.resolve("part-b-1"), folder.resolve("part-b-2"));
    assertThat(storage().listStartingWith(root().resolve("missing"), "part-b-")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100})
  default void aWrongGuessAtTheFirstRangeChangesNothing(int size) throws IOException {
    byte[] bytes = new byte[size];
    new Random(1).nextBytes(bytes);
    Location file = root().resolve("file");
    assertThatThrownBy(() -> storage().stream(file)).isInstanceOf(NoSuchFileException.class);
    put(file, bytes);
    for (ByteRange guess :
        List.of(
            new ByteRange(0, 1000),
            new ByteRange(40, 60),
            new ByteRange(90, 110),
            new ByteRange(100, 200))) {
      try (InputFile in = storage().open(file, guess)) {
        assertThat(in.size()).isEqualTo(size);
        assertThat(in.read(0, size)).isEqualTo(bytes);
      }
    }
  }

  @Test
  default void deletesManyFilesAndNoOther() throws IOException {
    List<Location> files =
        Stream.concat(
                Stream.of("a&b<c>", "p=a%20b+é #?/f", "kept "),
                IntStream.range(0, 12).mapToObj(i -> "f" + i))
            .map(root()::resolve)
            .toList();
    Location kept = root().resolve("kept");
    put(kept, new byte[1]);
    for (Location file : files.subList(0, 10)) {
      put(file, new byte[1]);
    }
    storage().deleteAll(files, root());
    assertThat(storage().listTree(root(), any -> true))
        .extracting(FileInfo::location)
        .containsExactly(kept);
  }

  @Test
  default void aReadNeverMixesAFileWithTheOneThatReplacesIt() throws IOException {
    Location file = root().resolve("replaced");
    put(file, new byte[] {1, 1});
    try (InputFile in = storage().open(file)) {
      assertThat(in.read(0, 1)).containsExactly(1);
      try (PendingFile out = storage().createOrReplace(file)) {
        out.write(new byte[] {2, 2});
        out.publish();
      }
      if (file.isLocal()) {
        assertThat(in.read(1, 1)).containsExactly(1);
      } else {
        assertThatThrownBy(() -> in.read(1, 1)).hasMessageContaining("was replaced");
      }
    }
  }
}
