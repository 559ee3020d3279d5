package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.kernel.Kernels.doubleAt;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.perRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.INTERVAL;

import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.time.FractionalInterval;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;

/** The operators that give an interval from intervals and numbers. Months, days and microseconds stay apart. */
public final class IntervalArithmetic {
    private IntervalArithmetic() {}

    public static List<Overload> operators() {
        return List.of(
                function("+", "The sum, unit by unit.")
                        .takes(INTERVAL, INTERVAL)
                        .returns(INTERVAL)
                        .kernel(combine(Math::addExact)),
                function("-", "The difference, unit by unit.")
                        .takes(INTERVAL, INTERVAL)
                        .returns(INTERVAL)
                        .kernel(combine(Math::subtractExact)),
                function("-", "The negation.")
                        .takes(INTERVAL)
                        .returns(INTERVAL)
                        .kernel(perRow((in, row, out) -> multiply(in[0], -1, row, out))),
                function("*", "Each unit so many times.")
                        .takes(INTERVAL, BIGINT)
                        .returns(INTERVAL)
                        .kernel(perRow((in, row, out) -> multiply(in[0], longs(in[1])[row], row, out))),
                function("*", "The same, the other way round.")
                        .takes(BIGINT, INTERVAL)
                        .returns(INTERVAL)
                        .kernel(perRow((in, row, out) -> multiply(in[1], longs(in[0])[row], row, out))),
                function("*", "Fractions of a month become days, and fractions of a day microseconds.")
                        .takes(INTERVAL, DOUBLE)
                        .returns(INTERVAL)
                        .kernel(perRow((in, row, out) -> scale(in[0], finite(in[1], row)::multiply, row, out))),
                function("*", "The same, the other way round.")
                        .takes(DOUBLE, INTERVAL)
                        .returns(INTERVAL)
                        .kernel(perRow((in, row, out) -> scale(in[1], finite(in[0], row)::multiply, row, out))),
                function("/", "Fractions are handed down as in a product.")
                        .takes(INTERVAL, DOUBLE)
                        .returns(INTERVAL)
                        .kernel(perRow(IntervalArithmetic::divide)));
    }

    private static Kernel combine(LongBinaryOperator operator) {
        return perRow((arguments, row, result) -> {
            long left = ((FixedVector) arguments[0]).high(row);
            long right = ((FixedVector) arguments[1]).high(row);
            long months = operator.applyAsLong(Interval.monthsOf(left), Interval.monthsOf(right));
            long days = operator.applyAsLong(Interval.daysOf(left), Interval.daysOf(right));
            store(months, days, operator.applyAsLong(longs(arguments[0])[row], longs(arguments[1])[row]), row, result);
        });
    }

    private static void multiply(FlatVector intervals, long factor, int row, FlatVector result) {
        long high = ((FixedVector) intervals).high(row);
        long months = Math.multiplyExact(factor, Interval.monthsOf(high));
        long days = Math.multiplyExact(factor, Interval.daysOf(high));
        store(months, days, Math.multiplyExact(factor, longs(intervals)[row]), row, result);
    }

    private static void store(long months, long days, long micros, int row, FlatVector result) {
        ((FixedVector) result).set(row, Interval.highBits(Math.toIntExact(months), Math.toIntExact(days)), micros);
    }

    private static void divide(FlatVector[] arguments, int row, FlatVector result) {
        BigDecimal divisor = finite(arguments[1], row);
        if (divisor.signum() == 0) {
            throw KernelErrors.divisionByZero();
        }
        scale(arguments[0], amount -> amount.divide(divisor, MathContext.DECIMAL128), row, result);
    }

    private static void scale(FlatVector intervals, UnaryOperator<BigDecimal> scaling, int row, FlatVector result) {
        long high = ((FixedVector) intervals).high(row);
        var interval = FractionalInterval.of(Interval.monthsOf(high), Interval.daysOf(high), longs(intervals)[row]);
        result.set(row, Scalar.ofInterval(interval.map(scaling).toInterval()));
    }

    private static BigDecimal finite(FlatVector numbers, int row) {
        double number = doubleAt(numbers, row);
        if (!Double.isFinite(number)) {
            throw KernelErrors.data("Cannot scale an interval by " + number);
        }
        return BigDecimal.valueOf(number);
    }
}
