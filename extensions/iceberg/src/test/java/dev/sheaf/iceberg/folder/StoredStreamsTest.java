package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Session;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

class StoredStreamsTest extends FolderFixture {
    static final String SUMMARY = "CREATE SUMMARY s EVERY INTERVAL '10 seconds' AS "
            + "SELECT v % 3 AS k, count(*) AS n, sum(v) AS total, max(v) AS top, avg(v) AS mean, list_sort(list(v)) AS vs FROM m GROUP BY k;";
    static final String STREAM = "CREATE STREAM m (ts TIMESTAMP, v INT);" + SUMMARY;

    private volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");

    @Override
    InstantSource clock() {
        return () -> now;
    }

    /** A row for each of these seconds of 1970. */
    static String insert(int first, int last) {
        return "INSERT INTO m (ts, v) SELECT TIMESTAMP '1970-01-01' + i * INTERVAL '1 second', i FROM generate_series(%d, %d) AS t(i);"
                .formatted(first, last);
    }

    static void assertSummaryAgreesWithRows(Session session) {
        assertThat(rows(session, "SELECT epoch(window_end)::INT, k, n, total, top, mean, vs FROM s ORDER BY 1, 2"))
                .isEqualTo(rows(session, """
                SELECT (v + 9) / 10 * 10 AS e, v % 3 AS k, count(*), sum(v), max(v), avg(v), list_sort(list(v)) FROM m
                GROUP BY e, k HAVING e < (SELECT max(v) FROM m) ORDER BY 1, 2"""));
    }

    private String rowsScanned() {
        return rows("EXPLAIN ANALYZE WORKLOAD").replaceFirst("(?s).*rows_scanned=([0-9]+).*", "$1");
    }

    @Test
    void summariesResumeFromSavedStatesAndReadOnlyWhatCameAfter() throws IOException {
        run(STREAM + insert(1, 1000));
        now = now.plusSeconds(60);
        run(insert(1001, 1015) + insert(1016, 1031));
        // As a crash would leave it, and in another place.
        copy(folder, scratch.resolve("copy"));
        reopen();
        assertThat(rowsScanned()).isEqualTo("0");
        assertSummaryAgreesWithRows(session);

        session = connect(scratch.resolve("copy"));
        assertThat(rowsScanned()).isEqualTo("16");
        assertSummaryAgreesWithRows(session);
    }

    @Test
    void twoOpeningsFollowEachOtherThroughRandomChanges() {
        run(STREAM);
        List<Session> sessions = List.of(session, connect(folder));
        var random = new Random(7);
        int last = 0;
        for (int step = 0; step < Integer.getInteger("steps", 24); step++) {
            int some = 1 + random.nextInt(last + 1);
            now = now.plusSeconds(random.nextInt(40));
            run(
                    sessions.get(random.nextInt(2)),
                    switch (random.nextInt(7)) {
                        case 0 -> insert(some, some + 3);
                        case 1 -> "DELETE FROM m WHERE v BETWEEN %d AND %d".formatted(some, some + random.nextInt(30));
                        case 2 -> "OPTIMIZE m; VACUUM";
                        case 3 -> "ALTER STREAM m ADD c" + step + " INT";
                        default -> insert(last + 1, last += 1 + random.nextInt(20));
                    });
            if (random.nextBoolean()) {
                assertSummaryAgreesWithRows(sessions.get(random.nextInt(2)));
            }
        }
        reopen();
        assertSummaryAgreesWithRows(session);
    }

    @Test
    void retentionRemovesFilesAndTheirWindowsStay() {
        run("CREATE STREAM m (ts TIMESTAMP, v INT) RETAIN INTERVAL '25 seconds';" + SUMMARY);
        Session idle = connect(folder);
        assertThat(rows(idle, "FROM s")).isEmpty();
        IntStream.range(0, 6).forEach(i -> run(insert(10 * i + 1, 10 * i + 10)));
        assertThat(rows("SELECT count(*), min(v) FROM m")).isEqualTo("25|36");
        // It never saw the rows that have gone.
        assertThat(rows(idle, "SELECT sum(n) FROM s")).isEqualTo("50");

        assertThat(session.execute("DELETE FROM m WHERE v <= 37").get(0).updateCount())
                .isEqualTo(2);
        reopen();
        assertThat(rows("SELECT sum(n), sum(total) FROM s")).isEqualTo("48|1202");
        run("CREATE SUMMARY late EVERY INTERVAL '7 seconds' AS SELECT count(*) AS n FROM m");
        // The rows up to 30 are gone, so the first whole window is that up to 42.
        assertThat(rows("SELECT epoch(window_end)::INT, n FROM late ORDER BY 1"))
                .isEqualTo("42|5 / 49|7 / 56|7");
    }

