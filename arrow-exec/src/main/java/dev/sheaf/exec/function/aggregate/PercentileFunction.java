package dev.sheaf.exec.function.aggregate;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The exact percentiles: {@code median(x)}, and {@code percentile_cont} and {@code percentile_disc} of
 * {@code (x, fraction, descending)}, whose last two arguments are constants. Numbers interpolate as DOUBLE, and dates as
 * TIMESTAMP.
 */
record PercentileFunction(String name, boolean interpolates, boolean takesFraction) implements AggregateFunction {
    static final PercentileFunction MEDIAN = new PercentileFunction("median", true, false);
    static final PercentileFunction CONTINUOUS = new PercentileFunction("percentile_cont", true, true);
    static final PercentileFunction DISCRETE = new PercentileFunction("percentile_disc", false, true);

    private static final BigDecimal HALF = new BigDecimal("0.5");

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        if (arguments.size() != (takesFraction ? 3 : 1)) {
            return null;
        }
        DataType input = arguments.getFirst().type();
        DataType type = interpolates ? interpolatedType(input) : input;
        if (type == null) {
            return null;
        }
        if (!takesFraction) {
            return new Signature(List.of(type), type);
        }
        percentile(arguments);
        return new Signature(List.of(type, arguments.get(1).type(), DataType.BOOLEAN), type);
    }

    private static @Nullable DataType interpolatedType(DataType type) {
        return switch (type.kind()) {
            case DATE -> DataType.TIMESTAMP;
            case TIME, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> type;
            default -> Parameters.isNumeric(type) ? DataType.DOUBLE : null;
        };
    }

    /** Rejects a call whose constants name no percentile. */
    private Percentile percentile(List<Argument> arguments) {
        if (!takesFraction) {
            return new Percentile(HALF, false);
        }
        Scalar fraction = arguments.get(1).constant();
        Scalar descending = arguments.get(2).constant();
        if (fraction == null || fraction.isNull() || !fraction.type().isNumeric()) {
            throw new SheafException(ErrorKind.INVALID, "The fraction of " + name + " must be a constant number");
        }
        if (!Scalar.TRUE.equals(descending) && !Scalar.FALSE.equals(descending)) {
            throw new SheafException(ErrorKind.INVALID, "The direction of " + name + " must be TRUE or FALSE");
        }
        boolean floating = fraction.type().isFloating();
        double approximate =
                floating ? fraction.asDouble() : fraction.asDecimal().doubleValue();
        if (!(approximate >= 0 && approximate <= 1)) {
            throw new SheafException(
                    ErrorKind.INVALID, "The fraction of " + name + " must be between 0 and 1, not " + fraction);
        }
        return new Percentile(BigDecimal.valueOf(approximate), Scalar.TRUE.equals(descending));
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(DataType.BLOB);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new PercentileAccumulator(call.result(), percentile(call.arguments()), interpolates, memory);
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    @Override
    public boolean keepsValues() {
        return true;
    }
}
