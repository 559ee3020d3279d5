package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.optimizer.Optimizer;
import dev.sheaf.optimizer.sharing.SharingSearch;
import dev.sheaf.streams.WorkloadText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RecurringQueryTest {
    private final AtomicLong seconds = new AtomicLong();
    private final ClientContext database = new ClientContext(() -> Instant.ofEpochSecond(seconds.get()));
    private final Session session = new Session(database);
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    @BeforeEach
    void listen() {
        session.listen((query, time, result) -> {
            try {
                heard.add(query + "@" + time.getEpochSecond() + "="
                        + result.toList().getFirst().getLong(0));
            } catch (SheafException e) {
                heard.add(query + " failed: " + e.kind());
            }
        });
    }

    @AfterEach
    void closeWithoutLeaks() {
        session.close();
        assertThat(database.budget().used()).isZero();
    }

    private List<String> at(long second) {
        seconds.set(second);
        session.runDueQueries();
        var results = new ArrayList<String>();
        heard.drainTo(results);
        return results;
    }

    private void create(String name, int period, String query) {
        session.execute("CREATE RECURRING QUERY " + name + " EVERY INTERVAL " + period + " SECOND AS " + query);
    }

    private String workload() {
        return session.execute("EXPLAIN WORKLOAD").get(0).toList().stream()
                .map(row -> row.getString(0))
                .collect(Collectors.joining("\n"));
    }

    @Test
    void anInsertRunsBeforeItsBatchAndOutsideTheTransactionAndIsHeardOnlyIfItFails() {
        session.execute("CREATE STREAM m (ts TIMESTAMP, v INT); CREATE TABLE log (v INT CHECK (v < 2))");
        create("total", 10, "SELECT count(*) FROM m");
        create("tick", 10, "INSERT INTO m VALUES (now(), 1)");
        create("tally", 10, "INSERT INTO log WITH c AS (FROM m) SELECT sum(v) FROM c");
        session.execute("BEGIN; FROM log");
        assertThat(at(10)).containsExactly("total@10=1");
        session.execute("ROLLBACK");
        assertThat(at(20)).containsExactly("tally failed: DATA", "total@20=2");
        assertThat(session.sql("FROM log").execute().toList()).hasSize(1);
        assertThat(workload()).contains("Insert tally every=10s failed: ");
    }

    @Test
    void queriesRunAtTheMultiplesOfTheirPeriodsWithThatInstantAsNow() {
        seconds.set(3);
        create("fast", 10, "SELECT epoch(now())");
        create("slow", 30, "SELECT epoch(now())");
        assertThat(at(9)).isEmpty();
        assertThat(at(12)).containsExactly("fast@10=10");
        assertThat(at(12)).isEmpty();
        assertThat(at(30)).containsExactly("fast@30=30", "slow@30=30");
        assertThat(at(5)).as("a clock that goes back repeats nothing").isEmpty();
        assertThat(at(105)).as("missed turns are skipped").containsExactly("slow@90=90", "fast@100=100");
        session.execute(
                "DROP RECURRING QUERY FAST; CREATE OR REPLACE RECURRING QUERY slow EVERY INTERVAL '1 minute' AS SELECT 7");
        assertThat(at(120)).containsExactly("slow@120=7");
    }

    /** A reader serves one batch only, so both queries see its rows only if they run as one. */
    @Test
    void queriesThatFallDueTogetherAreOneBatchAndFailAlone() {
        try (Session other = Sheaf.open()) {
            session.register(
                    "once",
                    other.sql("FROM generate_series(1, 4) AS t(i)").execute().arrow());
            create("total", 10, "SELECT sum(i) FROM once");
            create("broken", 10, "SELECT 1 / (10 - CAST(epoch(now()) AS INT))");
            create("most", 5, "SELECT max(i) FROM once");
            assertThat(at(10)).containsExactly("total@10=10", "broken failed: DATA", "most@10=4");
            session.execute("DROP TABLE once");
        }
        assertThat(at(20)).containsExactly("total failed: NAME", "broken@20=0", "most failed: NAME");
        assertThat(workload()).contains("most fails: Unknown table");
    }

    @Test
    void theWorkloadHasOneScanForEachKindOfBatch() {
        session.execute(StreamFixture.STREAM + "; INSERT INTO m " + StreamFixture.rows(1, 3600));
        seconds.set(3599);
        create("recent", 10, "SELECT count(value) FROM m WHERE ts > now() - INTERVAL '1 minute'");
        create("longer", 60, "SELECT count(value) FROM m WHERE ts > now() - INTERVAL '5 minutes'");
        List<String> lines = workload()
                .lines()
                .filter(line -> line.matches("Batch.*|.*ScanExec.*"))
                .toList();
        assertThat(lines).hasSize(4);
        assertThat(lines.get(0)).startsWith("Batch [recent] every=10s runs_per_hour=300 cost=");
        assertThat(lines.get(2)).startsWith("Batch [recent, longer] every=60s runs_per_hour=60 cost=");
        assertThat(lines.get(3)).endsWith("StreamScanExec m readers=2");
        assertThat(at(3600)).containsExactly("recent@3600=360", "longer@3600=1800");
    }

    @Test
    void twoRatesShareAFiveMinuteScanWhoseCostIsTheSearchsObjective() {
        session.execute("CREATE STREAM m (ts TIMESTAMP, job VARCHAR, value DOUBLE);"
                + " INSERT INTO m SELECT ts, 'job' || series, series * epoch(ts) FROM (" + StreamFixture.rows(1, 3600)
                + ") ORDER BY ts");
        seconds.set(3599);
        var queries = new ArrayList<Query>();
        for (String range : List.of("1m", "5m")) {
            String sql = "SELECT round(sum(value)) FROM promql('rate(m[" + range + "])', now())";
            create("over_" + range, 10, sql);
            queries.add(Query.parse(sql));
        }
        String workload = workload();
        assertThat(workload)
                .containsOnlyOnce("Batch [over_1m, over_5m] every=10s")
                .containsOnlyOnce("ScanExec")
                .contains("StreamScanExec m readers=2");
        assertThat(workload.lines().filter(line -> line.contains("scan of")))
                .singleElement()
                .asString()
                .contains("00:54:59", "00:59:59")
                .doesNotContain("00:58:59");
        assertThat(at(3600)).containsExactly("over_1m@3600=21", "over_5m@3600=21");

        seconds.set(3599);
        Plan batch = database.bind(binder ->
                Plan.batch(queries.stream().map(query -> query.bind(binder)).toList()));
        SharingSearch.Outcome outcome = SharingSearch.searchExactly(Optimizer.optimize(batch), true);
        assertThat(SharingSearch.costOf(outcome.shared(), true)).isCloseTo(outcome.objective(), withinPercentage(1e-6));
        assertThat(workload).contains("cost=" + WorkloadText.cost(outcome.objective() / 10));
    }

    @Test
    void aListenersFailureKeepsNoOtherQueryFromItsTurn() {
        var inListener = new AtomicReference<Throwable>();
        session.listen((query, _, _) -> {
            heard.add(query);
            Thread.currentThread().setUncaughtExceptionHandler((_, failure) -> inListener.set(failure));
            throw new IllegalStateException("thrown for " + query);
        });
        create("one", 10, "SELECT 1");
        create("two", 10, "SELECT 2");
        try {
            for (int turn = 1; turn <= 2; turn++) {
                inListener.set(null);
                seconds.set(10L * turn);
                while (inListener.get() == null) {
                    LockSupport.parkNanos(1_000_000);
                }
                assertThat(inListener.get()).hasMessage("thrown for one");
            }
            assertThat(heard).containsExactly("one", "two", "one", "two");
        } finally {
            session.close();
        }
    }

    @Test
    void closingCancelsTheRunningBatchAndEndsTheThread() throws InterruptedException {
        var threads = new LinkedBlockingQueue<Thread>();
        session.listen((_, _, result) -> {
            threads.add(Thread.currentThread());
            result.toList();
        });
        create("endless", 1, SessionFixture.ENDLESS);
        seconds.set(1);
        Thread timer = threads.take();
        session.close();
        assertThat(timer.isAlive()).isFalse();
    }

    @Test
    void aListenerMayUseAndCloseItsSession() throws InterruptedException {
        var threads = new LinkedBlockingQueue<Thread>();
        session.listen((query, _, _) -> {
            session.runDueQueries();
            heard.add(query + session.sql("SELECT 1").execute().toList().size());
            session.close();
            threads.add(Thread.currentThread());
        });
        create("one", 1, "SELECT 1");
        create("two", 1, "SELECT 2");
        seconds.set(1);
        threads.take().join();
        assertThat(heard).containsExactly("one1");
    }
}
