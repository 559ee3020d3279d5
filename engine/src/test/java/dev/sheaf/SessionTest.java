package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sheaf.error.ErrorKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionTest extends SessionFixture {
    @Test
    void aFrameIsCheckedAtOnceAndSeesTheTableAtEachExecution() {
        session.execute("CREATE TABLE t (price DECIMAL(5,2))");
        DataFrame count = session.sql("SELECT count(*) AS n, max(price) AS top FROM t");
        assertThat(count.columns()).containsExactly(new Column("n", "BIGINT"), new Column("top", "DECIMAL(5,2)"));
        assertThat(texts(count.execute())).containsExactly("(0, NULL)");

        session.execute("INSERT INTO t VALUES (1.5)");
        assertThat(texts(count.execute())).containsExactly("(1, 1.50)");
        assertFails(ErrorKind.NAME, "prize", () -> session.sql("SELECT prize FROM t"));
    }

    @Test
    void sqlRunsNothingButOneQuery() {
        assertFails(ErrorKind.INVALID, "one query", () -> session.sql("CREATE TABLE t (i INTEGER)"));
        assertFails(ErrorKind.INVALID, "one query", () -> session.sql("SELECT 1; SELECT 2"));
        assertFails(ErrorKind.NAME, "t", () -> session.table("t"));
    }

    @Test
    void registersAFileUnderAnyName(@TempDir Path folder) {
        Path file = folder.resolve("it's [1].parquet");
        session.execute("COPY (VALUES (1), (2)) TO '" + file.toString().replace("'", "''") + "'");
        session.register("my \"table\"", file);

        assertThat(texts(session.table("my \"table\"").execute())).containsExactly("(1)", "(2)");
        assertFails(ErrorKind.FILE, "absent", () -> session.register("other", folder.resolve("absent")));
    }

    @Test
    void aScriptGivesOneResultForEachStatement() {
        try (Results results = session.execute("""
                CREATE TABLE t AS SELECT * FROM generate_series(1, 100000) AS s(i);
                SELECT i FROM t;
                INSERT INTO t VALUES (0), (0);
                SELECT count(*) FROM t;
                DROP TABLE t""")) {
            assertThat(results).extracting(Result::hasRows).containsExactly(false, true, false, true, false);
            assertThat(results).extracting(Result::updateCount).containsExactly(100_000L, 0L, 2L, 0L, 0L);
            assertThat(texts(results.get(3))).containsExactly("(100002)");
            assertThat(results.get(1).toList()).hasSize(100_000);
        }
        assertThat(session.execute(" -- nothing\n;").size()).isZero();
    }

    @Test
    void streamHandsOverEarlierResultsBeforeAFailure() {
        var seen = new ArrayList<String>();
        assertFails(
                ErrorKind.NAME,
                "absent",
                () -> session.stream("SELECT 1; SELECT absent; SELECT 3", result -> seen.addAll(texts(result))));
        assertThat(seen).containsExactly("(1)");
    }

    @Test
    void queriesOfABatchFailAlone() {
        try (Results results =
                session.execute("SELECT absent; SELECT 1 / (i - 2) FROM generate_series(1, 3) AS s(i); SELECT 42")) {
            assertFails(ErrorKind.NAME, "absent", () -> results.get(0).columns());
            assertFails(ErrorKind.DATA, "zero", () -> results.get(1).toList());
            assertThat(texts(results.get(2))).containsExactly("(42)");
        }
    }

    @Test
    void aBatchCanBeReadInAnyOrderOnOneThread() {
        session.set("threads", "1");
        DataFrame many = session.sql("SELECT * FROM generate_series(1, 500000)");
        try (Results results = session.executeAll(many, many, many)) {
            assertThat(results.get(2).toList()).hasSize(500_000);
            assertThat(results.get(0).toList()).hasSize(500_000);
        }
    }

    @Test
    void aBatchHasOneNow() {
        DataFrame earlier = session.sql("SELECT now()");
        try (Results results = session.executeAll(earlier, session.sql("SELECT now()"))) {
            assertThat(texts(results.get(0))).isEqualTo(texts(results.get(1)));
        }
    }

    @Test
    void framesStayInTheirSession() {
        try (Session other = Sheaf.open()) {
            DataFrame foreign = other.sql("SELECT 1");
            assertThatIllegalArgumentException().isThrownBy(() -> session.executeAll(foreign));
        }
    }

    @Test
    void rowsCanBeReadOnlyOnce() {
        Result result = session.sql("SELECT 1").execute();
        assertThat(result.toList()).hasSize(1);
        assertThatIllegalStateException().isThrownBy(result::toList);
    }

    @Test
    void explainShowsThePlanAndAnalyzeItsRows() {
        String query = "SELECT i FROM generate_series(1, 100) AS s(i) WHERE i % 10 = 0";
        List<String> lines = session.execute("EXPLAIN " + query).get(0).toList().stream()
                .map(row -> row.getString("plan"))
                .toList();

        assertThat(lines)
                .isNotEmpty()
                .isEqualTo(session.sql(query).explain().lines().toList());
        assertThat(texts(session.execute("EXPLAIN ANALYZE " + query).get(0)))
                .anyMatch(line -> line.contains("rows=10,"));
    }

    @Test
    void cancellingOneQueryLeavesTheOthers() {
        try (Results results = session.executeAll(session.sql(ENDLESS), session.sql("SELECT 42"))) {
            CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS).execute(results.get(0)::cancel);
            assertFails(ErrorKind.CANCELLED, "cancelled", () -> results.get(0).toList());
            assertThat(texts(results.get(1))).containsExactly("(42)");
        }
    }

    @Test
    void aTimeoutStopsQueriesAndWrites() {
        Duration timeout = Duration.ofMillis(50);
        assertFails(
                ErrorKind.TIMEOUT,
                "50 ms",
                () -> session.sql(ENDLESS).execute(timeout).toList());
        assertFails(ErrorKind.TIMEOUT, "50 ms", () -> session.execute("CREATE TABLE t AS " + ENDLESS, timeout));
        assertFails(ErrorKind.NAME, "t", () -> session.table("t"));
    }

    @Test
    void anInterruptCancelsAndStaysSet() {
        Result result = session.sql(ENDLESS).execute();
        Thread.currentThread().interrupt();
        assertFails(ErrorKind.CANCELLED, "", result::toList);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aClosedResultFailsInsteadOfEndingEarly() {
        Result result =
                session.sql("SELECT * FROM generate_series(1, 1000000000000)").execute();
        Iterator<Row> rows = result.rows().iterator();
        Row first = rows.next();
        String before = first.toString();
        result.close();

        assertFails(ErrorKind.CANCELLED, "closed", () -> {
            var _ = rows.hasNext();
        });
        assertThat(first).hasToString(before);
    }

    @Test
    void closingTheSessionStopsItsQueriesAndThreads() {
        List<Thread> before = List.copyOf(Thread.getAllStackTraces().keySet());
        Result running = session.sql(ENDLESS).execute(Duration.ofHours(1));
        List<Thread> started = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("sheaf") && !before.contains(thread))
                .toList();
        session.close();

        assertFails(ErrorKind.CANCELLED, "session is closed", running::toList);
        assertFails(ErrorKind.CANCELLED, "session is closed", () -> session.execute("SELECT 1"));
        assertThat(started)
                .isNotEmpty()
                .allSatisfy(
                        thread -> assertThat(thread.join(Duration.ofSeconds(5))).isTrue());
    }

    @Test
    void concurrentInsertsAreAllKeptAndNeverSeenInPart() throws Exception {
        session.execute("CREATE TABLE t (i INTEGER)");
        Runnable insertAndRead = () -> {
            session.execute("INSERT INTO t VALUES (1), (-1)");
            assertThat(texts(session.sql("SELECT sum(i) FROM t").execute())).containsExactly("(0)");
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            for (Future<?> done : IntStream.range(0, 200)
                    .mapToObj(_ -> threads.submit(insertAndRead))
                    .toList()) {
                done.get();
            }
        }
        assertThat(session.table("t").execute().toList()).hasSize(400);
    }

    @Test
    void deepNestingIsAnErrorAndNotAStackOverflow() {
        String nested = "SELECT " + "(".repeat(100_000) + "1" + ")".repeat(100_000);
        assertFails(
                ErrorKind.RESOURCE, "nest", () -> session.execute(nested).get(0).toList());
    }
}
