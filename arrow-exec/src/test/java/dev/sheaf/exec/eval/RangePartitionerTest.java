package dev.sheaf.exec.eval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RangePartitionerTest {
    private static final BoundExpr KEY = new BoundExpr.Input(0, "key", DataType.BIGINT);
    private static final MemoryReservation MEMORY = MemoryReservation.unbudgeted();

    private final Random random = new Random(1);

    @Test
    void selectsTheRowsOfEachRange() {
        for (int trial = 0; trial < 300; trial++) {
            long unit = 1L << random.nextInt(50);
            var edges = new ArrayList<>(List.of(Long.MIN_VALUE, Long.MAX_VALUE));
            var ranges = new ArrayList<KeyRange>();
            long next = -unit * random.nextInt(100);
            if (random.nextBoolean()) {
                ranges.add(KeyRange.of(KEY, Comparison.LESS, Scalar.ofLong(DataType.BIGINT, next)));
            }
            for (int i = 2 + random.nextInt(12); i > 0; i--) {
                long first = next + unit * random.nextInt(3);
                next = first + unit + random.nextLong(20 * unit);
                ranges.add(range(first, next - 1));
                edges.addAll(List.of(first - 1, first, first + unit / 2, next - 1, next));
            }
            if (random.nextBoolean()) {
                ranges.add(KeyRange.of(KEY, Comparison.GREATER_OR_EQUAL, Scalar.ofLong(DataType.BIGINT, next)));
            }
            check(ranges, edges);
        }
    }

    private void check(List<KeyRange> ranges, List<Long> keys) {
        var vector = new FixedVector(Batch.CAPACITY, MEMORY);
        var rows = new Selection();
        for (int row = 0; row < 300; row++) {
            vector.values()[row] = keys.get(random.nextInt(keys.size()));
            if (random.nextInt(10) == 0) {
                vector.setNull(row);
            }
            rows.rows()[rows.count()] = row;
            rows.setCount(rows.count() + random.nextInt(2));
        }
        RangePartitioner partitioner = RangePartitioner.of(ranges, MEMORY);
        assertThat(partitioner.partition(vector, rows)).isTrue();
        for (int i = 0; i < ranges.size(); i++) {
            KeyRange range = ranges.get(i);
            int[] expected = Arrays.stream(rows.rows(), 0, rows.count())
                    .filter(row ->
                            !vector.isNull(row) && range.contains(range(vector.values()[row], vector.values()[row])))
                    .toArray();
            Selection found = partitioner.rowsOf(i);
            assertThat(Arrays.copyOf(found.rows(), found.count())).isEqualTo(expected);
        }
    }

    @Test
    void declinesWhatNoSmallTableCanHold() {
        assertThat(RangePartitioner.of(List.of(range(1, 1), range(5, 1 << 20)), MEMORY))
                .isNull();
        assertThat(RangePartitioner.of(List.of(range(Long.MIN_VALUE, -1), range(0, Long.MAX_VALUE)), MEMORY))
                .isNull();
    }

    @Test
    void declinesAWideVector() {
        var vector = new FixedVector(1, MEMORY);
        vector.set(0, 1, 3);
        RangePartitioner partitioner = RangePartitioner.of(List.of(range(1, 4), range(5, 9)), MEMORY);
        assertThat(partitioner.partition(vector, Selection.first(1))).isFalse();
    }

    private static KeyRange range(long lowest, long highest) {
        return new KeyRange(KEY, BigInteger.valueOf(lowest), BigInteger.valueOf(highest));
    }
}
