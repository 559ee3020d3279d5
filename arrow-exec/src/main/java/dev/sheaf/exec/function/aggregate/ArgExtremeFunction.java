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

/**
 * {@code arg_min(value, key)} and {@code arg_max(value, key)}: the value in a row with the extreme key. Rows where
 * either is NULL are ignored, and a tie may go to any of its rows.
 *
 * @param takesNullValues whether a row counts although its value is NULL
 */
record ArgExtremeFunction(String name, Extreme extreme, boolean takesNullValues) implements AggregateFunction {
    ArgExtremeFunction(String name, Extreme extreme) {
        this(name, extreme, false);
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        List<DataType> types = arguments.stream().map(Argument::type).toList();
        return types.size() == 2 ? new Signature(types, types.getFirst()) : null;
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(call.type(0), call.type(1));
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new BestRows(
                extreme,
                takesNullValues,
                ValueSlots.of(call.type(0), memory),
                ValueSlots.of(call.type(1), memory),
                new Selection());
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    private record BestRows(
            Extreme extreme, boolean takesNullValues, ValueSlots values, ValueSlots keys, Selection present)
            implements RowAccumulator {
        @Override
        public void ensureGroups(int count) {
            values.ensureGroups(count);
            keys.ensureGroups(count);
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection selection) {
            Vector value = arguments[0];
            Vector key = arguments[1];
            Selection candidates =
                    present.withoutNulls(takesNullValues ? selection : present.withoutNulls(selection, value), key);
            FlatVector keyBase = key.base();
            int[] keyIds = key.ids();
            int[] rows = candidates.rows();
            for (int i = 0; i < candidates.count(); i++) {
                int row = rows[i];
                if (!keys.offer(groups[row], keyBase, keyIds[row], extreme)) {
                    continue;
                }
                if (takesNullValues && value.isNull(row)) {
                    values.setNull(groups[row]);
                } else {
                    values.set(groups[row], value.base(), value.ids()[row]);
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
            keys.write(groups, count, states[1]);
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            values.write(groups, count, results);
        }
    }
}
