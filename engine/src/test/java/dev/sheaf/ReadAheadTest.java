package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.FolderStore.Read;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What scans ask of a remote store. In a query, {@code @} stands for the store, and for the same files on disk. */
@Timeout(120)
class ReadAheadTest {
    private static final int ROW_GROUPS = 20;
    private static final String ROWS = """
            SELECT i AS id, hash(i) % 1000000007 AS noise, md5(i::VARCHAR) AS text, i % 7 AS kind, [i, i + 1] AS pair
            FROM range(200000) t(i)""";

    @TempDir
    static Path folder;

    private final FolderStore store = new FolderStore(folder);
    private final Database database = Sheaf.database();
    private final Session session = database.connect();

    @BeforeAll
    static void writeFiles() {
        try (Session writer = Sheaf.open()) {
            run(writer, "CREATE TABLE t AS " + ROWS);
            for (String copy : List.of(
                    "t TO '@groups.parquet' (ROW_GROUP_SIZE 10000)",
                    "t TO '@one.parquet' (ROW_GROUP_SIZE 200000)",
                    "t TO '@t.arrow'",
                    "(SELECT id, noise, text FROM t LIMIT 80000) TO '@t.csv'",
                    "(SELECT id, noise, text FROM t LIMIT 80000) TO '@t.csv.zst'",
                    "(SELECT id, noise, text FROM t LIMIT 50000) TO '@t.jsonl'",
                    "(SELECT id, kind FROM t LIMIT 7) TO '@kinds.parquet'",
                    "(SELECT id, text, kind FROM t LIMIT 700) TO '@hive' (FORMAT parquet, PARTITION_BY kind)")) {
                run(writer, "COPY " + copy.replace("@", folder + "/"));
            }
        }
    }

    @BeforeEach
    void register() {
        database.register("far", store);
        database.set("threads", "2");
        database.set("column_cache", "off");
    }

    @AfterEach
    void close() {
        store.release();
        database.close();
    }

    private static List<String> run(Session on, String sql) {
        var rows = new ArrayList<String>();
        on.stream(sql, result -> {
            if (result.hasRows()) {
                result.rows().forEach(row -> rows.add(row.toString()));
            }
        });
        return rows;
    }

    private List<String> remotely(String sql) {
        return run(session, sql.replace("@", "far://data/"));
    }

    private List<String> locally(String sql) {
        return run(session, sql.replace("@", folder + "/"));
    }

    /** What running a query reads, once its footers are known. It must give the rows that local files give. */
    private List<Read> readsOf(String sql) {
        remotely("EXPLAIN " + sql);
        store.takeReads();
        assertThat(remotely(sql)).isEqualTo(locally(sql));
        return store.takeReads();
    }

    private static long bytes(List<Read> reads) {
        return reads.stream().mapToLong(Read::length).sum();
    }

    private static long size(String name) throws IOException {
        return Files.size(folder.resolve(name));
    }

