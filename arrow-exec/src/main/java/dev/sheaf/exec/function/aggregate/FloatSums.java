package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Sums of doubles. A group starts at -0.0, which stands for NULL: adding 0.0 to each value turns a -0.0 into 0.0, and
 * no other addition can give -0.0. The bits are stored with the sign flipped, so that new words need no filling.
 */
final class FloatSums implements Sums {
    private static final long SIGN = Long.MIN_VALUE;
    private static final int MIN_ROWS_TO_SPLIT = 256;

    private final MemoryReservation memory;
    private final @Nullable Counts counts;
    private long[] words = {};

    FloatSums(@Nullable Counts counts, MemoryReservation memory) {
        this.memory = memory;
        this.counts = counts;
    }

    @Override
    public void ensureGroups(int count) {
        words = memory.grow(words, count);
    }

    @Override
    public void add(int[] groups, Vector input, Selection rows) {
        merge(groups, input, rows);
        if (counts != null) {
            counts.add(groups, rows);
        }
    }

    @Override
    public void merge(int[] groups, Vector partials, Selection rows) {
        addRows(words, groups, ((FixedVector) partials.base()).values(), partials.ids(), rows.rows(), rows.count());
    }

    private static void addRows(long[] words, int[] groups, long[] values, int[] ids, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int group = groups[row];
            words[group] = plus(words[group], Double.longBitsToDouble(values[ids[row]]));
        }
    }

    private static long plus(long word, double value) {
        return Double.doubleToRawLongBits(Double.longBitsToDouble(word ^ SIGN) + (value + 0.0)) ^ SIGN;
    }

    @Override
    public void addUngrouped(Vector input, Selection rows) {
        if (!rows.isEmpty()) {
            long[] values = ((FixedVector) input.base()).values();
            words[0] = plus(words[0], total(values, input.ids(), rows.rows(), rows.count()));
        }
        if (counts != null) {
            counts.add(0, rows.count());
        }
    }

    /** Keeps four sums, so that an addition need not wait for the one before. The compiler may not reorder them itself. */
    private static double total(long[] values, int[] ids, int[] rows, int count) {
        double first = 0;
        double second = 0;
        double third = 0;
        double fourth = 0;
        int i = 0;
        for (; count >= MIN_ROWS_TO_SPLIT && i < count - 3; i += 4) {
            first += Double.longBitsToDouble(values[ids[rows[i]]]);
            second += Double.longBitsToDouble(values[ids[rows[i + 1]]]);
            third += Double.longBitsToDouble(values[ids[rows[i + 2]]]);
            fourth += Double.longBitsToDouble(values[ids[rows[i + 3]]]);
        }
        for (; i < count; i++) {
            first += Double.longBitsToDouble(values[ids[rows[i]]]);
        }
        return (first + second) + (third + fourth);
    }

    @Override
    public void write(int[] groups, int count, FixedVector output) {
        long[] values = output.values();
        for (int i = 0; i < count; i++) {
            long word = words[groups[i]];
            values[i] = word ^ SIGN;
            if (word == 0) {
                output.setNull(i);
            }
        }
    }
}
