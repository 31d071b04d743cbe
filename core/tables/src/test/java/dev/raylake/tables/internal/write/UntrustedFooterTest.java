package dev.raylake.tables.internal.write;

import static dev.raylake.api.Expr.col;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.raylake.api.Compression;
import dev.raylake.api.Expr;
import dev.raylake.api.InvalidInputException;
import dev.raylake.api.SchemaMode;
import dev.raylake.columnar.internal.block.ColumnBlock;
import dev.raylake.columnar.internal.values.Bytes;
import dev.raylake.columnar.internal.values.Column;
import dev.raylake.columnar.internal.values.ColumnStats;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.expressions.internal.Filter;
import dev.raylake.parquet.internal.OtherReaders;
import dev.raylake.parquet.internal.decode.ParquetFile;
import dev.raylake.parquet.internal.decode.StoredChunk;
import dev.raylake.storage.internal.ByteRange;
import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Storage;
import dev.raylake.tables.internal.schema.SchemaRules;
import dev.raylake.tables.internal.write.ForgedFile.Witness;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is copied, pruned and refused when the parts of a Parquet file disagree. */
class UntrustedFooterTest {
  private static final int ROWS = 45_000;
  private static final Column NUMBER = Column.of("v", DataType.of(Kind.INT64));
  private static final Column TEXT = Column.of("v", DataType.of(Kind.STRING));

  @TempDir Path folder;

  private static ForgedFile file(Column column, Witness witness, IntFunction<Object> value)
      throws IOException {
    return new ForgedFile(column, IntStream.range(0, ROWS).mapToObj(value).toList(), witness);
  }

  /** Has the numbers from 0 on, but null for 7. */
  private static ForgedFile numbers(Witness witness) throws IOException {
    return file(NUMBER, witness, row -> row == 7 ? null : (Object) (long) row);
  }

  private Path save(ForgedFile file, Consumer<ForgedFile> toFooter) throws IOException {
    return file.write(folder.resolve(UUID.randomUUID().toString()), toFooter);
  }

  private static ByteBuffer bound(long value) {
    return ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(value).flip();
  }

  private static <T> T withBlock(Path path, Function<ColumnBlock, T> action) {
    try (BufferAllocator allocator = new RootAllocator();
        ParquetFile file = ParquetFile.open(Storage.local(), Location.of(path))) {
      return action.apply(file.block(0, allocator));
    }
  }

  private WrittenFile load(Path source) {
    FilePlan plan =
        new FilePlan(
            Storage.local(),
            new HiveLayout(Location.of(folder), List.of(), false, false),
            new SchemaRules(List.of(), SchemaMode.MERGE, (type, path) -> type),
            List.of(),
            List.of(),
            List.of(),
            new FilePlan.Settings(Compression.SNAPPY, 1 << 30, true, false, false, false));
    return withBlock(
        source,
        block -> {
          try (DataWriter writer = new DataWriter(plan, FileNames.unique(UUID.randomUUID()))) {
            writer.write(block);
            return writer.finish().files().get(0);
          }
        });
  }

  private static int count(Path path, Expr condition) {
    return withBlock(
        path, block -> new Filter(condition, block.columns()).rows(block).cardinality());
  }

  private static boolean isCopied(Path path) {
    return withBlock(path, block -> StoredChunk.of(block, 0).orElseThrow().isCopyable());
  }

  @ParameterizedTest
  @EnumSource(Witness.class)
  void anHonestChunkIsCopied(Witness witness) throws IOException {
    assertThat(isCopied(save(numbers(witness), same -> {}))).isTrue();
    // The page index cuts these bounds shorter than the footer does.
    ForgedFile longText = file(TEXT, witness, row -> Bytes.of(row % 9 + "é".repeat(100)));
    Path source = save(longText, same -> {});
    assertThat(isCopied(source)).isTrue();
    assertThat(count(Path.of(load(source).location().path()), col("v").eq(8 + "é".repeat(100))))
        .isEqualTo(ROWS / 9);
  }

