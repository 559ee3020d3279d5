package dev.sheaf.database.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.optimizer.PlannerOptions.Sharing;
import dev.sheaf.optimizer.QueryPlanner;
import dev.sheaf.optimizer.RewrittenPlan;
import dev.sheaf.physical.runtime.Execution;
import dev.sheaf.physical.runtime.ResultStream;
import dev.sheaf.physical.runtime.WorkerPool;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Time stands still until a test moves it, and a query that is held while it is planned stands for busy workers. */
@Timeout(60)
class AdmissionQueueTest {
    private static final String SUM = "SELECT sum(n) FROM big WHERE k = ";

    private final ClientContext session = new ClientContext();
    private final WorkerPool workers = new WorkerPool(2);
    private final QueryLog log = new QueryLog(InstantSource.system());
    private final AtomicLong nanos = new AtomicLong();
    private final List<Integer> batchSizes = new CopyOnWriteArrayList<>();
    private final List<ResultStream> results = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> holding = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final AdmissionQueue queue = new AdmissionQueue(workers, this::start, () -> this.limit, nanos::get);
    private volatile int limit = 100;
    private volatile Sharing sharing = Sharing.AUTO;
    private volatile boolean refusesBatches;
    private CompletableFuture<ResultStream> held;

    @BeforeEach
    void holdOneQuery() {
        run("CREATE TABLE big AS SELECT i % 10 AS k, 1 AS n FROM range(2000000) r(i); CREATE TABLE other AS FROM big");
        held = CompletableFuture.supplyAsync(() -> submit(0, SUM + 0), Thread.ofPlatform()::start);
        holding.join();
    }

    @AfterEach
    void closeWithoutLeaks() {
        released.complete(null);
        held.handle((_, _) -> null).join();
        results.forEach(ResultStream::close);
        queue.close();
        workers.close();
        session.close();
        assertThat(session.budget().used()).isZero();
    }

    private Execution start(List<PreparedPlan> batch) {
        RewrittenPlan plan =
                RewrittenPlan.batch(batch.stream().map(PreparedPlan::queries).toList());
        if (holding.complete(null)) {
            released.join();
        } else if (refusesBatches && plan.rewritten().roots().size() > 1) {
            throw new SheafException(ErrorKind.RESOURCE, "too large");
        } else {
            batchSizes.add(plan.rewritten().roots().size());
        }
        return Execution.start(
                QueryPlanner.plan(plan), QueryPlanner.replanner(plan), workers, session.budget(), session.disk());
    }

    private void run(String script) {
        session.execute(script, new Cancellation()).forEach(Outcome::close);
    }

    private ResultStream submit(long client, String sql) {
        var options = new PlannerOptions(true, true, true, true, sharing, Set.of(), false);
        RewrittenPlan plan = RewrittenPlan.of(session.bind(Query.parse(sql)::bind), options);
        ResultStream result = queue.submit(client, new PreparedPlan(plan), List.of(log.add(client, sql)), true)
                .getFirst();
        results.add(result);
        return result;
    }

    private static String value(ResultStream result) {
        return result.next().column(0).get(0, DataType.BIGINT).toString();
    }

    private void passTheLongestWait() {
        nanos.addAndGet(1_000_000_000);
    }

    @Test
    void peersQueueAndStartAsOneBatchWhenTheirWaitIsOver() {
        List<ResultStream> panels =
                IntStream.range(1, 6).mapToObj(k -> submit(k, SUM + k)).toList();
        assertThat(batchSizes).isEmpty();
        passTheLongestWait();
        assertThat(panels).map(AdmissionQueueTest::value).containsOnly("200000");
        assertThat(batchSizes).containsExactly(5);
    }

    @Test
    void whatHasNothingToGainStartsAtOnce() {
        submit(1, "SELECT sum(n) FROM other WHERE k = 1");
        submit(2, "SELECT 1");
        submit(3, "SELECT * FROM big");
        submit(4, "SELECT count(*) FROM big a, big b, big c WHERE a.k < b.k AND b.k < c.k")
                .close();
        sharing = Sharing.OFF;
        submit(5, SUM + 1);
        assertThat(batchSizes).containsExactly(1, 1, 1, 1, 1);
    }

    @Test
    void queryAfterAWriteMeetsNoQueryFromBeforeIt() {
        ResultStream before = submit(1, SUM + 1);
        run("INSERT INTO big VALUES (1, 5)");
        assertThat(value(submit(2, SUM + 1))).isEqualTo("200005");
        passTheLongestWait();
        assertThat(value(before)).isEqualTo("200000");
    }

    @Test
    void equalQueriesRunOnceAndOutliveTheFirst() {
        ResultStream ofRunning = submit(1, SUM + 0);
        ResultStream first = submit(2, SUM + 1);
        ResultStream ofQueued = submit(3, "SELECT sum(b.n) AS total FROM big b WHERE b.k = 1");
        first.close();
        passTheLongestWait();
        assertThat(value(ofQueued)).isEqualTo("200000");
        released.complete(null);
        held.join().close();
        assertThat(value(ofRunning)).isEqualTo("200000");
        assertThat(batchSizes).containsExactly(1);
    }

    @Test
    void queriesThatDrawAtRandomAreNeverEqual() {
        String draw = "SELECT sum((random() * 1e6)::INTEGER) FROM big";
        List<ResultStream> draws = List.of(submit(1, draw), submit(2, draw));
        passTheLongestWait();
        assertThat(draws).map(AdmissionQueueTest::value).doesNotHaveDuplicates();
    }

    @Test
    void attachedQueryRunsByItselfIfTheFirstIsStoppedWhileItIsPlanned() {
        ResultStream attached = submit(1, SUM + 0);
        released.completeExceptionally(Cancellation.requested());
        assertThatThrownBy(held::join).hasMessageContaining("cancelled");
        passTheLongestWait();
        assertThat(value(attached)).isEqualTo("200000");
    }

    @Test
    void cancelledQueryLeavesTheQueue() {
        ResultStream cancelled = submit(1, SUM + 1);
        ResultStream kept = submit(2, SUM + 2);
        cancelled.cancel(Cancellation.requested());
        assertThatThrownBy(cancelled::next).hasMessageContaining("cancelled");
        passTheLongestWait();
        assertThat(value(kept)).isEqualTo("200000");
        assertThat(batchSizes).containsExactly(1);
    }

    @Test
    void failureOfOneQueryOrOfTheirPlanIsNoneOfTheOthers() {
        ResultStream failing = submit(1, "SELECT sum(n / (k - 1)) FROM big");
        ResultStream whole = submit(2, SUM + 2);
        passTheLongestWait();
        assertThat(value(whole)).isEqualTo("200000");
        assertThatThrownBy(failing::next).hasMessageContaining("zero");

        refusesBatches = true;
        List<ResultStream> apart = List.of(submit(1, SUM + 3), submit(2, SUM + 4));
        passTheLongestWait();
        assertThat(apart).map(AdmissionQueueTest::value).containsOnly("200000");
        assertThat(batchSizes).containsExactly(2, 1, 1);
    }

    @Test
    void greedySessionIsRefusedWhileOthersAreStillAdmitted() {
        limit = 7;
        IntStream.range(1, 4).forEach(k -> submit(1, SUM + k));
        assertThatThrownBy(() -> submit(1, SUM + 4)).hasMessageContaining("overloaded");
        IntStream.range(5, 8).forEach(k -> submit(k, SUM + k));
        assertThatThrownBy(() -> submit(8, SUM + 8)).hasMessageContaining("max_concurrent_queries is 7");
    }
}
