package dev.sheaf.exec.function;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Exposes any aggregate's partial state to plans, as ordinary aggregates: one for each column of the state, and one
 * that merges such columns and finishes. So {@code avg(x)} by city rolls up to {@code avg(x)} overall as
 * {@code avg_merge(avg_state0(x), avg_state1(x))}.
 */
public final class PartialStates {
    private PartialStates() {}

    /** The aggregate that takes the arguments of {@code call} and returns column {@code index} of its state. */
    public static AggregateFunction column(AggregateFunction function, CallSite call, int index) {
        return new StateColumn(function, call, index);
    }

    /** The aggregate that takes the columns of states and returns the result of {@code call}. */
    public static AggregateFunction merge(AggregateFunction function, CallSite call) {
        return new Merge(function, call);
    }

    /** As {@link AggregateFunction#viewOf}, but it also knows that a call and all columns of its state are one state. */
    public static Accumulator.@Nullable View view(
            AggregateFunction function, CallSite call, AggregateFunction other, CallSite otherCall) {
        if (other instanceof StateColumn column) {
            Accumulator.View view = view(function, call, column.function(), column.call());
            return view == null ? null : (kept, memory) -> view.of(((ForwardingAccumulator) kept).target, memory);
        }
        if (function instanceof StateColumn column) {
            Accumulator.View view = view(column.function(), column.call(), other, otherCall);
            return view == null ? null : (kept, memory) -> column.over(view.of(kept, memory), memory);
        }
        return function.equals(other) && call.equals(otherCall)
                ? (kept, _) -> kept
                : function.viewOf(call, other, otherCall);
    }

    private record StateColumn(AggregateFunction function, CallSite call, int index) implements AggregateFunction {
        @Override
        public String name() {
            return function.name() + "_state" + index;
        }

        @Override
        public Signature resolve(List<Argument> arguments) {
            return new Signature(
                    call.arguments().stream().map(Argument::type).toList(),
                    function.stateTypes(call).get(index));
        }

        @Override
        public List<DataType> stateTypes(CallSite site) {
            return function.stateTypes(call);
        }

        @Override
        public Accumulator accumulator(CallSite site, MemoryReservation memory) {
            return over(function.accumulator(call, memory), memory);
        }

        Accumulator over(Accumulator target, MemoryReservation memory) {
            return new ForwardingAccumulator(target) {
                @Override
                public void writeResults(int[] groups, int count, FlatVector results) {
                    // Several threads may write results at once, so the other columns' space cannot be kept.
                    try (MemoryReservation scratch = memory.sibling()) {
                        List<DataType> types = function.stateTypes(call);
                        var states = new FlatVector[types.size()];
                        Arrays.setAll(
                                states, i -> i == index ? results : FlatVector.allocate(types.get(i), count, scratch));
                        writeStates(groups, count, states);
                    }
                }
            };
        }

        @Override
        public boolean canFail(CallSite site) {
            return function.canFail(call);
        }
    }

    private record Merge(AggregateFunction function, CallSite call) implements AggregateFunction {
        @Override
        public String name() {
            return function.name() + "_merge";
        }

        @Override
        public Signature resolve(List<Argument> arguments) {
            return new Signature(function.stateTypes(call), call.result());
        }

        @Override
        public List<DataType> stateTypes(CallSite site) {
            return function.stateTypes(call);
        }

        @Override
        public Accumulator accumulator(CallSite site, MemoryReservation memory) {
            int[] groupZero = memory.ints(Batch.CAPACITY);
            return new ForwardingAccumulator(function.accumulator(call, memory)) {
                @Override
                public void add(int[] groups, Vector[] arguments, Selection rows) {
                    merge(groups, arguments, rows);
                }

                @Override
                public void addUngrouped(Vector[] arguments, Selection rows) {
                    merge(groupZero, arguments, rows);
                }
            };
        }

        @Override
        public Scalar emptyResult(CallSite site) {
            return function.emptyResult(call);
        }

        @Override
        public boolean canFail(CallSite site) {
            return function.canFail(call);
        }
    }
}
