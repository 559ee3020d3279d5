package dev.sheaf.datasource.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.datasource.ScannedRows;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MemoryTableTest {
    private final MemoryBudget budget = new MemoryBudget(1 << 24);
    private final MemoryTable empty = MemoryTable.empty("t", List.of(new Field("n", DataType.BIGINT)), budget);

    /** One batch for each value. */
    private static MemoryTable append(MemoryTable table, LongStream values) {
        Iterator<Batch> batches = values.mapToObj(value -> new ConstantVector(Scalar.ofLong(DataType.BIGINT, value)))
                .map(column -> new Batch(new Vector[] {column}, Selection.first(1)))
                .iterator();
        return table.append(() -> batches.hasNext() ? batches.next() : null);
    }

    private static List<Long> rows(MemoryTable table) {
        return ScannedRows.of(table, Integer.MAX_VALUE).numbers();
    }

    @Test
    void olderSnapshotKeepsItsRows() {
        MemoryTable older = append(empty, LongStream.of(1, 2, 3));
        MemoryTable newer = append(older, LongStream.of(4));
        assertThat(rows(empty)).isEmpty();
        assertThat(rows(older)).containsExactly(1L, 2L, 3L);
        assertThat(rows(newer)).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void oneRowInsertsGatherInFullBatchesAndAreChargedOnce() {
        int count = 40 * Batch.CAPACITY;
        MemoryTable table = empty;
        for (int n = 0; n < count; n++) {
            MemoryTable older = table;
            table = append(older, LongStream.of(n));
            older.release();
        }
        ScannedRows scan = ScannedRows.of(table, Integer.MAX_VALUE);
        assertThat(scan.numbers()).isEqualTo(LongStream.range(0, count).boxed().toList());
        assertThat(scan.batches()).isEqualTo(40);
        assertThat(budget.used()).isEqualTo((long) count * Long.BYTES);
        table.release();
        assertThat(budget.used()).isZero();
    }

    @Test
    void failedAppendChangesNothing() {
        MemoryTable table = append(empty, LongStream.of(1, 2, 3));
        long used = budget.used();
        budget.setLimit(1000);
        assertThatThrownBy(() -> append(table, LongStream.range(0, 1000))).hasMessageContaining("Table t needs");
        assertThat(budget.used()).isEqualTo(used);
        assertThat(rows(table)).containsExactly(1L, 2L, 3L);
    }

    @Test
    void changesKeepTheOrderAndShareUntouchedRows() {
        int count = 5 * Batch.CAPACITY;
        MemoryTable table = append(empty, LongStream.range(0, count));
        long whole = budget.used();
        var positions = new BitSet();
        positions.set(Batch.CAPACITY - 10, 2 * Batch.CAPACITY + 10);
        positions.clear(Batch.CAPACITY + 7);
        MemoryTable negated = append(empty, positions.stream().mapToLong(row -> -row));
        MemoryTable replaced = table.replacing(positions, negated);
        negated.release();
        assertThat(rows(replaced))
                .isEqualTo(LongStream.range(0, count)
                        .mapToObj(row -> positions.get((int) row) ? -row : row)
                        .toList());
        assertThat(budget.used()).isEqualTo(whole + whole / 5 * 3);

        MemoryTable fewer = replaced.without(positions);
        table.release();
        replaced.release();
        assertThat(rows(fewer))
                .isEqualTo(LongStream.range(0, count)
                        .filter(row -> !positions.get((int) row))
                        .boxed()
                        .toList());
        fewer.release();
        assertThat(budget.used()).isZero();
    }

    @Test
    void sampleTellsKeysFromCycles() {
        assertThat(append(empty, LongStream.range(0, 32_768)).statistics(0).distinctCount())
                .isBetween(30_000.0, 33_000.0);
        assertThat(append(empty, LongStream.range(0, 32_768).map(n -> n % 8))
                        .statistics(0)
                        .distinctCount())
                .isEqualTo(8);
    }
}
