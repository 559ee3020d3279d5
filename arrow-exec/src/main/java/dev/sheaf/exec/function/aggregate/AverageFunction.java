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

/**
 * {@code avg}: DOUBLE for integers and floats. A decimal gains ten places, or as many as 38 digits leave room for, and
 * has at least six; the last is rounded half away from zero.
 */
record AverageFunction() implements AggregateFunction {
    private static final int ADDED_PLACES = 10;
    private static final int MIN_PLACES = 6;

    @Override
    public String name() {
        return "avg";
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        if (arguments.size() != 1) {
            return null;
        }
        DataType type = arguments.getFirst().type();
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT -> new Signature(List.of(type), DataType.DOUBLE);
            case NULL, REAL, DOUBLE -> new Signature(List.of(DataType.DOUBLE), DataType.DOUBLE);
            case DECIMAL -> new Signature(List.of(type), decimalResult(type));
            case INTERVAL -> new Signature(List.of(type), type);
            default -> null;
        };
    }

    private static DataType decimalResult(DataType type) {
        int room = DataType.MAX_PRECISION - type.precision();
        int scale = Math.max(MIN_PLACES, type.scale() + Math.min(ADDED_PLACES, room));
        return DataType.decimal(Math.min(DataType.MAX_PRECISION, type.precision() - type.scale() + scale), scale);
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(Sums.partialType(call.type(0)), DataType.BIGINT);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        var counts = new Counts(memory);
        return new AverageAccumulator(
                Sums.of(call.type(0), counts, memory), counts, Mean.of(call.type(0), call.result()), new Selection());
    }

    @Override
    public boolean canFail(CallSite call) {
        return SumFunction.canOverflow(call.type(0));
    }

    static Sums sumsOf(Accumulator average) {
        return ((AverageAccumulator) average).sums();
    }

    static Counts countsOf(Accumulator average) {
        return ((AverageAccumulator) average).counts();
    }

    private record AverageAccumulator(Sums sums, Counts counts, Mean mean, Selection present) implements Accumulator {
        @Override
        public void ensureGroups(int count) {
            sums.ensureGroups(count);
            counts.ensureGroups(count);
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection rows) {
            sums.add(groups, arguments[0], present.withoutNulls(rows, arguments[0]));
        }

        @Override
        public void addUngrouped(Vector[] arguments, Selection rows) {
            sums.addUngrouped(arguments[0], present.withoutNulls(rows, arguments[0]));
        }

        @Override
        public void merge(int[] groups, Vector[] states, Selection rows) {
            sums.merge(groups, states[0], present.withoutNulls(rows, states[0]));
            counts.merge(groups, states[1], rows);
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            sums.write(groups, count, (FixedVector) states[0]);
            counts.write(groups, count, (FixedVector) states[1]);
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            FixedVector means = (FixedVector) results;
            sums.write(groups, count, means);
            for (int i = 0; i < count; i++) {
                if (!means.isNull(i)) {
                    mean.divide(means, i, counts.get(groups[i]));
                }
            }
        }
    }
}
