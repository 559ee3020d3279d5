package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.NestedWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Where a percentile lies among {@code size} values. Places count from zero, in ascending order. */
record Percentile(BigDecimal fraction, boolean descending) {

    /** The value of the one percentile, or if {@code result} is a list of their values, that. */
    static Scalar all(List<Percentile> percentiles, DataType result, Function<Percentile, Scalar> valueOf) {
        List<Scalar> values = percentiles.stream().map(valueOf).toList();
        return values.size() == 1 && values.getFirst().type().equals(result)
                ? values.getFirst()
                : NestedWriter.scalar(result, values);
    }

    /** The place of the first value, in the requested direction, with {@code fraction} of the values up to it. */
    int discretePlace(int size) {
        int reached = fraction.multiply(BigDecimal.valueOf(size))
                .setScale(0, RoundingMode.CEILING)
                .intValue();
        int place = Math.max(reached, 1) - 1;
        return descending ? size - 1 - place : place;
    }

    BigDecimal ascendingFraction() {
        return descending ? BigDecimal.ONE.subtract(fraction) : fraction;
    }

    /** A value that may lie between those of two places. */
    Scalar interpolated(int size, IntFunction<Scalar> valueAt) {
        BigDecimal place = ascendingFraction().multiply(BigDecimal.valueOf(size - 1L));
        int below = place.intValue();
        BigDecimal share = place.subtract(BigDecimal.valueOf(below));
        Scalar lower = valueAt.apply(below);
        Scalar upper = share.signum() == 0 ? lower : valueAt.apply(below + 1);
        return lower.compareTo(upper) == 0 ? lower : between(lower, upper, share);
    }

    private static Scalar between(Scalar lower, Scalar upper, BigDecimal share) {
        DataType type = lower.type();
        if (!type.isFloating()) {
            BigDecimal step = upper.asDecimal().subtract(lower.asDecimal()).multiply(share);
            return Scalar.ofLong(
                    type, lower.low() + step.setScale(0, RoundingMode.HALF_UP).longValue());
        }
        double weight = share.doubleValue();
        double distance = upper.asDouble() - lower.asDouble();
        return Scalar.ofDouble(
                type,
                Double.isFinite(distance)
                        ? lower.asDouble() + distance * weight
                        : lower.asDouble() * (1 - weight) + upper.asDouble() * weight);
    }
}
