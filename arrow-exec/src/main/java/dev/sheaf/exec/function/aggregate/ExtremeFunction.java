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

/** {@code min} and {@code max}, and under other names for booleans alone, {@code bool_and} and {@code bool_or}. */
record ExtremeFunction(String name, Extreme extreme, boolean booleansOnly) implements AggregateFunction {
    static ExtremeFunction ofAnyType(String name, Extreme extreme) {
        return new ExtremeFunction(name, extreme, false);
    }

    static ExtremeFunction ofBooleans(String name, Extreme extreme) {
        return new ExtremeFunction(name, extreme, true);
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        if (arguments.size() != 1 || (booleansOnly && !Parameters.isOneBoolean(arguments))) {
            return null;
        }
        DataType type = booleansOnly ? DataType.BOOLEAN : arguments.getFirst().type();
        return new Signature(List.of(type), type);
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(call.result());
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        DataType type = call.result();
        return NarrowExtremes.supports(type)
                ? new NarrowExtremes(type, extreme, memory)
                : new SlotExtremes(extreme, ValueSlots.of(type, memory), new Selection());
    }

    @Override
    public boolean ignoresDuplicates() {
        return true;
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    private record SlotExtremes(Extreme extreme, ValueSlots best, Selection present) implements RowAccumulator {
        @Override
        public void ensureGroups(int count) {
            best.ensureGroups(count);
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection selection) {
            Selection candidates = present.withoutNulls(selection, arguments[0]);
            FlatVector base = arguments[0].base();
            int[] ids = arguments[0].ids();
            int[] rows = candidates.rows();
            for (int i = 0; i < candidates.count(); i++) {
                best.offer(groups[rows[i]], base, ids[rows[i]], extreme);
            }
        }

        @Override
        public void merge(int[] groups, Vector[] states, Selection rows) {
            add(groups, states, rows);
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            best.write(groups, count, states[0]);
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            best.write(groups, count, results);
        }
    }
}
