package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.database.Query;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.optimizer.Optimizer;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.sql.SqlScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stopping work that pushes no rows for a long time. Nothing here is timed: work that did not stop would outlast the test. */
class StoppingTest extends SessionFixture {
    /** One row of this takes hours. */
    private static final String SLOW_CALL =
            "levenshtein(repeat('ab', 2000000 + CAST(i AS INTEGER)), repeat('ba', 2000000))";

    private static final String SLOW_ROW = "SELECT " + SLOW_CALL + " FROM range(1) AS s(i)";

    private static final String FRUITLESS_JOIN =
            "SELECT count(j) FROM range(1000000) a(i) LEFT JOIN range(1000000) b(j) ON (i + j) % 7 = -1";

    @ParameterizedTest
    @ValueSource(
            strings = {SLOW_ROW, "SELECT try_cast(" + SLOW_CALL + " AS INTEGER) FROM range(1) AS s(i)", FRUITLESS_JOIN})
    void aTimeoutStopsALongMorsel(String query) {
        assertFails(
                ErrorKind.TIMEOUT,
                "timeout",
                () -> session.execute(query, Duration.ofMillis(300)).get(0).toList());
    }

    @Test
    void parsingBindingAndOptimizingEachPassCheckpoints() {
        String sql = "SELECT i FROM range(9) AS s(i) WHERE " + "i * 2 = 3 OR ".repeat(300) + "i = 1";
        Query query = Query.parse(sql);
        Plan plan = database.bind(query::bind);
        var binder = database.bind(unused -> unused);
        List<Supplier<Object>> phases =
                List.of(() -> SqlScript.parse(sql), () -> query.bind(binder), () -> Optimizer.optimize(plan));
        for (Supplier<Object> phase : phases) {
            var checks = new AtomicInteger();
            Checkpoint.during(checks::incrementAndGet, phase);
            assertThat(checks).hasValueGreaterThan(10);
        }
    }

    @Test
    void aTimeoutStopsPlanning() {
        var timeout = new Cancellation(Duration.ofMillis(50));
        assertFails(ErrorKind.TIMEOUT, "timeout", () -> planForever(timeout, new CountDownLatch(1)));
    }

    private Object planForever(Cancellation cancellation, CountDownLatch started) {
        Query endless = _ -> {
            started.countDown();
            while (true) {
                Exprs.forEach(Exprs.TRUE, _ -> {});
            }
        };
        return database.start(List.of(endless), cancellation).getFirst().fields();
    }

    @Test
    void closingTheSessionStopsPlanning() throws InterruptedException {
        var started = new CountDownLatch(1);
        var planning = new FutureTask<>(() -> planForever(new Cancellation(), started));
        Thread planner = Thread.ofPlatform().start(planning);
        started.await();
        session.close();
        planner.join();
        assertThat(planning.exceptionNow()).hasMessage("The session is closed");
    }

    @ParameterizedTest
    @ValueSource(strings = {SLOW_ROW, FRUITLESS_JOIN})
    void aShortQueryPassesALongMorselOnOneThread(String longQuery) throws InterruptedException {
        session.set("threads", "1");
        try (Results _ = session.execute(longQuery)) {
            for (int i = 0; i < 5; i++) {
                Thread.sleep(50);
                assertThat(texts(session.sql("SELECT sum(i) FROM range(4) AS s(i)")
                                .execute()))
                        .containsExactly("(6)");
            }
        }
    }

    @Test
    void aQueryStopsWhileTheApplicationsCodeHoldsEveryWorker() throws InterruptedException {
        var entered = new CountDownLatch(1);
        var release = new Semaphore(0);
        session.register("stuck", UserFunction.scalar(Long.class, Long.class, value -> {
            entered.countDown();
            release.acquireUninterruptibly();
            return value;
        }));
        session.set("threads", "1");
        try (Results _ = session.execute("SELECT stuck(i) FROM range(1) AS s(i)", Duration.ofMillis(900))) {
            try {
                entered.await();
                session.execute(ENDLESS).close();
                assertFails(
                        ErrorKind.TIMEOUT,
                        "timeout",
                        () -> session.execute(ENDLESS, Duration.ofSeconds(1))
                                .get(0)
                                .toList());
            } finally {
                release.release();
            }
        }
    }

    @Test
    void aClosedSessionHasNoThreadAndNoSpillFile(@TempDir Path spills) {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        session.execute("SET sharing = 'always'; SET memory_limit = '2MB'; SET temp_directory = '" + spills + "'");
        String source = " FROM range(400000) AS s(i)";
        Results results = session.execute("SELECT i" + source + "; SELECT sum(i)" + source, Duration.ofHours(1));
        assertThat(results.get(1).toList()).hasSize(1);
        assertThat(database.disk().used()).isPositive();
        session.close();
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("sheaf-"))
                .isSubsetOf(before);
        assertThat(database.disk().used()).isZero();
        assertThat(spills).isEmptyDirectory();
        assertFails(
                ErrorKind.CANCELLED, "session is closed", () -> results.get(0).toList());
    }

    @Test
    void theFirstPassOverACsvFileIsChargedAndCanBeStopped(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("long.csv"), "a,b\n" + "1,text\n".repeat(400_000));
        String query = "SELECT * FROM '" + file + "'";
        session.set("memory_limit", "100KB");
        assertFails(ErrorKind.RESOURCE, "The first pass over " + file, () -> session.sql(query));
        session.set("memory_limit", "100MB");
        Runnable stopOnceChunksAreInFlight = () -> {
            if (database.budget().used() > 0) {
                throw Cancellation.requested();
            }
        };
        var binder = database.bind(unused -> unused);
        assertFails(
                ErrorKind.CANCELLED,
                "cancelled",
                () -> Failures.guard(
                        stopOnceChunksAreInFlight, () -> Query.parse(query).bind(binder)));
    }
}
