package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.RankedAggregate;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Keeps every value of each group, and picks or interpolates one at the end. */
final class PercentileAccumulator implements RowAccumulator {
    /** What a boxed value and its place in a sorted list take, besides the bytes of a string. */
    private static final int BYTES_PER_SCALAR = 64;

    private final DataType type;
    private final RankedAggregate.Picker picker;
    private final MemoryReservation memory;
    private final ValueLists lists;
    private final Selection present = new Selection();

    PercentileAccumulator(DataType type, RankedAggregate.Picker picker, MemoryReservation memory) {
        this.type = type;
        this.picker = picker;
        this.memory = memory;
        lists = new ValueLists(type, memory);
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
                continue;
            }
            try (MemoryReservation scratch = memory.sibling()) {
                results.set(
                        i, NarrowExtremes.supports(type) ? ofNarrow(groups[i], scratch) : ofAny(groups[i], scratch));
            }
        }
    }

    private Scalar ofAny(int group, MemoryReservation scratch) {
        scratch.reserve((long) lists.size(group) * BYTES_PER_SCALAR + lists.encodedLength(group));
        List<Scalar> values = lists.scalars(group);
        values.sort(null);
        return picker.pick(values.size(), values::get);
    }

    private Scalar ofNarrow(int group, MemoryReservation scratch) {
        long[] ranks = lists.lowWords(group, scratch);
        if (type.isFloating()) {
            Arrays.setAll(ranks, i -> FloatRanks.of(ranks[i]));
        }
        return picker.pick(ranks.length, place -> valueOf(OrderStatistics.select(ranks, place)));
    }

    private Scalar valueOf(long rank) {
        return Scalar.ofLong(type, type.isFloating() ? FloatRanks.toBits(rank) : rank);
    }
}
