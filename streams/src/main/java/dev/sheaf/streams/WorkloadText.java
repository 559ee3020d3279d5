package dev.sheaf.streams;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Locale;

/** How {@code EXPLAIN WORKLOAD} writes its figures. */
public final class WorkloadText {
    private WorkloadText() {}

    /** In seconds, such as {@code 60s} or {@code 0.25s}. */
    public static String span(Duration span) {
        return BigDecimal.valueOf(span.toSeconds())
                        .add(BigDecimal.valueOf(span.toNanosPart(), 9))
                        .stripTrailingZeros()
                        .toPlainString()
                + "s";
    }

    /** Nanoseconds of one core for each second, as microseconds. */
    public static String cost(double nanosPerSecond) {
        return String.format(Locale.ROOT, "%.3fus/s", nanosPerSecond / 1000);
    }

    /** To six digits. */
    public static String count(double count) {
        return new BigDecimal(count, new MathContext(6)).stripTrailingZeros().toPlainString();
    }
}
