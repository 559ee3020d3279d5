package dev.sheaf.datasource.parquet;

import static dev.sheaf.datasource.parquet.TestColumn.generated;
import static dev.sheaf.datasource.parquet.TestColumn.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sheaf.datasource.parquet.decode.BufferPool;
import dev.sheaf.datasource.parquet.decode.ColumnReader;
import dev.sheaf.datasource.parquet.decode.DecodeSpace;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a scan leaves unread, and the shapes of the vectors that it gives. */
class LazyDecodingTest {
    private static final int ROWS = 10_000;

    @TempDir
    Path folder;

    private final TestFile file = new TestFile();

    @Test
    void readsEachByteOfAWantedChunkOnceAndNoOtherChunk() throws IOException {
        file.groupRows = 4000;
        Path path = write(numbers("a", Encoding.PLAIN), numbers("b", Encoding.PLAIN));
        var scan = new TestScan(TestScan.open(path), 1);
        scan.run();

        long pageBytes = file.indexes.stream()
                .flatMap(index -> index.getPage_locations().stream())
                .mapToLong(PageLocation::getCompressed_page_size)
                .sum();
        assertThat(scan.counter("bytes_read")).isEqualTo(pageBytes / 2);
        assertThat(scan.counter("row_groups")).isEqualTo(3);
        assertThat(scan.counter("row_groups_skipped")).isZero();
    }

    @Test
    void aPageWithoutWantedRowsIsNeverDecompressed() throws IOException {
        file.codec = CompressionCodec.GZIP;
        Path path = write(numbers("a", Encoding.PLAIN));
        byte[] bytes = Files.readAllBytes(path);
        int insideThirdPage =
                (int) file.indexes.getFirst().getPage_locations().get(2).getOffset() + 40;
        Arrays.fill(bytes, insideThirdPage, insideThirdPage + 100, (byte) 0);
        Files.write(path, bytes);

        TestScan scan = TestScan.ofAllFields(path);
        scan.wanted = row -> row == 1999 || row == 3000;
        assertThat(scan.run().getFirst()).containsExactly(1999L, 3000L);
        assertThatExceptionOfType(SheafException.class).isThrownBy(TestScan.ofAllFields(path)::run);
    }

    @Test
    void withAnOffsetIndexOnlyTheDictionaryAndTheWantedPagesAreRead() throws IOException {
        Path path = write(numbers("a", Encoding.RLE_DICTIONARY));
        List<PageLocation> pages = file.indexes.getFirst().getPage_locations();
        var bytesRead = new LongAdder();

        assertThat(readIndexed(path, file.indexes.getFirst(), bytesRead, 4321, 9999))
                .containsExactly(4321L, 9999L);
        long dictionaryBytes = pages.getFirst().getOffset() - 4;
        assertThat(bytesRead.sum())
                .isEqualTo(dictionaryBytes
                        + pages.get(4).getCompressed_page_size()
                        + pages.get(9).getCompressed_page_size());
    }

    @Test
    void anOffsetIndexThatDisagreesWithThePagesIsRefused() throws IOException {
        Path path = write(numbers("a", Encoding.PLAIN));
        OffsetIndex index = file.indexes.getFirst();
        index.getPage_locations().get(4).setFirst_row_index(4001);

        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(() -> readIndexed(path, index, new LongAdder(), 4321))
                .withMessageContaining("offset index does not match");
    }

    @Test
    void aChunkWithoutNullsKeepsOneDictionaryWithoutANullEntry() throws IOException {
        file.groupRows = ROWS / 2;
        TestScan scan = TestScan.ofAllFields(
                write(generated(optional("a", Type.INT32), Encoding.RLE_DICTIONARY, ROWS, row -> row % 7)));
        var generations = new HashSet<Long>();
        scan.inspect = vector -> {
            assertThat(vector.mayHaveNulls()).isFalse();
            assertThat(((DictionaryVector) vector).size()).isEqualTo(7);
            generations.add(((DictionaryVector) vector).generation());
        };
        scan.run();
        assertThat(generations).hasSize(2).doesNotContain(DictionaryVector.TRANSIENT);
    }

    @Test
    void aNullThatTheFooterDidNotAnnounceStartsANewGeneration() throws IOException {
        TestScan scan = TestScan.ofAllFields(write(generated(
                optional("a", Type.INT32), Encoding.RLE_DICTIONARY, ROWS, row -> row == 5000 ? null : row % 7)));
        var sizes = new LinkedHashMap<Long, Integer>();
        scan.inspect =
                vector -> sizes.put(((DictionaryVector) vector).generation(), ((DictionaryVector) vector).size());
        assertThat(scan.run().getFirst().subList(4999, 5002)).containsExactly(4999 % 7, null, 5001 % 7);
        assertThat(sizes.values()).containsExactly(7, 8);
    }

    @Test
    void idsOfMoreThanSixteenBitsAreRead() throws IOException {
        int rows = 70_000;
        file.pageRows = 30_001;
        Path path = write(generated(optional("a", Type.INT32), Encoding.RLE_DICTIONARY, rows, row -> -row));
        assertThat(TestScan.ofAllFields(path).run().getFirst())
                .isEqualTo(IntStream.range(0, rows).mapToObj(row -> -row).toList());
    }

    @Test
    void plainStringsBorrowTheirPage() throws IOException {
        file.pageRows = ROWS;
        TestScan scan = TestScan.ofAllFields(write(
                generated(optional("a", Type.BYTE_ARRAY), Encoding.PLAIN, ROWS, row -> Binary.fromString("x" + row))));
        var firstStarts = new ArrayList<Integer>();
        scan.inspect = vector -> firstStarts.add(((BytesVector) vector).starts()[0]);
        scan.run();
        assertThat(firstStarts).hasSize(5).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void pagesAreChargedToTheBudget() throws IOException {
        file.pageRows = 100_000;
        TestScan scan = TestScan.ofAllFields(
                write(generated(optional("a", Type.INT64), Encoding.PLAIN, 100_000, row -> (long) row)));
        scan.memoryLimit = 500_000;
        assertThatExceptionOfType(SheafException.class).isThrownBy(scan::run).withMessageContaining("memory_limit");
    }

    private static List<Long> readIndexed(Path path, OffsetIndex index, LongAdder bytesRead, long... rows) {
        TableFile file = TestScan.open(path).layout().files().getFirst();
        LeafColumn column = file.column(0);
        try (var input = new OpenFile(new LocalStorage(), bytesRead);
                var workspace = new DecodeSpace(
                        new BufferPool(new MemoryBudget(Long.MAX_VALUE)), MemoryReservation.unbudgeted());
                var reader = new ColumnReader(column, workspace)) {
            reader.open(input.of(file.footer().file()), file.footer().chunk(0, column), ROWS, index);
            return Arrays.stream(rows)
                    .mapToObj(row -> reader.read(row, Selection.first(1))
                            .get(0, DataType.BIGINT)
                            .low())
                    .toList();
        }
    }

    private static TestColumn numbers(String name, Encoding encoding) {
        return generated(optional(name, Type.INT64), encoding, ROWS, row -> (long) row);
    }

    private Path write(TestColumn... columns) throws IOException {
        return file.write(folder.resolve("lazy.parquet"), columns);
    }
}