    @Test
    void aFailedSummaryKeepsItsRowsUntilADeleteMendsIt() {
        run("CREATE STREAM m (ts TIMESTAMP, v INT) RETAIN INTERVAL '25 seconds';"
                + "CREATE SUMMARY s EVERY INTERVAL '10 seconds' AS SELECT count(1 / (v - 55)) AS n FROM m");
        IntStream.range(0, 7).forEach(i -> run(insert(10 * i + 1, 10 * i + 10)));
        run("OPTIMIZE m");
        assertFails("FROM s").hasMessageContaining("Division by zero");
        run("DELETE FROM m WHERE v = 55;" + insert(71, 200));
        assertThat(rows("SELECT sum(n) FROM s")).isEqualTo("189");
    }

    @Test
    void concurrentInsertsShareCommitsAndABadOneFailsAlone() throws Exception {
        run(STREAM);
        try (ExecutorService threads = Executors.newFixedThreadPool(16)) {
            List<Future<?>> inserts = IntStream.rangeClosed(1, 48)
                    .<Future<?>>mapToObj(i -> threads.submit(() -> run(insert(i, i))))
                    .toList();
            assertFails("INSERT INTO m VALUES ('1970-01-01', 1), (NULL, 1)").hasMessageContaining("needs a time");
            for (Future<?> each : inserts) {
                each.get();
            }
        }
        assertThat(rows("SELECT count(*), sum(v) FROM m")).isEqualTo("48|1176");
        assertThat(rows("SELECT count(*) < 48 FROM snapshots('m') WHERE operation = 'append'"))
                .isEqualTo("true");
        assertSummaryAgreesWithRows(session);
    }

    @Test
    void anInsertTooLargeForAGroupIsWrittenAsItComes() {
        run("SET memory_limit = '64MB'; CREATE STREAM m (ts TIMESTAMP_NS, v INT, note VARCHAR)");
        run(
                "INSERT INTO m SELECT TIMESTAMP '1970-01-01', i, repeat('x', 1000) || i FROM generate_series(1, 10000) AS t(i)");
        assertThat(rows("SELECT count(DISTINCT v) FROM m")).isEqualTo("10000");
    }

    @Test
    void theBitsOfANanSurviveAppendingAndMerging() {
        long stale = 0x7ff0000000000002L;
        run("CREATE STREAM m (labels JSON, ts TIMESTAMPTZ, value DOUBLE)");
        try (var allocator = new RootAllocator();
                var labels = new VarCharVector("labels", allocator);
                var times = new TimeStampMicroVector("ts", allocator);
                var values = new Float8Vector("value", allocator)) {
            labels.setSafe(0, "{}".getBytes(StandardCharsets.UTF_8));
            times.setSafe(0, 1);
            values.setSafe(0, Double.longBitsToDouble(stale));
            VectorSchemaRoot batch = VectorSchemaRoot.of(labels, times, values);
            batch.setRowCount(1);
            session.append("m", batch);
            session.append("m", batch);
        }
        run("OPTIMIZE m");
        reopen();
        assertThat(session.sql("SELECT value FROM m").execute().toList())
                .extracting(row -> Double.doubleToRawLongBits(row.getDouble(0)))
                .containsExactly(stale, stale);
    }

