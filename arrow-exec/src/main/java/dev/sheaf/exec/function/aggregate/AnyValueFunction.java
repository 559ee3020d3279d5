package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code any_value}: the first value that is not NULL, in the order that the rows happen to arrive. */
record AnyValueFunction() implements AggregateFunction {
    @Override
    public String name() {
        return "any_value";
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        if (arguments.size() != 1) {
            return null;
        }
        DataType type = arguments.getFirst().type();
        return new Signature(List.of(type), type);
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(call.result());
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new FirstValues(ValueSlots.of(call.result(), memory));
    }

    @Override
    public boolean ignoresDuplicates() {
        return true;
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    private record FirstValues(ValueSlots values) implements RowAccumulator {
        @Override
        public void ensureGroups(int count) {
            values.ensureGroups(count);
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection selection) {
            FlatVector base = arguments[0].base();
            int[] ids = arguments[0].ids();
            int[] rows = selection.rows();
            for (int i = 0; i < selection.count(); i++) {
                int row = rows[i];
                if (values.isNull(groups[row]) && !base.isNull(ids[row])) {
                    values.set(groups[row], base, ids[row]);
                }
            }
        }

        @Override
        public void merge(int[] groups, Vector[] states, Selection rows) {
            add(groups, states, rows);
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            values.write(groups, count, states[0]);
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            values.write(groups, count, results);
        }
    }
}
