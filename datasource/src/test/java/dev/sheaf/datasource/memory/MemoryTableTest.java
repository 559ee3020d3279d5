package dev.sheaf.datasource.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.datasource.ScannedRows;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MemoryTableTest {
    private final MemoryBudget budget = new MemoryBudget(1 << 26);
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
        assertThat(budget.used()).isBetween(2L * count, 4L * count);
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

    /** Rows of a number and a text that depends on it. */
    private MemoryTable pairs(List<Long> numbers, LongFunction<String> text) {
        var fields = List.of(new Field("n", DataType.BIGINT), new Field("s", DataType.VARCHAR));
        return MemoryTable.empty("t", fields, budget)
                .appendFrom(table -> numbers.forEach(n -> {
                    Vector[] row = {
                        new ConstantVector(Scalar.ofLong(DataType.BIGINT, n)),
                        new ConstantVector(Scalar.ofText(text.apply(n)))
                    };
                    table.accept(new Batch(row, Selection.first(1)));
                }));
    }

    @Test
    void changesKeepTheOrderAndLeaveNothingCharged() {
        var random = new Random(7);
        LongFunction<String> text = n -> n < 0 ? "x".repeat(100) + n : "t" + n % 10;
        var expected = new ArrayList<>(LongStream.range(0, 70_000).boxed().toList());
        MemoryTable table = pairs(expected, text);
        for (double share : new double[] {0.0001, 0.5, 0.01, 0.95}) {
            var positions = new BitSet();
            IntStream.range(0, expected.size())
                    .filter(_ -> random.nextDouble() < share)
                    .forEach(positions::set);
            positions.stream().forEach(row -> expected.set(row, -Math.abs(expected.get(row)) - 1));
            MemoryTable replacements =
                    pairs(positions.stream().mapToObj(expected::get).toList(), text);
            MemoryTable replaced = table.replacing(positions, replacements);
            List.of(table, replacements).forEach(MemoryTable::release);

            var deleted = new BitSet();
            positions.stream().filter(row -> row % 3 == 0).forEach(deleted::set);
            deleted.stream().forEach(row -> expected.set(row, null));
            expected.removeIf(Objects::isNull);
            table = replaced.without(deleted);
            replaced.release();
            assertThat(ScannedRows.of(table, Integer.MAX_VALUE).rows())
                    .isEqualTo(expected.stream()
                            .map(n -> List.of(Scalar.ofLong(DataType.BIGINT, n), Scalar.ofText(text.apply(n))))
                            .toList());
        }
        table.release();
        assertThat(budget.used()).isZero();
    }

    @Test
    void anUpdateCopiesOnlyTheChunksThatItChanges() {
        MemoryTable table = pairs(LongStream.range(0, 70_000).boxed().toList(), n -> "note " + n);
        MemoryTable row = pairs(List.of(-1L), _ -> "note 5");
        long before = budget.used();
        MemoryTable updated = table.replacing(BitSet.valueOf(new long[] {1 << 5}), row);
        assertThat(rows(updated).subList(4, 7)).containsExactly(4L, -1L, 6L);
        assertThat(budget.used() - before).isLessThan(70_000);
    }

    @Test
    void aReleasedTableIsReadableUntilItsGuardCloses() {
        MemoryTable table = append(empty, LongStream.range(0, 20_000));
        try (Reclaimer.Guard guard = budget.reclaimer().guard()) {
            guard.cover(() -> table).release();
            assertThat(budget.used()).isZero();
            assertThat(rows(table)).hasSize(20_000);
        }
        assertThatThrownBy(() -> rows(table)).hasMessageContaining("no longer in memory");
    }

    @Test
    void estimatesLastUntilManyRowsHaveChanged() {
        MemoryTable table = append(empty, LongStream.range(0, 1600));
        assertThat(table.statistics(0).distinctCount()).isEqualTo(1600);
        table = append(table, LongStream.range(1600, 1700));
        assertThat(table.statistics(0).distinctCount()).isEqualTo(1600);
        assertThat(table.exactSummary(0).max().low()).isEqualTo(1699);
        assertThat(append(table, LongStream.of(1700)).statistics(0).distinctCount())
                .isEqualTo(1701);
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
