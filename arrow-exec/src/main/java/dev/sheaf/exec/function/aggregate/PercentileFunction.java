package dev.sheaf.exec.function.aggregate;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.RankedAggregate;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Selection;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The exact percentiles: {@code median(x)}, and {@code percentile_cont} and {@code percentile_disc} of
 * {@code (x, fraction [, descending])}, whose last two arguments are constants. A list of fractions gives a list. Numbers
 * interpolate as DOUBLE, and dates as TIMESTAMP.
 */
record PercentileFunction(String name, boolean interpolates, boolean takesFraction) implements RankedAggregate {
    static final PercentileFunction MEDIAN = new PercentileFunction("median", true, false);
    static final PercentileFunction CONTINUOUS = new PercentileFunction("percentile_cont", true, true);
    static final PercentileFunction DISCRETE = new PercentileFunction("percentile_disc", false, true);

    private static final BigDecimal HALF = new BigDecimal("0.5");

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        if (takesFraction ? arguments.size() < 2 || arguments.size() > 3 : arguments.size() != 1) {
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
        percentiles(arguments);
        DataType fraction = arguments.get(1).type();
        return new Signature(
                List.of(type, fraction, DataType.BOOLEAN).subList(0, arguments.size()),
                fraction.kind() == TypeKind.LIST ? DataType.list(type) : type);
    }

    private static @Nullable DataType interpolatedType(DataType type) {
        return switch (type.kind()) {
            case DATE -> DataType.TIMESTAMP;
            case TIME, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> type;
            default -> Parameters.isNumeric(type) ? DataType.DOUBLE : null;
        };
    }

    /** Rejects a call whose constants name no percentile. */
    List<Percentile> percentiles(List<Argument> arguments) {
        if (!takesFraction) {
            return List.of(new Percentile(HALF, false));
        }
        Scalar fractions = arguments.get(1).constant();
        Scalar descending =
                arguments.size() == 2 ? Scalar.FALSE : arguments.get(2).constant();
        if (!Scalar.TRUE.equals(descending) && !Scalar.FALSE.equals(descending)) {
            throw new SheafException(ErrorKind.INVALID, "The direction of " + name + " must be TRUE or FALSE");
        }
        boolean isDescending = Scalar.TRUE.equals(descending);
        return fractions != null && !fractions.isNull() && fractions.type().kind() == TypeKind.LIST
                ? fractions.elements().stream()
                        .map(each -> percentile(each, isDescending))
                        .toList()
                : List.of(percentile(fractions, isDescending));
    }

    private Percentile percentile(@Nullable Scalar fraction, boolean descending) {
        if (fraction == null || fraction.isNull() || !fraction.type().isNumeric()) {
            throw new SheafException(ErrorKind.INVALID, "The fraction of " + name + " must be a constant number");
        }
        boolean floating = fraction.type().isFloating();
        double approximate =
                floating ? fraction.asDouble() : fraction.asDecimal().doubleValue();
        if (!(approximate >= 0 && approximate <= 1)) {
            throw new SheafException(
                    ErrorKind.INVALID, "The fraction of " + name + " must be between 0 and 1, not " + fraction);
        }
        return new Percentile(BigDecimal.valueOf(approximate), descending);
    }

    @Override
    public boolean takesDirection() {
        return takesFraction;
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
    public Accumulator.@Nullable View viewOf(CallSite call, AggregateFunction other, CallSite otherCall) {
        return other instanceof PercentileFunction
                        && call.arguments()
                                .getFirst()
                                .equals(otherCall.arguments().getFirst())
                ? (kept, _) -> ((PercentileAccumulator) kept).picking(picker(call))
                : null;
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    @Override
    public Picker picker(CallSite call) {
        List<Percentile> percentiles = percentiles(call.arguments());
        return (size, valueAt) -> Percentile.all(
                percentiles,
                call.result(),
                each -> interpolates ? each.interpolated(size, valueAt) : valueAt.apply(each.discretePlace(size)));
    }
}