  @ParameterizedTest
  @EnumSource(Witness.class)
  void wrongStatisticsReachNeitherTheTableNorTheNewFooterNorAFilter(Witness witness)
      throws IOException {
    List<Consumer<ForgedFile>> lies =
        List.of(
            file -> file.chunk.statistics.setMax_value(bound(99)),
            file -> file.chunk.statistics.setMax_value(bound(ROWS)),
            file -> file.chunk.statistics.setMin_value(bound(100)),
            file -> file.chunk.statistics.setNull_count(0),
            file -> file.chunk.statistics.setNull_count(ROWS));
    for (Consumer<ForgedFile> lie : lies) {
      Path source = save(numbers(witness), lie);
      WrittenFile written = load(source);
      Path copy = Path.of(written.location().path());
      assertThat(List.of(written.stats().get(0), withBlock(copy, UntrustedFooterTest::stats)))
          .allSatisfy(
              stats ->
                  assertThat(List.of(stats.nulls(), stats.min(), stats.max()))
                      .containsExactly(1L, 0L, ROWS - 1L));
      assertThat(count(source, col("v").lt(100))).isEqualTo(99);
      assertThat(count(source, col("v").ge(100))).isEqualTo(ROWS - 100);
      assertThat(count(source, col("v").isNull())).isOne();
    }
  }

