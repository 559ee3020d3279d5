package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.RankedAggregate;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Selection;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** {@code mad}: the median of the distances from the median. Of dates and times it is an interval. */
record DeviationFunction() implements RankedAggregate {
    private static final Percentile MIDDLE = new Percentile(new BigDecimal("0.5"), false);

    @Override
    public String name() {
        return "mad";
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        Signature median = PercentileFunction.MEDIAN.resolve(arguments);
        return median == null
                ? null
                : new Signature(
                        median.parameters(), median.result().isFloating() ? DataType.DOUBLE : DataType.INTERVAL);
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(DataType.BLOB);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new PercentileAccumulator(ValueLists.of(call.type(0), memory), picker(call), new Selection());
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    @Override
    public Picker picker(CallSite call) {
        return (size, valueAt) -> {
            Scalar median = MIDDLE.interpolated(size, valueAt);
            IntFunction<Scalar> distanceAt = place -> distance(valueAt.apply(place), median);
            Scalar deviation = MIDDLE.interpolated(size, place -> nthLeast(place + 1, size, distanceAt));
            if (deviation.type().isFloating()) {
                return deviation;
            }
            long micros = deviation.low();
            return Scalar.ofInterval(
                    new Interval(0, (int) (micros / Interval.MICROS_PER_DAY), micros % Interval.MICROS_PER_DAY));
        };
    }

    /** A DOUBLE, or microseconds as a BIGINT. */
    private static Scalar distance(Scalar value, Scalar median) {
        if (value.type().isFloating()) {
            return Scalar.ofDouble(
                    DataType.DOUBLE, value.compareTo(median) == 0 ? 0 : Math.abs(value.asDouble() - median.asDouble()));
        }
        long ticks = Math.max(value.low(), median.low()) - Math.min(value.low(), median.low());
        return Scalar.ofLong(
                DataType.BIGINT, (ticks < 0 ? Long.MAX_VALUE : ticks) / Timeline.ticksPerMicro(value.type()));
    }

    /**
     * The {@code n} values nearest to the median are neighbours in the sorted order, so a binary search finds where they
     * start. The farther of their two ends is the answer.
     */
    private static Scalar nthLeast(int n, int size, IntFunction<Scalar> distanceAt) {
        int low = Math.max(0, size / 2 - n);
        int high = Math.min(size - n, size / 2);
        while (low < high) {
            int start = (low + high) >>> 1;
            if (distanceAt.apply(start).compareTo(distanceAt.apply(start + n)) > 0) {
                low = start + 1;
            } else {
                high = start;
            }
        }
        return Collections.max(List.of(distanceAt.apply(low), distanceAt.apply(low + n - 1)));
    }
}