    private static void eventually(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(2);
        }
    }

    @Test
    void aFooterTakesOneRequestOnce() {
        remotely("SELECT count(*) FROM '@groups.parquet'");
        assertThat(store.takeReads()).hasSize(1);
        remotely("EXPLAIN SELECT kind, count(*) FROM '@groups.parquet' WHERE kind = 3 GROUP BY kind");
        assertThat(store.takeReads()).isEmpty();
    }

    @Test
    void nearChunksShareARequestAndFarOnesAreLeftOut() throws IOException {
        List<Read> all = readsOf(
                "SELECT sum(id), sum(noise), max(reverse(text)), sum(kind), sum(pair[2]) FROM '@groups.parquet'");
        assertThat(all).hasSizeLessThan(ROW_GROUPS / 2);
        assertThat(bytes(all)).isLessThan(size("groups.parquet"));
        assertThat(bytes(readsOf("SELECT sum(noise) FROM '@groups.parquet'"))).isLessThan(size("groups.parquet") / 4);
    }

    @Test
    void requestsAreInFlightTogetherAndLeaveTheWorkersFree() throws Exception {
        String sql = "SELECT sum(noise) FROM '@groups.parquet'";
        remotely("EXPLAIN " + sql);
        store.hold(_ -> true);
        CompletableFuture<List<String>> waiting = CompletableFuture.supplyAsync(() -> remotely(sql));
        eventually(() -> store.held() == ROW_GROUPS);
        try (Session other = database.connect()) {
            assertThat(run(other, "SELECT count(*) FROM range(100000) t(i) WHERE i % 2 = 0"))
                    .singleElement()
                    .asString()
                    .contains("50000");
        }
        store.release();
        assertThat(waiting.get()).isEqualTo(locally(sql));
    }

    @Test
    void theTablesOfAStatementAreListedTogether() throws Exception {
        remotely(
                "CREATE VIEW v AS FROM read_parquet('@groups.parquet'); CREATE EXTERNAL TABLE e STORED AS PARQUET LOCATION '@one.parquet'");
        store.holdListings();
        CompletableFuture<List<String>> waiting = CompletableFuture.supplyAsync(() ->
                remotely("SELECT count(*) FROM v JOIN e USING (id) WHERE id IN (SELECT id FROM '@kinds.parquet')"));
        eventually(() -> store.held() == 3);
        store.release();
        assertThat(waiting.get()).isEqualTo(locally("SELECT count(*) FROM '@kinds.parquet'"));
    }

    @Test
    void aLimitOpensOnlyTheFirstFilesOfAListedTable() {
        String sql =
                "EXPLAIN ANALYZE SELECT id FROM read_parquet('@hive', columns = {id: 'BIGINT'}) WHERE kind > 1 LIMIT 150";
        assertThat(String.join("\n", remotely(sql))).contains("files=7, files_skipped=5");
        assertThat(remotely(sql.replace("EXPLAIN ANALYZE", ""))).hasSize(150);
        assertThat(remotely(sql.replace("EXPLAIN ANALYZE", "").replace("kind > 1", "id % 4 = 0")))
                .hasSize(150);
    }

    @Test
    void aTimeoutStopsTheRequests() throws InterruptedException {
        remotely("SELECT count(*) FROM '@groups.parquet'");
        store.hold(_ -> true);
        assertThatThrownBy(() -> {
                    try (Results results = session.execute(
                            "SELECT sum(noise) FROM 'far://data/groups.parquet'", Duration.ofMillis(200))) {
                        results.forEach(result -> result.rows().forEach(_ -> {}));
                    }
                })
                .isInstanceOf(SheafException.class);
        eventually(() -> store.held() == 0);
    }

    @Test
    void aScanThatWaitsForAJoinFetchesMeanwhile() throws Exception {
        String sql = "SELECT sum(noise) FROM '@groups.parquet' g JOIN '@kinds.parquet' k USING (kind) WHERE k.id < 3";
        remotely("EXPLAIN " + sql);
        store.takeReads();
        store.hold(read -> read.name().equals("kinds.parquet"));
        CompletableFuture<List<String>> waiting = CompletableFuture.supplyAsync(() -> remotely(sql));
        eventually(() -> store.hasRead("groups.parquet"));
        store.release();
        assertThat(waiting.get()).isEqualTo(locally(sql));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT min(id), max(id) FROM '@groups.parquet' WHERE reverse(text) > '1'",
                "SELECT * FROM '@groups.parquet' ORDER BY id DESC LIMIT 3",
                "SELECT * FROM '@groups.parquet' LIMIT 3",
                "SELECT * FROM '@groups.parquet' WHERE id BETWEEN 55000 AND 55002",
                "SELECT g.text FROM '@groups.parquet' g JOIN '@kinds.parquet' k USING (id) WHERE k.kind < 3 ORDER BY 1"
            })
    void needlessRowGroupsAreNotFetched(String sql) throws IOException {
        assertThat(bytes(readsOf(sql))).isLessThan(size("groups.parquet") * 4 / ROW_GROUPS);
    }

    @Test
    void aPageIndexSparesPages() throws IOException {
        List<Read> reads = readsOf("SELECT id, text, noise FROM '@one.parquet' WHERE id = 123456");
        assertThat(reads).hasSizeLessThan(8);
        assertThat(bytes(reads)).isLessThan(size("one.parquet") / 4);
    }

    @Test
    void cachedChunksAreNotFetched() {
        database.set("column_cache", "64MB");
        String sql =
                "SELECT kind, sum(noise), max(text) FROM '@groups.parquet' WHERE noise % 50000 = 1 GROUP BY kind ORDER BY kind";
        assertThat(readsOf(sql)).isNotEmpty();
        assertThat(readsOf(sql)).isEmpty();
        assertThat(readsOf("SELECT sum(noise) FROM '@t.csv'")).isNotEmpty();
        assertThat(readsOf("SELECT sum(noise) FROM '@t.csv'")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"one.parquet", "groups.parquet", "t.csv"})
    void aSmallLimitOnlyShortensTheLead(String file) throws IOException {
        database.set("memory_limit", "8MB");
        List<Read> reads = readsOf("SELECT sum(id), sum(noise), max(reverse(text)) FROM '@" + file + "'");
        assertThat(reads).allMatch(read -> read.length() <= 1 << 20);
        assertThat(bytes(reads)).isLessThan(2 * size(file));
    }

    @ParameterizedTest
    @ValueSource(strings = {"t.csv", "t.csv.zst", "t.jsonl", "t.arrow"})
    void otherFormatsComeInLargeRanges(String file) {
        String sql = "SELECT sum(id), sum(noise), max(reverse(text)) FROM '@" + file + "'";
        assertThat(remotely(sql)).isEqualTo(locally(sql));
        assertThat(store.takeReads()).hasSizeLessThan(25);
        assertThat(readsOf(sql)).hasSizeLessThan(10);
    }

    @Test
    void aFailedRequestFailsOnlyAQueryThatNeedsIt() throws IOException {
        remotely("SELECT count(*) FROM '@groups.parquet'");
        long half = size("groups.parquet") / 2;
        store.refuse(read -> read.offset() > half);
        assertThat(remotely("SELECT noise FROM '@groups.parquet' LIMIT 45000")).hasSize(45000);
        assertThatThrownBy(() -> remotely("SELECT sum(noise) FROM '@groups.parquet'"))
                .hasMessageContainingAll("far://data/groups.parquet", "the store refuses");
    }

    @Test
    void theLogAndThePlanShowRequestsAndBytes() {
        String sql = "SELECT sum(noise) FROM '@groups.parquet'";
        List<Read> reads = readsOf(sql);
        assertThat(remotely(
                        "SELECT requests = %d AND bytes_read = %d FROM query_log() WHERE query LIKE 'SELECT sum(noise) FROM _far%%'"
                                .formatted(reads.size(), bytes(reads))))
                .singleElement()
                .asString()
                .contains("true");
        assertThat(String.join("\n", remotely("EXPLAIN ANALYZE " + sql)))
                .contains("requests=" + reads.size(), "bytes_read=" + bytes(reads));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM '@hive' WHERE kind = 3",
                "CREATE OR REPLACE VIEW v AS FROM '@hive'; SELECT count(*) FROM v WHERE kind = 3",
                "CREATE OR REPLACE VIEW v AS SELECT * FROM read_parquet('@hive/*/*.parquet') WHERE kind > 2;"
                        + " CREATE OR REPLACE VIEW w AS SELECT * FROM v; SELECT kind, count(*) FROM w WHERE kind < 4 GROUP BY 1",
                "SELECT sum(id) FROM read_parquet('@hive', columns = {id: 'BIGINT'}) WHERE kind = 3",
                "DROP TABLE IF EXISTS e; CREATE EXTERNAL TABLE e (id BIGINT, text VARCHAR, kind INT) STORED AS PARQUET"
                        + " PARTITIONED BY (kind) LOCATION '@hive/'; SELECT * FROM e WHERE kind = 3"
            })
    void otherPartitionsAreNotOpened(String script) {
        int last = script.lastIndexOf(';') + 1;
        List<String> expected = locally(script);
        if (last > 0) {
            remotely(script.substring(0, last));
        }
        // Defining a table or a view reads its footers, so new versions must stand in for a new process.
        touchAll("hive");
        store.takeReads();
        assertThat(remotely(script.substring(last))).isNotEmpty().isSubsetOf(expected);
        assertThat(store.takeReads()).isNotEmpty().allMatch(read -> read.name().startsWith("hive/kind=3/"));
    }

    @Test
    void aViewThatDependsOnStoredColumnsKeepsThem() {
        locally(
                "CREATE VIEW distinct_rows AS SELECT DISTINCT * FROM '@hive'; CREATE VIEW few AS FROM '@hive' WHERE id < 14");
        assertThat(locally("SELECT count(*) FROM distinct_rows WHERE kind = 3"))
                .singleElement()
                .asString()
                .contains("100");
        assertThat(locally("SELECT count(*) FROM few WHERE kind = 3"))
                .singleElement()
                .asString()
                .contains("2");
    }

    private static void touchAll(String name) {
        try (var files = Files.walk(folder.resolve(name))) {
            files.map(Path::toFile)
                    .forEach(file -> assertThat(file.setLastModified(file.lastModified() - 1000))
                            .isTrue());
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
