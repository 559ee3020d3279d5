package dev.sheaf.exec.function.scalar.number;

import dev.sheaf.exec.function.kernel.KernelErrors;
import java.math.BigInteger;
import java.util.stream.LongStream;

/** The functions of mathematics that the JDK lacks. Outside its domain, each gives NaN unless it says otherwise. */
final class SpecialFunctions {
    /** From here on, the square of a number makes 1 vanish beside it. */
    private static final double HUGE = 0x1p28;

    /** From here on, {@link #stirlingTail} is right to the last bit. */
    private static final int ASYMPTOTIC = 15;

    private static final int GREATEST_FACTORIAL = 170;
    private static final double ROOT_OF_TWO_PI = Math.sqrt(2 * Math.PI);

    private SpecialFunctions() {}

    static double asinh(double x) {
        double size = Math.abs(x);
        double result =
                size > HUGE ? Math.log(size) + Math.log(2) : Math.log1p(size + size * size / (1 + Math.hypot(1, size)));
        return Math.copySign(result, x);
    }

    static double acosh(double x) {
        if (x < 1) {
            return Double.NaN;
        }
        return x > HUGE ? Math.log(x) + Math.log(2) : Math.log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
    }

    /** Beyond -1 and 1 it is an error. */
    static double atanh(double x) {
        double size = Math.abs(x);
        if (size > 1) {
            throw KernelErrors.data("The argument is out of range: atanh(" + x + ") is undefined");
        }
        return Math.copySign(Math.log1p(2 * size / (1 - size)) / 2, x);
    }

    static double gamma(double x) {
        if (x <= 0) {
            return x == Math.rint(x) ? Double.NaN : Math.PI / (sinOfHalfTurns(x) * gamma(1 - x));
        }
        if (x > GREATEST_FACTORIAL + 2) {
            return Double.POSITIVE_INFINITY;
        }
        if (x == Math.rint(x)) {
            return LongStream.range(2, (long) x)
                    .mapToObj(BigInteger::valueOf)
                    .reduce(BigInteger.ONE, BigInteger::multiply)
                    .doubleValue();
        }
        double raised = x;
        double divisor = 1;
        while (raised < ASYMPTOTIC) {
            divisor *= raised++;
        }
        // The whole power would overflow before the result does.
        double halfPower = Math.pow(raised, (raised - 0.5) / 2);
        return ROOT_OF_TWO_PI * (halfPower * Math.exp(-raised)) * halfPower * Math.exp(stirlingTail(raised)) / divisor;
    }

    static double logGamma(double x) {
        if (Double.isInfinite(x)) {
            return Double.POSITIVE_INFINITY;
        }
        if (x <= 0) {
            return x == Math.rint(x) ? Double.NaN : Math.log(Math.PI / Math.abs(sinOfHalfTurns(x))) - logGamma(1 - x);
        }
        return x < ASYMPTOTIC
                ? Math.log(gamma(x + 1)) - Math.log(x)
                : (x - 0.5) * Math.log(x) - x + Math.log(ROOT_OF_TWO_PI) + stirlingTail(x);
    }

    private static double sinOfHalfTurns(double x) {
        double whole = Math.rint(x);
        return (whole % 2 == 0 ? 1 : -1) * Math.sin(Math.PI * (x - whole));
    }

    /** The first terms of Stirling's series for the logarithm. */
    private static double stirlingTail(double x) {
        double r = 1 / (x * x);
        return (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r * (1.0 / 1680 - r * (1.0 / 1188 - r * 691 / 360_360)))))
                / x;
    }
}
