package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code avg} of dates, times and timestamps: that of their ticks, rounded to a tick. Dates give a TIMESTAMP. */
record TimeAverageFunction() implements AggregateFunction {
    private static final DataType WHOLE = DataType.decimal(DataType.MAX_PRECISION, 0);
    private static final CallSite OF_TICKS = new CallSite(List.of(Argument.of(WHOLE)), WHOLE);

    @Override
    public String name() {
        return "avg";
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        Signature median = PercentileFunction.MEDIAN.resolve(arguments);
        return median == null || median.result().isFloating() ? null : median;
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return Aggregates.AVG.stateTypes(OF_TICKS);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return Aggregates.AVG.accumulator(OF_TICKS, memory);
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }
}
