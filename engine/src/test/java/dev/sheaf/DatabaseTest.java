package dev.sheaf;

import static dev.sheaf.SessionFixture.assertFails;
import static dev.sheaf.SessionFixture.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.database.DatabaseInstance;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the sessions of one database have in common, and what each has to itself. */
@Timeout(60)
class DatabaseTest {
    private final MemoryBudget budget = new MemoryBudget(1 << 28);
    private final Database database = new Database(new DatabaseInstance(InstantSource.system(), budget));
    private final Session ann = database.connect();
    private final Session bob = database.connect();

    @TempDir
    Path folder;

    @AfterEach
    void closeWithoutLeaks() {
        database.close();
        assertThat(budget.used()).isZero();
    }

    private static String value(Session session, String query) {
        return session.execute(query).get(0).toList().getFirst().getString(0);
    }

    @Test
    void tablesAreSharedAndTemporaryOnesAreNot() {
        ann.execute("CREATE TABLE t AS SELECT 1 AS n; CREATE VIEW v AS FROM t; CREATE TEMP TABLE t AS SELECT 2 AS n");
        assertThat(value(ann, "FROM t")).isEqualTo("2");
        assertThat(value(ann, "FROM v")).isEqualTo("1");
        assertThat(value(bob, "FROM t")).isEqualTo("1");
        assertFails(ErrorKind.NAME, "temp.t", () -> value(bob, "FROM temp.t"));
        long withBoth = budget.used();
        ann.close();
        assertThat(budget.used()).isPositive().isLessThan(withBoth);
        assertThat(value(bob, "FROM v")).isEqualTo("1");
    }

    @Test
    void closingASessionStopsOnlyItsOwnQueries() {
        Result stopped = ann.sql(SessionFixture.ENDLESS).execute();
        Result goesOn = bob.sql("FROM range(500000)").execute();
        ann.close();
        assertFails(ErrorKind.CANCELLED, "closed", stopped::toList);
        assertThat(goesOn.toList()).hasSize(500_000);
        database.close();
        assertFails(ErrorKind.CANCELLED, "closed", () -> bob.execute("SELECT 1"));
        assertFails(ErrorKind.CANCELLED, "closed", database::connect);
    }

    @Test
    void writerWaitsOnlyForWritersOfItsTable() throws InterruptedException {
        bob.execute("CREATE TABLE t (n BIGINT); CREATE TABLE u (n BIGINT)");
        Thread endless = Thread.ofPlatform()
                .start(() -> assertFails(
                        ErrorKind.CANCELLED, "closed", () -> ann.execute("INSERT INTO t " + SessionFixture.ENDLESS)));
        while (ann.progress().isEmpty()) {
            Thread.sleep(1);
        }
        bob.execute("CREATE VIEW v AS FROM t; INSERT INTO u VALUES (1)");
        assertThat(value(bob, "SELECT count(*) FROM v")).isEqualTo("0");
        assertFails(ErrorKind.TIMEOUT, "timeout", () -> bob.execute("INSERT INTO t VALUES (1)", Duration.ofMillis(50)));
        ann.close();
        endless.join();
        assertThat(bob.execute("INSERT INTO t VALUES (1)").get(0).updateCount()).isOne();
    }

