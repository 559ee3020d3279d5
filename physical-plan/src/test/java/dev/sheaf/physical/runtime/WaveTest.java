package dev.sheaf.physical.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.Numbers;
import dev.sheaf.physical.PlanFixture;
import dev.sheaf.physical.operator.UnionExec;
import dev.sheaf.physical.pipeline.Exec;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that run again, because of another's fault or for want of memory. */
class WaveTest extends PlanFixture {
    private static final int MEGABYTE = 1 << 20;

    private final Numbers table = new Numbers(100, 4);

    /** Fails the whole of a pass that reads field 1, as a text file's parser does, once {@code gate} lets it. */
    private static void damage(Numbers table, long batch, Semaphore gate) {
        table.beforeBatch = read -> {
            if (read.batch() == batch
                    && read.request().readers().stream()
                            .anyMatch(reader -> reader.fields().get(1))) {
                gate.acquireUninterruptibly();
                throw new SheafException(ErrorKind.FILE, "Field 1 is damaged");
            }
        };
    }

    private static Query neighbour() {
        return new Query(Numbers.reader(1), input -> consuming(input, 0));
    }

    @Test
    void aQueryInTableOrderResumesAfterTheRowsThatItDelivered() {
        var gate = new Semaphore(0);
        damage(table, 60, gate);
        Execution batch = start(shared(table, List.of(Query.allRows(), neighbour())));
        long read = readBatches(10, batch.result(0));
        gate.release(2);
        assertFails(ErrorKind.FILE, "damaged", batch.result(1));
        assertThat(readFrom(read, batch.result(0))).isEqualTo(table.rows());
        assertThat(batch.scanTotal(0, "batches_read").own()).isEqualTo(100);
    }

    @Test
    void itCanResumeInTheMiddleOfABatch() {
        var gate = new Semaphore(0);
        damage(table, 60, gate);
        table.halvesSharedBatches = true;
        Execution batch = start(shared(table, List.of(Query.allRows(), neighbour())));
        long read = readBatches(7, batch.result(0));
        assertThat(read % Batch.CAPACITY).isPositive();
        gate.release(2);
        assertFails(ErrorKind.FILE, "damaged", batch.result(1));
        assertThat(readFrom(read, batch.result(0))).isEqualTo(table.rows());
    }

    @Test
    void anyOtherQueryDeliversNothingWhileSharedWorkCanFail() throws Exception {
        var gate = new Semaphore(0);
        damage(table, 99, gate);
        Execution batch = start(shared(table, List.of(Query.of(PlanFixture::inAnyOrder), neighbour())));
        Future<Long> first = inBackground(() -> readBatches(1, batch.result(0)));
        try {
            eventually("the scan is at its last batch", gate::hasQueuedThreads);
            assertThat(first).isNotDone();
        } finally {
            gate.release(2);
        }
        assertThat(readFrom(first.get(), batch.result(0))).isEqualTo(table.rows());
        assertFails(ErrorKind.FILE, "damaged", batch.result(1));
    }

    @Test
    void aHeldResultThatGrowsTooLargeLeavesItsWave() {
        Numbers endless = Numbers.endless();
        Execution batch = start(shared(endless, List.of(Query.of(PlanFixture::inAnyOrder), neighbour())));
        readBatches(50, batch.result(0));
        assertThat(endless.passes).hasValue(2);
        assertThat(batch.finishedAt(1)).isEmpty();
    }

    @Test
    void oneThatCannotRunAgainStreamsInstead() {
        var gate = new Semaphore(0);
        table.beforeBatch = read -> {
            if (read.batch() == 99) {
                gate.acquireUninterruptibly();
            }
        };
        Execution batch = start(once(shared(table, List.of(Query.of(PlanFixture::inAnyOrder), neighbour()))));
        long read = readBatches(10, batch.result(0));
        gate.release();
        assertThat(readFrom(read, batch.result(0))).isEqualTo(table.rows());
    }

    @Test
    void aQuerysOwnFaultIsFinalAfterOneRunAlone() {
        damage(table, 5, new Semaphore(100));
        Execution batch = start(shared(table, List.of(Query.of(Numbers.reader(1)), Query.allRows())));
        assertFails(ErrorKind.FILE, "damaged", batch.result(0));
        assertFails(ErrorKind.FILE, "damaged", batch.result(0));
        assertThat(table.passes).hasValue(2);
    }

