package dev.sheaf.exec.function.aggregate;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Sums of integers and unscaled decimals, exact to 128 bits, in one word per group for as long as they are small.
 *
 * <p>The word is {@code 2 * sum + 1}, or 0 for a group without a value, so a row costs one store. A sum that outgrows
 * those 63 bits moves to the group's 128-bit carry, and the word starts again from a sum of zero. The carries do not
 * exist until a group needs one. The loops stop at such a row and return its index, so that they contain no call.
 */
final class ExactSums implements Sums {
    private static final long ZERO_SUM = 1;
    private static final long LOW_HALF = 0xFFFF_FFFFL;

    private final MemoryReservation memory;
    private final @Nullable Counts counts;
    private final StripedSums stripes;
    private boolean valuesFitStripes = true;
    private int groupCount;
    private long[] words = {};
    private long[] carryHighs = {};
    private long[] carryLows = {};

    ExactSums(@Nullable Counts counts, MemoryReservation memory) {
        this.memory = memory;
        this.counts = counts;
        stripes = new StripedSums(memory);
    }

    @Override
    public void ensureGroups(int count) {
        words = memory.grow(words, count);
        groupCount = Math.max(groupCount, count);
    }

    @Override
    public void add(int[] groups, Vector input, Selection rows) {
        if (valuesFitStripes && StripedSums.suit(groupCount, rows) && !((FixedVector) input.base()).isWide()) {
            valuesFitStripes = stripes.trySum(groups, groupCount, input, rows);
            if (valuesFitStripes) {
                addStripes();
                return;
            }
        }
        merge(groups, input, rows);
        if (counts != null) {
            counts.add(groups, rows);
        }
    }

    private void addStripes() {
        for (int group = 0; group < groupCount; group++) {
            long rows = stripes.rowsOf(group);
            if (rows > 0) {
                addNarrow(group, stripes.sumOf(group));
                if (counts != null) {
                    counts.add(group, rows);
                }
            }
        }
    }

    @Override
    public void merge(int[] groups, Vector partials, Selection selection) {
        FixedVector base = (FixedVector) partials.base();
        long[] values = base.values();
        int[] ids = partials.ids();
        int[] rows = selection.rows();
        int count = selection.count();
        if (base.isWide()) {
            for (int i = 0; i < count; i++) {
                addWide(groups[rows[i]], base.high(ids[rows[i]]), values[ids[rows[i]]]);
            }
            return;
        }
        boolean dense = partials instanceof FlatVector && selection.isDense();
        int next = 0;
        while (next < count) {
            int stop = dense
                    ? addDense(words, groups, values, next, count)
                    : addIndirect(words, groups, values, ids, rows, next, count);
            if (stop < count) {
                addNarrow(groups[rows[stop]], values[ids[rows[stop]]]);
            }
            next = stop + 1;
        }
    }

    private static int addDense(long[] words, int[] groups, long[] values, int from, int count) {
        for (int row = from; row < count; row++) {
            int group = groups[row];
            long sum = (words[group] >> 1) + values[row];
            if (!fitsWord(sum)) {
                return row;
            }
            words[group] = 2 * sum + 1;
        }
        return count;
    }

    private static int addIndirect(
            long[] words, int[] groups, long[] values, int[] ids, int[] rows, int from, int count) {
        for (int i = from; i < count; i++) {
            int row = rows[i];
            int group = groups[row];
            long sum = (words[group] >> 1) + values[ids[row]];
            if (!fitsWord(sum)) {
                return i;
            }
            words[group] = 2 * sum + 1;
        }
        return count;
    }

    /** Also false if adding a 64-bit value to a 63-bit sum wrapped: the result then has 64 significant bits. */
    private static boolean fitsWord(long sum) {
        return (sum ^ (sum << 1)) >= 0;
    }

    @Override
    public void addUngrouped(Vector input, Selection selection) {
        FixedVector base = (FixedVector) input.base();
        int[] ids = input.ids();
        int[] rows = selection.rows();
        int count = selection.count();
        if (base.isWide()) {
            for (int i = 0; i < count; i++) {
                addWide(0, base.high(ids[rows[i]]), base.values()[ids[rows[i]]]);
            }
        } else if (input instanceof FlatVector && selection.isDense()) {
            totalDense(base.values(), count);
        } else {
            totalIndirect(base.values(), ids, rows, count);
        }
        if (counts != null) {
            counts.add(0, count);
        }
    }

    // A batch's upper and lower halves are summed apart. Neither can overflow, so the loops have no branch.
    private void totalDense(long[] values, int count) {
        long upper = 0;
        long lower = 0;
        for (int row = 0; row < count; row++) {
            upper += values[row] >> Integer.SIZE;
            lower += values[row] & LOW_HALF;
        }
        addHalves(upper, lower, count);
    }

    private void totalIndirect(long[] values, int[] ids, int[] rows, int count) {
        long upper = 0;
        long lower = 0;
        for (int i = 0; i < count; i++) {
            long value = values[ids[rows[i]]];
            upper += value >> Integer.SIZE;
            lower += value & LOW_HALF;
        }
        addHalves(upper, lower, count);
    }

    private void addHalves(long upper, long lower, int rows) {
        if (rows > 0) {
            addWide(0, upper >> Integer.SIZE, upper << Integer.SIZE);
            addNarrow(0, lower);
        }
    }

    private void addNarrow(int group, long value) {
        addWide(group, value >> 63, value);
    }

    private void addWide(int group, long high, long low) {
        long pending = words[group] >> 1;
        if (Int128.isNarrow(high, low) && fitsWord(pending + low)) {
            words[group] = 2 * (pending + low) + 1;
            return;
        }
        carryHighs = memory.grow(carryHighs, group + 1L);
        carryLows = memory.grow(carryLows, group + 1L);
        carry(group, pending >> 63, pending);
        carry(group, high, low);
        words[group] = ZERO_SUM;
    }

    private void carry(int group, long high, long low) {
        carryHighs[group] = highWithCarry(group, high, low);
        carryLows[group] += low;
    }

    private long highWithCarry(int group, long high, long low) {
        long sum = Int128.addHigh(carryHighs[group], carryLows[group], high, low);
        if (Int128.addOverflowed(carryHighs[group], high, sum)) {
            throw new SheafException(SqlState.OUT_OF_RANGE, "Overflow: a sum has more than 38 digits");
        }
        return sum;
    }

    @Override
    public void write(int[] groups, int count, FixedVector output) {
        for (int i = 0; i < count; i++) {
            int group = groups[i];
            long pending = words[group] >> 1;
            if (words[group] == 0) {
                output.setNull(i);
            } else if (group < carryLows.length) {
                output.set(i, highWithCarry(group, pending >> 63, pending), carryLows[group] + pending);
            } else {
                output.set(i, pending >> 63, pending);
            }
        }
    }
}
