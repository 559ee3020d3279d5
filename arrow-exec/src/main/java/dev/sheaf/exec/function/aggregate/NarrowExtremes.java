package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The least or greatest value of each group, for the types that always fit 64 bits.
 *
 * <p>A group keeps its greatest key. A key is the value, complemented if the least is wanted. The lowest key also marks
 * a group without a value, so the rare group that really meets that key is flagged on the side.
 */
final class NarrowExtremes implements Accumulator {
    private static final long LOWEST_KEY = Long.MIN_VALUE;

    private final MemoryReservation memory;
    private final long complement;
    private final @Nullable FixedVector floatRanks;
    private final Selection present = new Selection();
    private long[] keys = {};
    private boolean[] metLowestKey = {};

    NarrowExtremes(DataType type, Extreme extreme, MemoryReservation memory) {
        this.memory = memory;
        complement = extreme == Extreme.LEAST ? -1 : 0;
        floatRanks = type.isFloating() ? new FixedVector(Batch.CAPACITY, memory) : null;
    }

    static boolean supports(DataType type) {
        return type.isFloating() || (type.comparesAsInteger() && type.precision() <= DataType.MAX_NARROW_PRECISION);
    }

    @Override
    public void ensureGroups(int count) {
        int filled = keys.length;
        keys = memory.grow(keys, count);
        Arrays.fill(keys, filled, keys.length, LOWEST_KEY);
    }

    @Override
    public void add(int[] groups, Vector[] arguments, Selection selection) {
        Selection rows = present.withoutNulls(selection, arguments[0]);
        Vector input = ordered(arguments[0], rows);
        long[] values = ((FixedVector) input.base()).values();
        boolean metLowest = (input instanceof FlatVector && rows.isDense())
                ? raiseDense(keys, groups, values, complement, rows.count())
                : raiseIndirect(keys, groups, values, complement, input.ids(), rows.rows(), rows.count());
        if (metLowest) {
            for (int i = 0; i < rows.count(); i++) {
                flag(groups[rows.rows()[i]]);
            }
        }
    }

    private static boolean raiseDense(long[] keys, int[] groups, long[] values, long complement, int count) {
        boolean metLowest = false;
        for (int row = 0; row < count; row++) {
            metLowest |= raise(keys, groups[row], values[row] ^ complement);
        }
        return metLowest;
    }

    private static boolean raiseIndirect(
            long[] keys, int[] groups, long[] values, long complement, int[] ids, int[] rows, int count) {
        boolean metLowest = false;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            metLowest |= raise(keys, groups[row], values[ids[row]] ^ complement);
        }
        return metLowest;
    }

    private static boolean raise(long[] keys, int group, long key) {
        keys[group] = Math.max(keys[group], key);
        return key == LOWEST_KEY;
    }

    @Override
    public void addUngrouped(Vector[] arguments, Selection selection) {
        Selection rows = present.withoutNulls(selection, arguments[0]);
        if (rows.isEmpty()) {
            return;
        }
        Vector input = ordered(arguments[0], rows);
        long[] values = ((FixedVector) input.base()).values();
        keys[0] = input instanceof FlatVector && rows.isDense()
                ? greatestDense(keys[0], values, complement, rows.count())
                : greatestIndirect(keys[0], values, complement, input.ids(), rows.rows(), rows.count());
        flag(0);
    }

    private static long greatestDense(long start, long[] values, long complement, int count) {
        long greatest = start;
        for (int row = 0; row < count; row++) {
            greatest = Math.max(greatest, values[row] ^ complement);
        }
        return greatest;
    }

    private static long greatestIndirect(long start, long[] values, long complement, int[] ids, int[] rows, int count) {
        long greatest = start;
        for (int i = 0; i < count; i++) {
            greatest = Math.max(greatest, values[ids[rows[i]]] ^ complement);
        }
        return greatest;
    }

    /** Records that a group has a value, if its key does not show it. */
    private void flag(int group) {
        if (keys[group] == LOWEST_KEY) {
            metLowestKey = memory.grow(metLowestKey, group + 1L);
            metLowestKey[group] = true;
        }
    }

    /** The input as values that compare as integers. */
    private Vector ordered(Vector input, Selection selection) {
        if (floatRanks == null) {
            return input;
        }
        long[] values = ((FixedVector) input.base()).values();
        long[] ranks = floatRanks.values();
        int[] ids = input.ids();
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            ranks[rows[i]] = FloatRanks.of(values[ids[rows[i]]]);
        }
        return floatRanks;
    }

    @Override
    public void merge(int[] groups, Vector[] states, Selection rows) {
        add(groups, states, rows);
    }

    @Override
    public void writeStates(int[] groups, int count, FlatVector[] states) {
        writeResults(groups, count, states[0]);
    }

    @Override
    public void writeResults(int[] groups, int count, FlatVector results) {
        long[] values = ((FixedVector) results).values();
        for (int i = 0; i < count; i++) {
            int group = groups[i];
            long value = keys[group] ^ complement;
            values[i] = floatRanks == null ? value : FloatRanks.toBits(value);
            if (keys[group] == LOWEST_KEY && !(group < metLowestKey.length && metLowestKey[group])) {
                results.setNull(i);
            }
        }
    }
}
