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

/** {@code count(*)} and {@code count(x)}. */
record CountFunction() implements AggregateFunction {
    @Override
    public String name() {
        return "count";
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        List<DataType> types = arguments.stream().map(Argument::type).toList();
        return types.size() <= 1 ? new Signature(types, DataType.BIGINT) : null;
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(DataType.BIGINT);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new CountAccumulator(new Counts(memory), new Selection());
    }

    @Override
    public Scalar emptyResult(CallSite call) {
        return Scalar.ofLong(DataType.BIGINT, 0);
    }

    @Override
    public Accumulator.@Nullable View viewOf(CallSite call, AggregateFunction other, CallSite otherCall) {
        return other instanceof AverageFunction && call.arguments().equals(otherCall.arguments())
                ? (kept, _) -> new CountAccumulator(AverageFunction.countsOf(kept), new Selection())
                : null;
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    private record CountAccumulator(Counts counts, Selection present) implements Accumulator {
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
            return arguments.length == 0 ? rows : present.withoutNulls(rows, arguments[0]);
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
