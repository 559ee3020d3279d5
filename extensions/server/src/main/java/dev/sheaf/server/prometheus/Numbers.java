package dev.sheaf.server.prometheus;

import java.math.BigDecimal;
import java.util.Locale;

/** Numbers as Prometheus spells them. */
final class Numbers {
    private static final double SMALLEST_PLAIN = 1e-6;
    private static final double SMALLEST_WITH_EXPONENT = 1e21;

    private Numbers() {}

    /** Seconds since 1970, with three decimals or none. A sample between two milliseconds has six. */
    static String time(long micros) {
        if (micros % 1_000_000 == 0) {
            return Long.toString(micros / 1_000_000);
        }
        return (micros % 1000 == 0 ? BigDecimal.valueOf(micros / 1000, 3) : BigDecimal.valueOf(micros, 6))
                .toPlainString();
    }

    /** The fewest digits that read back as the value: {@code 2}, {@code 0.25}, {@code 1e+21}, {@code 1.5e-07}, {@code +Inf}. */
    static String value(double value) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
        }
        String text = Double.toString(value);
        if (text.indexOf('E') < 0) {
            return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
        }
        BigDecimal digits = new BigDecimal(text).stripTrailingZeros();
        if (Math.abs(value) >= SMALLEST_PLAIN && Math.abs(value) < SMALLEST_WITH_EXPONENT) {
            return digits.toPlainString();
        }
        int exponent = digits.precision() - digits.scale() - 1;
        return digits.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }
}
