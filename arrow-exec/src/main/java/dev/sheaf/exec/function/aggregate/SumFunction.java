package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code sum}: BIGINT for the smaller integers, 38 digits for BIGINT and decimals, DOUBLE for floats. As in DuckDB,
 * {@code count_if} is the sum of booleans, and so NULL where it has seen none.
 */
record SumFunction(String name, boolean ofBooleans) implements AggregateFunction {
    static final SumFunction SUM = new SumFunction("sum", false);
    static final SumFunction COUNT_IF = new SumFunction("count_if", true);

    /** No table has 10^19 rows, so a sum grows by fewer digits than this. */
    static final int MAX_GROWTH_DIGITS = 19;

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        if (ofBooleans) {
            return Parameters.isOneBoolean(arguments)
                    ? new Signature(List.of(DataType.BOOLEAN), DataType.BIGINT)
                    : null;
        }
        if (arguments.size() != 1) {
            return null;
        }
        DataType type = arguments.getFirst().type();
        return switch (type.kind()) {
            case NULL -> new Signature(List.of(DataType.INTEGER), DataType.BIGINT);
            case TINYINT, SMALLINT, INTEGER -> new Signature(List.of(type), DataType.BIGINT);
            case BIGINT, DECIMAL, INTERVAL -> new Signature(List.of(type), Sums.partialType(type));
            case REAL, DOUBLE -> new Signature(List.of(DataType.DOUBLE), DataType.DOUBLE);
            default -> null;
        };
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(Sums.partialType(call.type(0)));
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new SumAccumulator(Sums.of(call.type(0), null, memory), call.result(), new Selection());
    }

    @Override
    public Accumulator.@Nullable View viewOf(CallSite call, AggregateFunction other, CallSite otherCall) {
        return other instanceof AverageFunction && call.arguments().equals(otherCall.arguments())
                ? (kept, _) -> new SumAccumulator(AverageFunction.sumsOf(kept), call.result(), new Selection())
                : null;
    }

    @Override
    public boolean canFail(CallSite call) {
        return canOverflow(call.type(0)) || call.type(0).kind() == TypeKind.INTEGER;
    }

    /** Whether a partial sum of {@code type} can overflow. */
    static boolean canOverflow(DataType type) {
        return type.kind() == TypeKind.INTERVAL || type.precision() + MAX_GROWTH_DIGITS > DataType.MAX_PRECISION;
    }

    private record SumAccumulator(Sums sums, DataType result, Selection present) implements Accumulator {
        @Override
        public void ensureGroups(int count) {
            sums.ensureGroups(count);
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
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            sums.write(groups, count, (FixedVector) states[0]);
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            sums.write(groups, count, (FixedVector) results);
            if (result.comparesAsInteger()) {
                ExactResults.check((FixedVector) results, count, result, "sum");
            }
        }
    }
}
