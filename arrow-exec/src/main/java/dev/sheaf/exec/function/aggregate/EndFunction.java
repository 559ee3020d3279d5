package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code first} and {@code last}: the value of that row, even if it is NULL. The state adds TRUE if there was a row. */
record EndFunction(String name, boolean takesLast) implements AggregateFunction {
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return Aggregates.ANY_VALUE.resolve(arguments);
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(call.result(), DataType.BOOLEAN);
    }

    @Override
    public boolean dependsOnOrder() {
        return true;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new Ends(memory, ValueSlots.of(call.result(), memory));
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    private final class Ends implements RowAccumulator {
        private final MemoryReservation memory;
        private final ValueSlots values;
        private final Selection present = new Selection();
        private boolean[] seen = {};

        Ends(MemoryReservation memory, ValueSlots values) {
            this.memory = memory;
            this.values = values;
        }

        @Override
        public void ensureGroups(int count) {
            values.ensureGroups(count);
            seen = memory.grow(seen, count);
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection selection) {
            FlatVector base = arguments[0].base();
            int[] ids = arguments[0].ids();
            int[] rows = selection.rows();
            for (int i = 0; i < selection.count(); i++) {
                int group = groups[rows[i]];
                if (seen[group] && !takesLast) {
                    continue;
                }
                seen[group] = true;
                if (base.isNull(ids[rows[i]])) {
                    values.setNull(group);
                } else {
                    values.set(group, base, ids[rows[i]]);
                }
            }
        }

        @Override
        public void merge(int[] groups, Vector[] states, Selection rows) {
            add(groups, states, present.withoutNulls(rows, states[1]));
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            values.write(groups, count, states[0]);
            for (int i = 0; i < count; i++) {
                ((FixedVector) states[1]).values()[i] = 1;
                if (!seen[groups[i]]) {
                    states[1].setNull(i);
                }
            }
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            values.write(groups, count, results);
        }
    }
}
