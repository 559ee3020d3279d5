package dev.sheaf.physical.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.physical.Numbers;
import dev.sheaf.physical.PlanFixture;
import dev.sheaf.storage.TempFolder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Results that are read slowly, not at all, or by several clients. */
class ResultQueueTest extends PlanFixture {
    private static void awaitNoThread() {
        eventually("the workers leave", () -> threadsInSteps() == 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void rowsArriveInTheOrderOfTheMorsels(int threads) {
        pool.setThreads(threads);
        var table = new Numbers(500, 70);
        assertThat(readFrom(0, run(table.scan()))).isEqualTo(table.rows());
    }

    @Test
    void pausedResultsHoldNoThreadAndGoOnWhenRead() {
        var table = new Numbers(200, 8);
        List<ResultStream> results =
                Stream.generate(() -> run(table.scan())).limit(20).toList();
        List<Long> read = results.stream().map(rows -> readBatches(1, rows)).toList();
        awaitNoThread();
        assertThat(table.decodes.get()).isLessThan(20 * 100);
        assertThat(table.openPasses).hasValue(20);
        assertThat(disk.used()).isZero();
        for (int i = 0; i < results.size(); i++) {
            assertThat(readFrom(read.get(i), results.get(i))).isEqualTo(table.rows());
        }
    }

    @Test
    void theRestOfALongMorselGoesToDisk() {
        var table = new Numbers(1200, 400);
        ResultStream rows = run(table.scan());
        long read = readBatches(1, rows);
        awaitNoThread();
        assertThat(disk.used()).isPositive();
        assertThat(readFrom(read, rows)).isEqualTo(table.rows());
    }

    @Test
    void withoutDiskTheWorkerWaitsInstead() {
        disk.configure(new TempFolder(spills), 1);
        var table = new Numbers(400, 400);
        Execution execution = start(separate(List.of(table.scan())));
        eventually("it has tried to finish its morsel", () -> table.decodes.get() > 150 && !execution.isRunnable());
        assertThat(threadsInSteps()).isEqualTo(1);
        assertThat(readFrom(0, execution.result(0))).isEqualTo(table.rows());
    }

    @Test
    void anEndlessMorselPausesAllTheSame() {
        var table = new Numbers(1 << 30, 1 << 30);
        Execution execution = start(separate(List.of(table.scan())));
        eventually("it pauses", () -> table.decodes.get() > ResultQueue.OVERRUN && !execution.isRunnable());
        assertThat(table.decodes.get()).isLessThan(2 * ResultQueue.OVERRUN);
    }

    @Test
    void closingASuspendedResultFreesEverything() {
        Numbers table = Numbers.endless();
        ResultStream rows = run(table.scan());
        readBatches(1, rows);
        awaitNoThread();
        rows.close();
        assertThat(table.openPasses).hasValue(0);
        assertThat(budget.used()).isZero();
    }

    @Test
    void aSuspendedScanGoesOnForWhicheverClientReads() {
        var table = new Numbers(300, 4);
        Execution batch = start(shared(table, List.of(Query.allRows(), Query.of(PlanFixture::inAnyOrder))));
        long read = readBatches(1, batch.result(0));
        awaitNoThread();
        assertThat(readFrom(0, batch.result(1))).isEqualTo(table.rows());
        assertThat(readFrom(read, batch.result(0))).isEqualTo(table.rows());
        assertThat(table.passes).hasValue(1);
    }

    @Test
    void aClientWhoseRowsFindNoRoomCatchesUpAlone() {
        budget.setLimit(4 << 20);
        disk.configure(new TempFolder(spills), 1);
        var table = new Numbers(600, 4);
        Execution batch = start(shared(table, List.of(Query.allRows(), Query.of(input -> consuming(input, 0)))));
        assertThat(readFrom(0, batch.result(1))).isEqualTo(1);
        assertThat(readFrom(0, batch.result(0))).isEqualTo(table.rows());
    }

    @Test
    void aClientThatStopsReadingLeavesAnEndlessScanToTheOthers() {
        Numbers table = Numbers.endless();
        Execution batch = start(shared(table, List.of(Query.allRows(), Query.of(input -> consuming(input, 0)))));
        long read = readBatches(3, batch.result(0));
        eventually("its rows are dropped", () -> batch.finishedAt(0).isPresent() && disk.used() == 0);
        assertThat(batch.finishedAt(1)).isEmpty();
        assertThat(batch.result(0)
                        .next()
                        .column(0)
                        .base()
                        .get(0, table.scan().types().getFirst()))
                .hasToString(Long.toString(read));
    }

    @Test
    void attachedClientsEachGetAllTheRowsOfOnePass() {
        budget.setLimit(4 << 20);
        var table = new Numbers(300, 4);
        Execution execution = start(separate(List.of(table.scan())));
        ResultStream second = execution.attach(0);
        ResultStream stalled = execution.attach(0);
        assertThat(readFrom(0, second)).isEqualTo(table.rows());
        assertThat(execution.attach(0)).isNull();
        assertThat(readFrom(0, execution.result(0))).isEqualTo(table.rows());
        assertThat(disk.used()).isPositive();
        stalled.close();
        assertThat(disk.used() + budget.used()).isZero();
        assertThat(table.passes).hasValue(1);
    }

    @Test
    void aQueryStopsWithItsLastClient() {
        Numbers table = Numbers.endless();
        Execution execution = start(separate(List.of(table.scan())));
        ResultStream second = execution.attach(0);
        execution.result(0).cancel(new SheafException(ErrorKind.TIMEOUT, "Too late"));
        assertFails(ErrorKind.TIMEOUT, "Too late", execution.result(0));
        execution.result(0).close();
        readBatches(200, second);
        second.close();
        assertThat(table.openPasses).hasValue(0);
        assertThat(execution.attach(0)).isNull();
    }

    @Test
    void anAttachedClientThatLagsTooFarRunsAlone() {
        budget.setLimit(8 << 20);
        disk.configure(new TempFolder(spills), 1);
        var table = new Numbers(600, 4);
        Execution execution = start(separate(List.of(inAnyOrder(table.scan()))));
        ResultStream stalled = execution.attach(0);
        assertThat(readFrom(0, execution.result(0))).isEqualTo(table.rows());
        assertThat(readFrom(0, stalled)).isEqualTo(table.rows());
        assertThat(table.passes).hasValue(2);
    }
}
