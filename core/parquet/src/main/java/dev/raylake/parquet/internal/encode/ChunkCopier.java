package dev.raylake.parquet.internal.encode;

import dev.raylake.parquet.internal.decode.StoredChunk;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/**
 * Moves a chunk's pages to another file without decoding them, recompressed if the codec differs.
 */
final class ChunkCopier {
  private ChunkCopier() {}

  static ChunkLayout copy(StoredChunk source, Leaf leaf, PageWriter pageWriter, CountingOutput out)
      throws IOException {
    ChunkLayout layout = new ChunkLayout(leaf, pageWriter.codec());
    boolean sameCodec = source.metadata().codec == pageWriter.codec();
    try {
      source.forEachPage(
          page -> {
            long offset = out.position();
            PageHeader header = page.header().deepCopy();
            try {
              if (sameCodec) {
                Util.writePageHeader(header, out);
                page.copyBody(out);
              } else {
                page.decompress(pageWriter.startBody());
                page.copyLevels(pageWriter.prefix());
                if (header.isSetData_page_header_v2()) {
                  header.data_page_header_v2.setIs_compressed(true);
                }
                pageWriter.finish(header, out);
              }
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            layout.addPage(header, offset, (int) (out.position() - offset), page.valueCount());
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    layout.setStatistics(source);
    return layout;
  }
}
