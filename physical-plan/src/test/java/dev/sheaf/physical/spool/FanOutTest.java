package dev.sheaf.physical.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.Numbers;
import dev.sheaf.physical.PlanFixture;
import dev.sheaf.physical.operator.LimitExec;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.runtime.Execution;
import dev.sheaf.physical.runtime.PhysicalPlan;
import dev.sheaf.physical.scan.ScanReader;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One pass over a table for several readers. No query here can run again, so the spool alone keeps them apart. */
class FanOutTest extends PlanFixture {
    private final Numbers table = new Numbers(24, 3);

    private Execution startOnce(List<Query> queries) {
        return start(once(shared(table, queries)));
    }

    private static Query range(long from, long to) {
        BoundExpr lower = compare(0, Comparison.GREATER_OR_EQUAL, from);
        return Query.of(Numbers.reader(0, lower, compare(0, Comparison.LESS, to)));
    }

    @Test
    void aFieldIsDecodedOnceForAllReaders() {
        Execution batch = startOnce(Collections.nCopies(5, Query.allRows()));
        for (int query = 4; query >= 0; query--) {
            assertThat(readFrom(0, batch.result(query))).isEqualTo(table.rows());
        }
        assertThat(table.decodes).hasValue(24);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void nestedOverlappingAndEmptyRangesEachGetTheirRows(int threads) {
        pool.setThreads(threads);
        long[][] ranges = {{100, 40_000}, {2000, 2100}, {2040, 2050}, {30_000, 45_000}, {7, 7}, {100, 40_000}};
        Execution batch = startOnce(
                List.of(ranges).stream().map(each -> range(each[0], each[1])).toList());
        for (int query = 0; query < ranges.length; query++) {
            assertThat(readFrom(ranges[query][0], batch.result(query))).isEqualTo(ranges[query][1]);
        }
    }

    @Test
    void aFieldIsNotDecodedWhereItsReaderWantsNoRow() {
        Query few = Query.of(Numbers.reader(1, compare(0, Comparison.LESS, Batch.CAPACITY)));
        Execution batch = startOnce(List.of(Query.allRows(), few));
        assertThat(readFrom(0, batch.result(0))).isEqualTo(table.rows());
        assertThat(readFrom(0, batch.result(1))).isEqualTo(Batch.CAPACITY);
        assertThat(table.decodes).hasValue(24 + 1);
    }

    @Test
    void aDamagedFieldFailsOnlyItsReaders() {
        table.beforeDecoding = read -> {
            if (read.field() == 1 && read.batch() == 10) {
                throw new SheafException(ErrorKind.FILE, "Field 1 is damaged");
            }
        };
        Query filtersByIt = Query.of(Numbers.reader(0, compare(1, Comparison.GREATER, -1)));
        Execution batch = startOnce(List.of(Query.of(Numbers.reader(1)), filtersByIt, Query.allRows()));
        assertThat(readFrom(0, batch.result(2))).isEqualTo(table.rows());
        assertFails(ErrorKind.FILE, "damaged", batch.result(0));
        assertFails(ErrorKind.FILE, "damaged", batch.result(1));
    }

    @Test
    void aReaderThatHasEnoughCostsNothingMore() {
        pool.setThreads(1);
        Execution batch =
                startOnce(List.of(new Query(Numbers.reader(1), input -> new LimitExec(input, 0, 5)), Query.allRows()));
        assertThat(readFrom(0, batch.result(0))).isEqualTo(5);
        assertThat(readFrom(0, batch.result(1))).isEqualTo(table.rows());
        assertThat(table.decodes).hasValue(24 + 1);
    }

    @Test
    void aBufferedReaderGetsItsRowsInOrderBeyondMemory() {
        budget.setLimit(512 << 10);
        List<ScanReader> readers = List.of(Numbers.reader(0), Numbers.reader(1));
        List<Exec> roots = List.of(
                consuming(new SpoolReaderExec(0, 0, readers.get(0), false), 0),
                new SpoolReaderExec(0, 1, readers.get(1), true));
        var plan = new PhysicalPlan(List.of(new SpoolExec("scan", table.scan(readers), readers)), roots);
        Execution batch = start(new PlannedBatch(plan, _ -> null));
        assertThat(readFrom(0, batch.result(1))).isEqualTo(table.rows());
        assertThat(batch.explainAnalyze()).contains("rows_buffered=" + table.rows(), "bytes_spilled");
    }
}
