package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Variance, standard deviation, covariance, correlation and linear regression, over rows without a NULL argument. */
record StatisticFunction(String name, Statistic statistic) implements AggregateFunction {
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return arguments.size() == statistic.variables()
                        && arguments.stream().allMatch(argument -> Parameters.isNumeric(argument.type()))
                ? new Signature(Collections.nCopies(arguments.size(), DataType.DOUBLE), statistic.type())
                : null;
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return Collections.nCopies(MomentAccumulator.width(statistic), DataType.DOUBLE);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new MomentAccumulator(statistic, memory);
    }

    @Override
    public Accumulator.@Nullable View viewOf(CallSite call, AggregateFunction other, CallSite otherCall) {
        return other instanceof StatisticFunction && call.arguments().equals(otherCall.arguments())
                ? (kept, _) -> ((MomentAccumulator) kept).reporting(statistic)
                : null;
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    @Override
    public Scalar emptyResult(CallSite call) {
        return statistic == Statistic.REGR_COUNT ? Aggregates.COUNT.emptyResult(call) : Scalar.nullOf(call.result());
    }
}
