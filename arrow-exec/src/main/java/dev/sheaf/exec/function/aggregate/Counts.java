package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** A count of rows for each group. */
final class Counts {
    private final MemoryReservation memory;
    private final StripedSums stripes;
    private long[] counts = {};
    private int groupCount;

    Counts(MemoryReservation memory) {
        this.memory = memory;
        stripes = new StripedSums(memory);
    }

    void ensureGroups(int count) {
        counts = memory.grow(counts, count);
        groupCount = Math.max(groupCount, count);
    }

    long get(int group) {
        return counts[group];
    }

    void add(int group, long rows) {
        counts[group] += rows;
    }

    void add(int[] groups, Selection rows) {
        if (StripedSums.suit(groupCount, rows)) {
            stripes.count(groups, groupCount, rows);
            for (int group = 0; group < groupCount; group++) {
                counts[group] += stripes.rowsOf(group);
            }
        } else if (rows.isDense()) {
            countDense(counts, groups, rows.count());
        } else {
            countSparse(counts, groups, rows.rows(), rows.count());
        }
    }

    private static void countDense(long[] counts, int[] groups, int count) {
        for (int row = 0; row < count; row++) {
            counts[groups[row]]++;
        }
    }

    private static void countSparse(long[] counts, int[] groups, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            counts[groups[rows[i]]]++;
        }
    }

    void merge(int[] groups, Vector partials, Selection selection) {
        long[] values = ((FixedVector) partials.base()).values();
        int[] ids = partials.ids();
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            counts[groups[rows[i]]] += values[ids[rows[i]]];
        }
    }

    void write(int[] groups, int count, FixedVector output) {
        long[] values = output.values();
        for (int i = 0; i < count; i++) {
            values[i] = counts[groups[i]];
        }
    }
}