    @Test
    void transactionReadsItsSnapshotAndMergesWithOtherRows() {
        ann.execute("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)");
        ann.execute("BEGIN; UPDATE t SET n = 10 WHERE id = 3; INSERT INTO t VALUES (5, 0)");
        bob.execute("DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (4, 0)");
        assertThat(value(ann, "SELECT list(id ORDER BY id) FROM t")).isEqualTo("[1, 2, 3, 5]");
        assertThat(value(bob, "SELECT sum(n) FROM t")).isEqualTo("0");
        ann.commit();
        assertThat(value(bob, "SELECT list(id + n ORDER BY id) FROM t")).isEqualTo("[2, 13, 4, 5]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UPDATE t SET n = 1          | DELETE FROM t                       | CONFLICT | same row
            INSERT INTO t VALUES (2, 1) | INSERT INTO t VALUES (2, 2)         | DATA     | Duplicate key (2)
            INSERT INTO t VALUES (2, 1) | CREATE OR REPLACE TABLE t (id INT)  | CONFLICT | changed "t"
            CREATE UNIQUE INDEX i ON t (n) | INSERT INTO t VALUES (2, 0)      | CONFLICT | changed "t"
            CREATE TABLE s.u (id INT)   | DROP SCHEMA s                       | CONFLICT | dropped the schema
            DROP SCHEMA s               | CREATE TABLE s.u (id INT)           | CONFLICT | added to the schema
            """)
    void secondOfTwoConflictingCommitsIsRolledBack(String second, String first, ErrorKind kind, String cause) {
        ann.execute("CREATE SCHEMA s; CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0)");
        ann.setAutoCommit(false);
        ann.execute("CREATE TABLE draft AS SELECT 1 AS n; CREATE TEMP TABLE notes AS FROM draft;" + second);
        bob.execute(first);
        assertFails(kind, cause, ann::commit);
        assertFails(ErrorKind.NAME, "draft", () -> value(ann, "FROM draft"));
        assertFails(ErrorKind.NAME, "notes", () -> value(ann, "FROM notes"));
    }

    @Test
    void allowedPathsHoldThroughSharedViewsCachesAndStreams() throws IOException {
        Path open = Files.createDirectory(folder.resolve("open"));
        ann.execute("""
                COPY (SELECT 'secret' AS s) TO '%1$s/a.parquet';
                CREATE VIEW v AS FROM '%1$s/a.parquet';
                CREATE EXTERNAL TABLE e STORED AS parquet LOCATION '%1$s/a.parquet';
                CREATE STREAM m (ts TIMESTAMP, v INT) LOCATION '%1$s/m';
                CREATE SUMMARY total EVERY INTERVAL '1 second' AS SELECT sum(v) AS v FROM m""".formatted(folder));
        ann.register("frame", ann.table("v"));
        assertThat(value(ann, "FROM v")).isEqualTo("secret");
        bob.set("allowed_paths", open.toString());
        for (String statement : List.of(
                "FROM v",
                "FROM e",
                "FROM frame",
                "FROM m",
                "FROM total",
                "FROM summary_status()",
                "EXPLAIN WORKLOAD",
                "INSERT INTO m VALUES (now(), 1)",
                "CREATE SUMMARY mine EVERY INTERVAL '1 second' AS SELECT max(v) AS v FROM m")) {
            assertFails(ErrorKind.FILE, "allowed_paths", () -> value(bob, statement));
        }
        assertThat(value(bob, "SELECT count(*) FROM information_schema.columns WHERE table_name = 'v'"))
                .isEqualTo("0");
        assertThat(value(bob, "SELECT count(DISTINCT session) FROM query_log()"))
                .isEqualTo("1");
        assertThat(value(ann, "SELECT count(DISTINCT session) FROM query_log()"))
                .isEqualTo("2");
    }

    @Test
    void lockedDatabaseCanOnlyBeNarrowed() throws IOException {
        Path inner = Files.createDirectory(folder.resolve("inner"));
        ann.execute("SET memory_limit = '100MB'; SET allowed_paths = '" + folder + "'; SET lock_configuration = on");
        Session later = database.connect();
        for (Session session : List.of(bob, later)) {
            assertFails(ErrorKind.INVALID, "lock_configuration", () -> session.set("memory_limit", "1GB"));
            assertFails(ErrorKind.INVALID, "lock_configuration", () -> session.set("lock_configuration", "off"));
            session.set("memory_limit", "100MB");
        }
        assertFails(ErrorKind.INVALID, "lock_configuration", () -> database.set("threads", "7"));
        for (Path outside : List.of(folder.getParent(), folder.resolveSibling("absent"))) {
            assertFails(ErrorKind.INVALID, "lock_configuration", () -> later.set("allowed_paths", outside.toString()));
        }
        later.set("allowed_paths", inner.toString());
        assertFails(ErrorKind.INVALID, "lock_configuration", () -> later.execute("RESET allowed_paths"));
    }

    @Test
    void sessionCanLockItselfAlone() {
        ann.execute("SET allowed_paths = ''; SET SESSION lock_configuration = on");
        assertFails(ErrorKind.INVALID, "lock_configuration", () -> ann.set("memory_limit", "1GB"));
        bob.set("memory_limit", "1GB");
        database.connect().execute("COPY (SELECT 1) TO '" + folder + "/a.csv'");
        assertThat(budget.limit()).isEqualTo(1_000_000_000);
    }

    @Test
    void sharedScanFillsTheCacheAtOnceAndALoneOneOnlyTheSecondTime() {
        ann.execute(
                "COPY (SELECT i AS a, i * 2 AS b, i * 3 AS c FROM range(10000) r(i)) TO '" + folder + "/a.parquet'");
        ann.execute("CREATE VIEW t AS FROM '" + folder + "/a.parquet'; SET sharing = always");
        for (String column : List.of("a", "b", "b", "a", "c", "c")) {
            String query = "SELECT " + column + " % 2, count(*) FROM t GROUP BY 1;";
            String script = column.equals("c") ? query : query + query.replace("% 2", "% 3");
            ann.stream(script, Result::toList);
        }
        assertThat(value(
                        bob,
                        "SELECT list(hits ORDER BY batch) FROM (SELECT batch, max(cache_hits) AS hits"
                                + " FROM query_log() WHERE status = 'finished' GROUP BY batch)"))
                .isEqualTo("[0, 0, 1, 1, 0, 0]");
    }

    @Test
    void logShowsEachQueryWithItsBatchAndOutcome() {
        ann.execute("COPY (SELECT i, i % 7 AS k FROM range(100000) r(i)) TO '" + folder + "/a.parquet'");
        ann.execute("CREATE VIEW t AS FROM '" + folder + "/a.parquet'; SET sharing = always");
        try (Results batch =
                ann.execute("SELECT k, sum(i) FROM t GROUP BY k; SELECT i FROM t WHERE k > 9; FROM absent")) {
            batch.get(0).toList();
            batch.get(1).toList();
        }
        bob.sql(SessionFixture.ENDLESS).execute().close();
        try (Result first = bob.sql("VALUES (1)").execute()) {
            assertThat(first.rows().iterator().next().getLong(0)).isOne();
        }
        String log = "SELECT left(query, 8), status, rows, batch_size, shared_bytes_read > 0, error FROM query_log()";
        assertThat(texts(bob.execute(log).get(0)))
                .containsExactly(
                        "(SELECT k, finished, 7, 2, true, NULL)",
                        "(SELECT i, finished, 0, 2, true, NULL)",
                        "(FROM abs, failed, 0, NULL, false, Unknown table \"absent\")",
                        "(SELECT s, cancelled, 0, 1, false, NULL)",
                        "(VALUES (, finished, 1, 1, false, NULL)",
                        "(SELECT l, queued, 0, NULL, false, NULL)");
    }
}