    @Test
    void aRecordingRuleComesBackAndRunsOnceForEachTurn() {
        run("""
                CREATE SCHEMA app; USE app; SET timezone = 'Asia/Tokyo';
                CREATE STREAM ticks (ts TIMESTAMPTZ, h INT); CREATE TABLE log (n INT);
                CREATE RECURRING QUERY a EVERY INTERVAL '10 seconds' AS INSERT INTO ticks SELECT now(), hour(now());
                CREATE RECURRING QUERY b EVERY INTERVAL '10 seconds' AS INSERT INTO log SELECT count(*) FROM ticks;
                CREATE RECURRING QUERY peek EVERY INTERVAL '10 seconds' AS SELECT max(h) FROM ticks""");
        reopen();
        List<Session> sessions = List.of(session, connect(folder));
        var heard = new CopyOnWriteArrayList<String>();
        session.listen(
                (name, _, result) -> heard.add(name + " " + result.toList().size()));
        for (int turn = 0; turn < 3; turn++) {
            now = now.plusSeconds(10);
            sessions.parallelStream().forEach(Session::runDueQueries);
        }
        assertThat(rows("SELECT second(ts), h FROM app.ticks ORDER BY 1")).isEqualTo("10|9 / 20|9 / 30|9");
        assertThat(rows("FROM app.log ORDER BY 1")).isEqualTo("1 / 2 / 3");
        assertThat(heard).containsExactly("peek 1", "peek 1", "peek 1");

        run("DROP TABLE app.log; DROP RECURRING QUERY peek");
        closeAll();
        now = now.plusSeconds(25);
        session = connect(folder);
        session.runDueQueries();
        assertThat(rows("SELECT count(*), max(second(ts)) FROM app.ticks")).isEqualTo("4|50");
        assertThat(rows("EXPLAIN WORKLOAD"))
                .contains("Insert b every=10s failed: Unknown table")
                .doesNotContain("peek");
    }

    @Test
    void aRuleReachesNoMoreFilesThanItsCreator() throws IOException {
        Path secret = Files.writeString(scratch.resolve("secret.csv"), "n\n1\n");
        Session owner = connect(folder);
        session.set(
                "allowed_paths",
                Files.createDirectory(scratch.resolve("public")).toString());
        run(
                "CREATE TABLE t (n INT); CREATE VIEW v AS SELECT 2 AS n; CREATE RECURRING QUERY q EVERY INTERVAL '1 second' AS INSERT INTO t FROM v");
        run(owner, "CREATE OR REPLACE VIEW v AS FROM '" + secret + "'");
        now = now.plusSeconds(1);
        owner.runDueQueries();
        assertThat(rows(owner, "EXPLAIN WORKLOAD")).contains("outside allowed_paths");
        assertThat(rows("FROM t")).isEmpty();
    }

    @Test
    void aStreamWithALocationKeepsItsDefinitions() {
        run("CREATE STREAM m (ts TIMESTAMP, v INT) LOCATION '" + scratch.resolve("m") + "';" + SUMMARY + insert(1, 25)
                + "ALTER STREAM m ADD host TEXT;" + "INSERT INTO m VALUES ('1970-01-01 00:00:26', 26, 'a')");
        reopen();
        run("DELETE FROM m WHERE v = 3 AND host IS NULL");
        assertThat(rows("SELECT sum(n) FROM s")).isEqualTo("19");
        assertThat(rows("SELECT count(host) FROM m")).isEqualTo("1");
        assertThat(files(".parquet")).isEmpty();
    }

    @Test
    void whatWouldMakeASummaryWrongIsRefused() {
        run(STREAM + "CREATE VIEW w AS FROM m; SET VARIABLE x = 1; CREATE TEMP TABLE mine (n INT)");
        Map.of(
                        "DROP STREAM m",
                        "has summaries",
                        "CREATE OR REPLACE STREAM m (ts TIMESTAMP)",
                        "has summaries",
                        "DROP TABLE s",
                        "cannot be dropped as a table",
                        "ALTER TABLE m RENAME TO n",
                        "is not a table",
                        "ALTER TABLE s ADD x INT",
                        "not supported",
                        "DELETE FROM s",
                        "a view or a summary",
                        "CREATE SUMMARY t EVERY INTERVAL '1 hour' AS SELECT count(*) FROM w",
                        "cannot use a view",
                        "CREATE SUMMARY t EVERY INTERVAL '1 hour' AS SELECT sum(v + getvariable('x')) FROM m",
                        "or a variable",
                        "CREATE TEMP SUMMARY t EVERY INTERVAL '1 hour' AS SELECT count(*) FROM m",
                        "schema of its stream",
                        "CREATE RECURRING QUERY q EVERY INTERVAL '1 hour' AS FROM mine",
                        "Unknown table")
                .forEach((sql, message) -> assertFails(sql).as(sql).hasMessageContaining(message));
        run("DROP SUMMARY s; CREATE OR REPLACE STREAM m (ts TIMESTAMP, v INT, w INT);" + insert(1, 2));
        assertThat(rows("SELECT count(*), count(w) FROM m")).isEqualTo("2|0");
    }
}