  @ParameterizedTest
  @EnumSource(Witness.class)
  void aChunkInAnObjectStoreIsFetchedOnceToBeCheckedAndCopied(Witness witness) throws IOException {
    ForgedFile forged = numbers(witness);
    byte[] bytes = Files.readAllBytes(save(forged, same -> {}));
    List<ByteRange> requests = new ArrayList<>();
    Set<ByteRange> announced = new HashSet<>();
    InputFile object =
        new InputFile() {
          @Override
          public long size() {
            return bytes.length;
          }

          @Override
          public void expect(List<ByteRange> ranges) {
            ranges.stream().filter(announced::add).forEach(requests::add);
          }

          @Override
          public void readFully(long position, byte[] into, int offset, int length) {
            if (announced.stream()
                .noneMatch(held -> held.start() <= position && position + length <= held.end())) {
              requests.add(new ByteRange(position, position + length));
            }
            System.arraycopy(bytes, (int) position, into, offset, length);
          }

          @Override
          public void close() {}
        };
    Storage store =
        (Storage)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, open, arguments) -> object);
    try (BufferAllocator allocator = new RootAllocator();
        ParquetFile file = ParquetFile.open(store, Location.parse("s3://bucket/file"))) {
      StoredChunk chunk = StoredChunk.of(file.block(0, allocator), 0).orElseThrow();
      assertThat(chunk.isCopyable()).isTrue();
      List<PageHeader> copied = new ArrayList<>();
      chunk.forEachPage(page -> copied.add(page.header()));
      assertThat(copied).isEqualTo(forged.headers);
      assertThat(requests).as("the footer and the chunk").hasSize(2);
    }
  }

  private static ColumnStats stats(ColumnBlock block) {
    return StoredChunk.of(block, 0).orElseThrow().stats().orElseThrow();
  }

  @ParameterizedTest
  @EnumSource(Witness.class)
  void aTextMaximumThatIsCutWithoutRoundingUpIsCorrected(Witness witness) throws IOException {
    ForgedFile file = file(TEXT, witness, row -> Bytes.of("key" + (100_000 + row)));
    Path source = save(file, same -> same.chunk.statistics.setMax_value("key14".getBytes(UTF_8)));
    assertThat(load(source).stats().get(0).max()).isEqualTo(Bytes.of("key144999"));
  }

  @Test
  void theDictionaryExposesAFooterAndAnIndexThatAgreeOnALie() throws IOException {
    ForgedFile file = file(NUMBER, Witness.PAGE_INDEX, row -> row % 500L);
    file.index.max_values.replaceAll(max -> bound(99));
    Path source = save(file, same -> same.chunk.statistics.setMax_value(bound(99)));
    assertThat(load(source).stats().get(0).max()).isEqualTo(499L);
    assertThat(count(source, col("v").lt(100))).isEqualTo(ROWS / 5);
  }

  @Test
  void aWrongPageIndexIsNotPassedOn() throws Exception {
    List<Consumer<ForgedFile>> lies =
        List.of(
            file -> file.index.max_values.set(2, bound(40_001)),
            file -> file.index.max_values.set(2, bound(5)),
            file -> file.index.null_pages.set(2, true),
            file -> file.index.setBoundary_order(BoundaryOrder.DESCENDING));
    for (Consumer<ForgedFile> lie : lies) {
      ForgedFile file = numbers(Witness.PAGE_INDEX);
      lie.accept(file);
      Path copy = Path.of(load(save(file, same -> {})).location().path());
      var last = FilterCompat.get(FilterApi.eq(FilterApi.longColumn("v"), ROWS - 1L));
      assertThat(OtherReaders.parquetJava(copy, List.of(NUMBER), last).get(0))
          .containsExactly(ROWS - 1L);
    }
  }

  @ParameterizedTest
  @EnumSource(Witness.class)
  void damagedPageHeadersAreRefused(Witness witness) throws IOException {
    List<Consumer<ForgedFile>> damages =
        List.of(
            file -> file.headers.get(1).uncompressed_page_size += 3,
            file -> file.headers.get(1).data_page_header.num_values -= 1,
            file -> file.headers.get(1).setType(PageType.INDEX_PAGE),
            file -> file.headers.get(1).data_page_header.setEncoding(Encoding.RLE),
            file -> file.headers.get(1).data_page_header.setEncoding(Encoding.BYTE_STREAM_SPLIT),
            file -> file.headers.get(1).data_page_header.setEncoding(Encoding.RLE_DICTIONARY),
            file ->
                file.headers.get(1).data_page_header.setDefinition_level_encoding(Encoding.PLAIN),
            file -> {
              file.headers.get(1).data_page_header.num_values -= 100;
              file.headers.get(2).data_page_header.num_values += 100;
            });
    for (Consumer<ForgedFile> damage : damages) {
      ForgedFile file = numbers(witness);
      damage.accept(file);
      assertRefused(save(file, same -> {}), "column 'v'");
    }
    ForgedFile coded = file(NUMBER, witness, row -> row % 500L);
    coded.headers.get(0).dictionary_page_header.num_values -= 1;
    assertRefused(save(coded, same -> {}), "dictionary index");
  }

  @ParameterizedTest
  @EnumSource(Witness.class)
  void wrongTypesCodecsAndCountsAreRefused(Witness witness) throws IOException {
    assertRefused(
        save(numbers(witness), file -> file.chunk.setType(Type.DOUBLE)),
        "stored as DOUBLE, but the schema says INT64");
    assertRefused(
        save(numbers(witness), file -> file.footer.schema.get(1).setType(Type.INT32)),
        "stored as INT64, but the schema says INT32");
    assertRefused(
        save(numbers(witness), file -> file.chunk.setCodec(CompressionCodec.UNCOMPRESSED)), "size");
    assertRefused(
        save(numbers(witness), file -> file.footer.row_groups.get(0).setNum_rows(0)),
        "45000 values in a row group of 0 rows");
    assertRefused(
        save(numbers(witness), file -> file.footer.setNum_rows(2 * ROWS)), "counts 90000 rows");
    assertRefused(
        save(
            numbers(witness),
            file -> {
              file.footer.setNum_rows(40_000).row_groups.get(0).setNum_rows(40_000);
              file.chunk.setNum_values(40_000);
            }),
        "more values than its row group has rows");
  }

  @Test
  void invalidUtf8IsRefusedInADictionaryAndInDecodedPages() throws IOException {
    Bytes latin = new Bytes(new byte[] {'b', (byte) 0xE9});
    IntFunction<Object> few = row -> row == 30_000 ? latin : Bytes.of(row % 2 == 0 ? "a" : "c");
    IntFunction<Object> many =
        row -> row == 30_000 ? latin : Bytes.of("abc".charAt(row % 3) + "" + row);
    assertRefused(save(file(TEXT, Witness.PAGE_INDEX, few), same -> {}), "UTF-8 (the bytes e9)");
    assertRefused(save(file(TEXT, Witness.NONE, many), same -> {}), "UTF-8 (the bytes e9)");
  }

  @Test
  void invalidUtf8IsRefusedInAColumnsName() throws IOException {
    Path source =
        save(numbers(Witness.NONE), file -> file.footer.schema.get(1).setName("caf\uFFFD"));
    assertThat(withBlock(source, ColumnBlock::columns).get(0).name()).isEqualTo("caf\uFFFD");

    Files.writeString(
        source, Files.readString(source, ISO_8859_1).replace("cafï¿½", "cafée!"), ISO_8859_1);
    assertRefused(source, "is not valid UTF-8");
  }

  private void assertRefused(Path source, String words) {
    assertThatThrownBy(() -> load(source))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(source.toString(), words);
  }
}
