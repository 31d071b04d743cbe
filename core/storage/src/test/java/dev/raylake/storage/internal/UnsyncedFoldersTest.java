package dev.raylake.storage.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnsyncedFoldersTest {
  @Test
  void eachFolderIsSyncedOnceForAllItsFiles(@TempDir Path root) throws IOException {
    UnsyncedFolders folders = new UnsyncedFolders();
    for (String name : List.of("a/1", "a/2", "b/1")) {
      try (PendingFile file = Storage.local().createIfAbsent(Location.of(root.resolve(name)))) {
        file.write(7);
        file.publish(folders);
      }
      assertThat(root.resolve(name)).hasBinaryContent(new byte[] {7});
    }
    assertThat(folders.size()).isEqualTo(2);
    folders.sync();
    assertThat(folders.size()).isZero();
  }
}
