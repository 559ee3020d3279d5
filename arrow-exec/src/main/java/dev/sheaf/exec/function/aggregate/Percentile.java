package dev.sheaf.exec.function.aggregate;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Where a percentile lies among {@code size} values. Places count from zero, in ascending order. */
record Percentile(BigDecimal fraction, boolean descending) {
    /** The place of the first value, in the requested direction, with {@code fraction} of the values up to it. */
    int discretePlace(int size) {
        int reached = fraction.multiply(BigDecimal.valueOf(size))
                .setScale(0, RoundingMode.CEILING)
                .intValue();
        int place = Math.max(reached, 1) - 1;
        return descending ? size - 1 - place : place;
    }

    /** A place that may lie between two values. */
    BigDecimal continuousPlace(int size) {
        return (descending ? BigDecimal.ONE.subtract(fraction) : fraction).multiply(BigDecimal.valueOf(size - 1L));
    }
}
