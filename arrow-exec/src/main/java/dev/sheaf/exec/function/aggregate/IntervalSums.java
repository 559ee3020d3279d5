package dev.sheaf.exec.function.aggregate;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Sums of intervals, unit by unit. */
final class IntervalSums implements Sums {
    private final MemoryReservation memory;
    private final @Nullable Counts counts;
    private long[] highs = {};
    private long[] micros = {};
    private boolean[] present = {};

    IntervalSums(@Nullable Counts counts, MemoryReservation memory) {
        this.memory = memory;
        this.counts = counts;
    }

    @Override
    public void ensureGroups(int count) {
        highs = memory.grow(highs, count);
        micros = memory.grow(micros, count);
        present = memory.grow(present, count);
    }

    @Override
    public void add(int[] groups, Vector input, Selection rows) {
        merge(groups, input, rows);
        if (counts != null) {
            counts.add(groups, rows);
        }
    }

    @Override
    public void addUngrouped(Vector input, Selection rows) {
        add(RowAccumulator.GROUP_ZERO, input, rows);
    }

    @Override
    public void merge(int[] groups, Vector partials, Selection selection) {
        FixedVector base = (FixedVector) partials.base();
        int[] ids = partials.ids();
        int[] rows = selection.rows();
        try {
            for (int i = 0; i < selection.count(); i++) {
                addInterval(groups[rows[i]], base.high(ids[rows[i]]), base.values()[ids[rows[i]]]);
            }
        } catch (ArithmeticException overflow) {
            throw new SheafException(SqlState.OUT_OF_RANGE, "Overflow: a sum is out of range for INTERVAL", overflow);
        }
    }

    private void addInterval(int group, long high, long low) {
        highs[group] = Interval.highBits(
                Math.addExact(Interval.monthsOf(highs[group]), Interval.monthsOf(high)),
                Math.addExact(Interval.daysOf(highs[group]), Interval.daysOf(high)));
        micros[group] = Math.addExact(micros[group], low);
        present[group] = true;
    }

    @Override
    public void write(int[] groups, int count, FixedVector output) {
        for (int i = 0; i < count; i++) {
            if (present[groups[i]]) {
                output.set(i, highs[groups[i]], micros[groups[i]]);
            } else {
                output.setNull(i);
            }
        }
    }
}
