package dev.sheaf.datasource.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.datasource.ScannedRows;
import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CachedParquetTest {
    private static final int GROUP_ROWS = 20_000;
    private static final int GROUP_BYTES = GROUP_ROWS * Long.BYTES;

    private final MemoryBudget budget = new MemoryBudget(64 << 20);
    private final ColumnCache cache = new ColumnCache(budget);
    private final ParquetFormat format = new ParquetFormat(new LocalStorage(), budget, cache);

    @TempDir
    Path folder;

    @BeforeEach
    void turnOn() {
        cache.resize(16 << 20);
    }

    @AfterEach
    void everythingIsGivenBack() {
        cache.resize(0);
        format.resizeCaches(0);
        assertThat(budget.cached()).isZero();
    }

    private static long valueOf(int row) {
        return (1L << 40) + row;
    }

    private ParquetTable table(String name, int groups, TestFile file) throws IOException {
        file.groupRows = GROUP_ROWS;
        var column = TestColumn.generated(
                TestColumn.optional("n", Type.INT64), Encoding.PLAIN, groups * GROUP_ROWS, CachedParquetTest::valueOf);
        return TestScan.open(format, file.write(folder.resolve(name), column));
    }

    private ParquetTable table(String name, int groups) throws IOException {
        return table(name, groups, new TestFile());
    }

    private static TestScan scan(ParquetTable table, LongPredicate wanted) {
        var scan = new TestScan(table, 0);
        scan.wanted = wanted;
        assertThat(scan.run().getFirst())
                .isEqualTo(IntStream.range(0, (int) table.rowCount())
                        .filter(wanted::test)
                        .mapToObj(CachedParquetTest::valueOf)
                        .toList());
        return scan;
    }

    private static long hits(ParquetTable table) {
        return scan(table, row -> row % 3 == 0).counter("cache_hits");
    }

    private ParquetTable cached(String name, int groups) throws IOException {
        ParquetTable table = table(name, groups);
        hits(table);
        hits(table);
        return table;
    }

    @Test
    void theSecondScanFillsTheCacheWithoutReadingMoreAndTheThirdReadsNothing() throws IOException {
        ParquetTable table = table("t", 3);
        TestScan first = scan(table, row -> row % 7 == 0);
        assertThat(cache.bytes()).isZero();
        assertThat(scan(table, row -> row % 7 == 0).counter("bytes_read")).isEqualTo(first.counter("bytes_read"));
        TestScan third = scan(table, _ -> true);
        assertThat(third.counter("cache_hits")).isEqualTo(3);
        assertThat(third.counter("bytes_read")).isZero();
    }

    @Test
    void batchesThatTheScanPassesOverAreMadeUp() throws IOException {
        ParquetTable table = table("t", 1);
        hits(table);
        scan(table, row -> row / Batch.CAPACITY % 3 == 1 || row / Batch.CAPACITY % 3 == 0);
        assertThat(scan(table, _ -> true).counter("cache_hits")).isOne();
    }

    @Test
    void aLookupFillsTheCacheOnlyOnceItHasBeenPaidFor() throws IOException {
        ParquetTable table = table("t", 1);
        hits(table);
        scan(table, row -> row == 5);
        assertThat(cache.bytes()).isZero();
        scan(table, row -> row == 15_000);
        assertThat(hits(table)).isOne();
    }

    @Test
    void aLimitNeverFinishesAChunk() throws IOException {
        ParquetTable table = table("t", 1);
        for (int run = 0; run < 5; run++) {
            assertThat(ScannedRows.of(table, 10).rows()).hasSize(10);
        }
        assertThat(cache.bytes()).isZero();
    }

    @Test
    void damageInRowsThatTheQueryDoesNotWantIsNoError() throws IOException {
        var file = new TestFile();
        var pages = new AtomicInteger();
        file.editHeader = header -> {
            if (pages.getAndIncrement() == 2) {
                header.getData_page_header().setEncoding(Encoding.RLE_DICTIONARY);
            }
        };
        ParquetTable table = table("t", 1, file);
        for (int run = 0; run < 3; run++) {
            scan(table, row -> row / file.pageRows != 2);
        }
        assertThat(cache.bytes()).isZero();
        assertThatThrownBy(() -> hits(table)).hasMessageContaining("needs a dictionary");
    }

    @Test
    void aScanLargerThanTheCacheKeepsASteadyPartAndFlushesNothing() throws IOException {
        cache.resize(5 * GROUP_BYTES + GROUP_BYTES / 2);
        ParquetTable small = cached("small", 2);
        ParquetTable large = cached("large", 8);
        assertThat(List.of(hits(large), hits(large), hits(large))).containsOnly(3L);
        assertThat(hits(small)).isEqualTo(2);
    }

    @Test
    void aNewWorkingSetDisplacesAnIdleOne() throws IOException {
        cache.resize(4 * GROUP_BYTES + GROUP_BYTES / 2);
        ParquetTable old = cached("old", 3);
        assertThat(hits(cached("new", 4))).isEqualTo(4);
        assertThat(hits(old)).isZero();
    }

    @Test
    void aRunningScanDecodesForOneThatArrives() throws IOException {
        ParquetTable table = table("t", 3);
        var waiting = new TestScan(table, 0);
        var hasArrived = new AtomicBoolean();
        waiting.inspect = _ -> {
            if (!hasArrived.getAndSet(true)) {
                hits(table);
            }
        };
        waiting.run();
        assertThat(waiting.counter("cache_hits")).isEqualTo(2);
    }

    @Test
    void aQueryThatNeedsRoomEvictsButNotFromUnderAReader() throws IOException {
        ParquetTable table = cached("t", 3);
        var scan = new TestScan(table, 0);
        var whileReading = new AtomicLong(-1);
        scan.inspect = _ -> {
            if (whileReading.get() < 0) {
                try (MemoryReservation query = budget.reservation("Query")) {
                    query.reserve(budget.limit());
                    whileReading.set(budget.cached());
                }
            }
        };
        assertThat(scan.run().getFirst()).hasSize(3 * GROUP_ROWS).contains(valueOf(GROUP_ROWS - 1));
        assertThat(whileReading.get()).isBetween((long) GROUP_BYTES, 2L * GROUP_BYTES);
        assertThat(scan.counter("cache_hits")).isOne();
    }
}