    @Test
    void clientsThatDoNotFitTogetherAllGetTheirAnswers() throws Exception {
        budget.setLimit(32 * MEGABYTE);
        Execution batch = start(shared(table, Collections.nCopies(12, Query.of(input -> consuming(input, 100_000)))));
        List<Future<Long>> clients = IntStream.range(0, 12)
                .mapToObj(query -> inBackground(() -> readFrom(0, batch.result(query))))
                .toList();
        for (Future<Long> client : clients) {
            assertThat(client.get()).isEqualTo(1);
        }
        assertThat(table.passes.get()).isGreaterThan(1);
    }

    @Test
    void oneThatDoesNotFitByItselfFailsAlone() {
        budget.setLimit(16 * MEGABYTE);
        Execution batch = start(shared(
                table,
                List.of(
                        Query.of(input -> consuming(input, MEGABYTE)),
                        Query.of(input -> consuming(input, 100_000)),
                        Query.allRows())));
        assertFails(ErrorKind.RESOURCE, "Consumer", batch.result(0));
        assertThat(readFrom(0, batch.result(1))).isEqualTo(1);
        assertThat(readFrom(0, batch.result(2))).isEqualTo(table.rows());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aQueryThatHasDeliveredRowsGetsMemoryFromOneThatHasNot(int threads) {
        budget.setLimit(16 * MEGABYTE);
        pool.setThreads(threads);
        var hasDelivered = new AtomicBoolean();
        var isHeld = new AtomicBoolean();
        var longer = new Numbers(400, 4);
        Exec growing = custom(longer.scan(), (self, graph) -> {
            MemoryReservation memory = graph.memory("Innocent");
            return longer.scan().connect(graph).through(self, (_, output) -> batch -> {
                if (isHeld.getAndSet(false)) {
                    memory.reserve(8 * MEGABYTE);
                }
                return output.push(batch);
            });
        });
        Exec endless = Numbers.endless().scan();
        Exec greedy = custom(endless, (self, graph) -> {
            MemoryReservation memory = graph.memory("Greedy");
            return endless.connect(graph).onEnd(memory::close).through(self, (_, _) -> _ -> {
                if (hasDelivered.getAndSet(false)) {
                    memory.reserve(10 * MEGABYTE);
                    isHeld.set(true);
                }
                return true;
            });
        });
        Execution batch = start(separate(List.of(growing, greedy)));
        long read = readBatches(1, batch.result(0));
        hasDelivered.set(true);
        eventually(
                "the other holds the memory",
                () -> budget.used() > 10 * MEGABYTE || batch.finishedAt(1).isPresent());
        assertThat(readFrom(read, batch.result(0))).isEqualTo(longer.rows());
        assertThat(batch.finishedAt(1)).isPresent();
    }

    @Test
    void aWaveWaitsForNoClientThatHasStoppedReading() {
        budget.setLimit(16 * MEGABYTE);
        pool.setThreads(1);
        Numbers endless = Numbers.endless();
        Exec holder = custom(endless.scan(), (_, graph) -> {
            var memory = graph.memory("Holder");
            memory.reserve(6 * MEGABYTE);
            return endless.scan().connect(graph).onEnd(memory::close);
        });
        Execution batch = start(separate(List.of(holder, endless.scan(), consuming(table.scan(), 120_000))));
        long read = readBatches(1, batch.result(1));
        assertThat(readFrom(0, batch.result(2))).isEqualTo(1);
        readBatches(40, batch.result(0));
        assertThat(batch.result(1).next().column(0).base().get(0, holder.types().getFirst()))
                .hasToString(Long.toString(read));
    }

    @Test
    void aClientsOwnCheckpointEndsItsWaitForAWave() {
        budget.setLimit(16 * MEGABYTE);
        Execution batch = start(separate(List.of(
                consuming(table.scan(), MEGABYTE), consuming(Numbers.endless().scan(), 0))));
        Runnable deadline = () -> {
            if (batch.explainAnalyze().contains("Wave 2") && batch.finishedAt(0).isPresent()) {
                throw new SheafException(ErrorKind.TIMEOUT, "Too late");
            }
        };
        Checkpoint.during(deadline, () -> {
            assertFails(ErrorKind.TIMEOUT, "Too late", batch.result(0));
            return batch;
        });
    }

    @Test
    void aWaveDoesNotWaitForALongQueryThatHoldsLittle() {
        budget.setLimit(16 * MEGABYTE);
        Query large = Query.of(input -> consuming(input, 100_000));
        Query longer = Query.of(input ->
                consuming(new UnionExec(List.of(input, Numbers.endless().scan())), 0));
        Execution batch = start(shared(table, List.of(large, large, longer)));
        assertThat(readFrom(0, batch.result(0))).isEqualTo(1);
        assertThat(readFrom(0, batch.result(1))).isEqualTo(1);
        assertThat(batch.explainAnalyze()).contains("Wave 2");
    }
}
