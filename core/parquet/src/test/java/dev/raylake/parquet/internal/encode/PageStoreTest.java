package dev.raylake.parquet.internal.encode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.raylake.columnar.internal.values.ByteBuilder;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PageStoreTest {
  @Test
  void twoStoresThatShareBlocksGiveEachPageBack() throws IOException {
    Random random = new Random(1);
    List<PageStore> stores = List.of(new PageStore(), new PageStore());
    for (int round = 0; round < 6; round++) {
      Map<PageStore.Span, byte[]> pages = new HashMap<>();
      PageStore store = stores.get(round % 2);
      PageStore other = stores.get(1 - round % 2);
      for (int size : new int[] {65_535, 0, 65_534, 200_000, random.nextInt(99_999)}) {
        ByteBuilder header = new ByteBuilder();
        header.write(round);
        byte[] page = new byte[1 + size];
        random.nextBytes(page);
        page[0] = (byte) round;
        ByteBuilder body = new ByteBuilder();
        body.write(page, 1, size);
        pages.put(store.add(header, body), page);
        other.clear();
        other.add(body, header);
      }
      for (var page : pages.entrySet()) {
        ByteBuilder out = new ByteBuilder();
        store.copy(page.getKey(), out);
        assertThat(out.toArray()).isEqualTo(page.getValue());
      }
    }
  }
}
