package dev.sheaf.exec.time;

import dev.sheaf.exec.type.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.UnaryOperator;

/** An interval with fractions of its units, on the way from text or from a multiplication. */
public record FractionalInterval(BigDecimal months, BigDecimal days, BigDecimal micros) {
    public static final FractionalInterval ZERO = of(0, 0, 0);

    /** Finer than a microsecond, yet coarse enough that a third of a month, as a DOUBLE gives it, is ten days. */
    private static final int DAY_PLACES = 13;

    public static FractionalInterval of(long months, long days, long micros) {
        return new FractionalInterval(BigDecimal.valueOf(months), BigDecimal.valueOf(days), BigDecimal.valueOf(micros));
    }

    public FractionalInterval plus(FractionalInterval other) {
        return new FractionalInterval(months.add(other.months), days.add(other.days), micros.add(other.micros));
    }

    /** Applies {@code scaling} to each unit. */
    public FractionalInterval map(UnaryOperator<BigDecimal> scaling) {
        return new FractionalInterval(scaling.apply(months), scaling.apply(days), scaling.apply(micros));
    }

    /** Hands each fraction down to the next unit: 1.5 months are 1 month 15 days. May throw ArithmeticException. */
    public Interval toInterval() {
        BigDecimal wholeMonths = months.setScale(0, RoundingMode.DOWN);
        BigDecimal allDays = days.add(
                        months.subtract(wholeMonths).multiply(BigDecimal.valueOf(Interval.DAYS_PER_MONTH)))
                .setScale(DAY_PLACES, RoundingMode.HALF_UP);
        BigDecimal wholeDays = allDays.setScale(0, RoundingMode.DOWN);
        BigDecimal allMicros =
                micros.add(allDays.subtract(wholeDays).multiply(BigDecimal.valueOf(Interval.MICROS_PER_DAY)));
        return new Interval(
                wholeMonths.intValueExact(),
                wholeDays.intValueExact(),
                allMicros.setScale(0, RoundingMode.HALF_EVEN).longValueExact());
    }
}
