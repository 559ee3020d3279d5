package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code count(*)} and {@code count(x)}, or {@code count_if(condition)} if {@code conditional}. */
record CountFunction(String name, boolean conditional) implements AggregateFunction {
    static final CountFunction COUNT = new CountFunction("count", false);
    static final CountFunction COUNT_IF = new CountFunction("count_if", true);

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        List<DataType> types = arguments.stream().map(Argument::type).toList();
        if (conditional) {
            return Parameters.isOneBoolean(arguments) ? new Signature(List.of(DataType.BOOLEAN), DataType.BIGINT) : null;
        }
        return types.size() <= 1 ? new Signature(types, DataType.BIGINT) : null;
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(DataType.BIGINT);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new CountAccumulator(conditional, new Counts(memory));
    }

    @Override
    public Scalar emptyResult(CallSite call) {
        return Scalar.ofLong(DataType.BIGINT, 0);
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    private static final class CountAccumulator implements Accumulator {
        private final boolean conditional;
        private final Counts counts;
        private final Selection counted = new Selection();

        CountAccumulator(boolean conditional, Counts counts) {
            this.conditional = conditional;
            this.counts = counts;
        }

        @Override
        public void ensureGroups(int count) {
            counts.ensureGroups(count);
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection rows) {
            counts.add(groups, rowsToCount(arguments, rows));
        }

        @Override
        public void addUngrouped(Vector[] arguments, Selection rows) {
            counts.add(0, rowsToCount(arguments, rows).count());
        }

        private Selection rowsToCount(Vector[] arguments, Selection rows) {
            if (arguments.length == 0) {
                return rows;
            }
            Selection present = counted.withoutNulls(rows, arguments[0]);
            return conditional ? whereTrue(arguments[0], present) : present;
        }

        private Selection whereTrue(Vector condition, Selection selection) {
            long[] values = ((FixedVector) condition.base()).values();
            int[] ids = condition.ids();
            int[] rows = selection.rows();
            int[] output = counted.rows();
            int kept = 0;
            for (int i = 0; i < selection.count(); i++) {
                int row = rows[i];
                output[kept] = row;
                kept += (int) values[ids[row]];
            }
            return counted.setCount(kept);
        }

        @Override
        public void merge(int[] groups, Vector[] states, Selection rows) {
            counts.merge(groups, states[0], rows);
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            counts.write(groups, count, (FixedVector) states[0]);
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            counts.write(groups, count, (FixedVector) results);
        }
    }
}
