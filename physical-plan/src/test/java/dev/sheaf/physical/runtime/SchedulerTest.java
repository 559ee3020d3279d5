package dev.sheaf.physical.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.physical.Numbers;
import dev.sheaf.physical.PlanFixture;
import dev.sheaf.physical.operator.LimitExec;
import dev.sheaf.physical.operator.UnionExec;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every step ends, and no query of a batch waits for another to stop. */
class SchedulerTest extends PlanFixture {
    private final Numbers table = new Numbers(40, 2);

    static Stream<Arguments> errors() {
        return Stream.of(
                Arguments.of(new OutOfMemoryError(), ErrorKind.RESOURCE, "heap is full"),
                Arguments.of(new StackOverflowError(), ErrorKind.RESOURCE, "nested too deeply"),
                Arguments.of(new NoClassDefFoundError("Gone"), ErrorKind.INTERNAL, "Gone"));
    }

    private void assertAllEnded(ResultStream rows) {
        rows.close();
        assertThat(budget.used()).isZero();
        assertThat(table.openPasses).hasValue(0);
        assertThat(readFrom(0, run(table.scan()))).isEqualTo(table.rows());
    }

    @ParameterizedTest
    @MethodSource("errors")
    void anErrorInAnOperator(Error error, ErrorKind kind, String message) {
        var batches = new AtomicInteger();
        ResultStream rows = run(consuming(
                watched(table.scan(), () -> {
                    if (batches.incrementAndGet() > 7) {
                        throw error;
                    }
                }),
                1000));
        assertFails(kind, message, rows);
        assertAllEnded(rows);
    }

    @ParameterizedTest
    @MethodSource("errors")
    void anErrorInACleanup(Error error, ErrorKind kind, String message) {
        Exec scan = table.scan();
        ResultStream rows = run(consuming(
                custom(
                        scan,
                        (_, graph) -> scan.connect(graph).onEnd(() -> {
                            throw error;
                        })),
                1000));
        assertFails(kind, message, rows);
        assertAllEnded(rows);
    }

    @Test
    void anErrorThatCannotEvenBeDescribed() {
        ResultStream rows = run(watched(table.scan(), () -> {
            throw new IllegalStateException() {
                @Override
                public String getMessage() {
                    throw new OutOfMemoryError();
                }
            };
        }));
        assertFails(ErrorKind.RESOURCE, "heap is full", rows);
        assertAllEnded(rows);
    }

    @Test
    void aFullHeapInTheBookkeepingItself() {
        Exec counted = consuming(table.scan(), 1000);
        // The scheduler searches this list when the scan has ended.
        List<Step> unsearchable = new ArrayList<>() {
            @Override
            public boolean contains(Object step) {
                if (table.passes.get() > 0) {
                    throw new OutOfMemoryError();
                }
                return false;
            }
        };
        ResultStream rows = run(custom(counted, (_, graph) -> {
            Flow flow = counted.connect(graph);
            flow.steps().getFirst().fuseInto(unsearchable);
            return flow;
        }));
        assertFails(ErrorKind.RESOURCE, "heap is full", rows);
        assertAllEnded(rows);
    }

    @Test
    void anErrorInOneReaderLeavesTheOtherWhole() {
        Execution batch = start(shared(
                table,
                List.of(
                        Query.of(input -> watched(input, () -> {
                            throw new AssertionError("Broken");
                        })),
                        Query.allRows())));
        assertThat(readFrom(0, batch.result(1))).isEqualTo(table.rows());
        assertFails(ErrorKind.INTERNAL, "Broken", batch.result(0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stoppingAQueryDoesNotWaitForAnotherThatIsStuck(boolean sharesItsScan) throws InterruptedException {
        var entered = new CountDownLatch(1);
        var gate = new Semaphore(0);
        Query stuck = Query.of(input -> watched(input, () -> {
            entered.countDown();
            gate.acquireUninterruptibly();
        }));
        Numbers endless = Numbers.endless();
        Execution batch = start(
                sharesItsScan
                        ? shared(endless, List.of(stuck, Query.allRows()))
                        : separate(List.of(stuck.operators().apply(endless.scan()), endless.scan())));
        var hasEnded = new AtomicBoolean();
        batch.whenEnded(() -> hasEnded.set(true));
        try {
            entered.await();
            batch.result(0).close();
            batch.result(1).cancel(new SheafException(ErrorKind.CANCELLED, "No longer wanted"));
            assertFails(ErrorKind.CANCELLED, "No longer wanted", batch.result(1));
            batch.result(1).close();
            assertThat(hasEnded).isFalse();
        } finally {
            gate.release(1000);
        }
        eventually("it ends by itself", hasEnded::get);
        assertThat(budget.used()).isZero();
    }

    @Test
    void aShortQueryPassesTheLongOnesOfItsBatch() {
        pool.setThreads(1);
        Exec endless = consuming(Numbers.endless().scan(), 0);
        Execution batch = start(separate(List.of(endless, endless, consuming(table.scan(), 0))));
        Future<Long> longReader = inBackground(() -> readFrom(0, batch.result(0)));
        assertThat(readFrom(0, batch.result(2))).isEqualTo(1);
        assertThat(longReader).isNotDone();
    }

    @Test
    void theLastReaderToLeaveStopsTheScan() {
        Numbers endless = Numbers.endless();
        Execution batch = start(shared(
                endless,
                List.of(Query.of(input -> new LimitExec(input, 0, 3)), Query.of(input -> consuming(input, 0)))));
        assertThat(readFrom(0, batch.result(0))).isEqualTo(3);
        assertThat(endless.openPasses).hasValue(1);
        assertThat(batch.finishedAt(0)).isPresent();
        assertThat(batch.finishedAt(1)).isEmpty();
        assertThat(batch.isRunnable()).isTrue();
        batch.result(1).close();
        eventually("the scan ends", () -> endless.openPasses.get() == 0 && !batch.isRunnable());
    }

    @Test
    void scanTotalsTellSharedScansFromAQuerysOwn() {
        var own = new Numbers(3, 1);
        Execution batch = start(shared(
                table,
                List.of(
                        Query.of(input -> consuming(input, 0)),
                        Query.of(input -> consuming(new UnionExec(List.of(input, own.scan())), 0)))));
        eventually(
                "both finish unread",
                () -> batch.finishedAt(0).isPresent() && batch.finishedAt(1).isPresent());
        assertThat(batch.scanTotal(0, "batches_read")).isEqualTo(new ScanTotal(0, 40, 0));
        assertThat(batch.scanTotal(1, "batches_read")).isEqualTo(new ScanTotal(3, 40, 40));
        assertThat(batch.scanTotal(1, "unknown")).isEqualTo(new ScanTotal(0, 0, 0));
    }
}
