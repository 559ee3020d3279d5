package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.RankedAggregate;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** Keeps every value of each group, and picks or interpolates one at the end. */
record PercentileAccumulator(ValueLists lists, RankedAggregate.Picker picker, Selection present)
        implements RowAccumulator {
    /** The same values, for other percentiles. */
    Accumulator picking(RankedAggregate.Picker other) {
        return new PercentileAccumulator(lists, other, present);
    }

    @Override
    public void ensureGroups(int count) {
        lists.ensureGroups(count);
    }

    @Override
    public void add(int[] groups, Vector[] arguments, Selection rows) {
        lists.add(groups, arguments[0], present.withoutNulls(rows, arguments[0]));
    }

    @Override
    public void merge(int[] groups, Vector[] states, Selection selection) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            lists.addEncoded(
                    groups[rows[i]], (BytesVector) states[0].base(), states[0].ids()[rows[i]]);
        }
    }

    @Override
    public void writeStates(int[] groups, int count, FlatVector[] states) {
        for (int i = 0; i < count; i++) {
            lists.encode(groups[i], (BytesVector) states[0], i);
        }
    }

    @Override
    public void writeResults(int[] groups, int count, FlatVector results) {
        for (int i = 0; i < count; i++) {
            if (lists.size(groups[i]) == 0) {
                results.setNull(i);
            } else {
                results.set(i, lists.pick(groups[i], picker));
            }
        }
    }
}
