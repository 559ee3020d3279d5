package dev.sheaf.exec.function.scalar.number;

import static dev.sheaf.exec.function.kernel.Kernels.combineDoubles;
import static dev.sheaf.exec.function.kernel.Kernels.doubleAt;
import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.mapDouble;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BOOLEAN;
import static dev.sheaf.exec.type.DataType.DOUBLE;

import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;

/** The functions of DOUBLE. An argument outside a function's domain is an error, and so is an overflow. */
public final class Mathematics {
    private static final double LN_2 = Math.log(2);

    private Mathematics() {}

    public static List<Overload> powers() {
        return List.of(
                function("^", "The first to the power of the second.")
                        .alias("power", "pow")
                        .takes(DOUBLE, DOUBLE)
                        .returns(DOUBLE)
                        .kernel(combineDoubles(Mathematics::power)),
                unary("sqrt", "The square root.").increasing().kernel(mapDouble(Mathematics::squareRoot)),
                unary("cbrt", "The cube root.").neverFails().kernel(mapDouble(Math::cbrt)),
                unary("exp", "The exponential.").increasing().kernel(checked("exp", Math::exp)),
                unary("ln", "The natural logarithm.").increasing().kernel(mapDouble(x -> Math.log(positive(x)))),
                unary("log2", "The logarithm to base 2.").kernel(mapDouble(x -> log2(positive(x)))),
                unary("log10", "The logarithm to base 10.")
                        .alias("log")
                        .increasing()
                        .kernel(mapDouble(x -> Math.log10(positive(x)))),
                function("log", "The logarithm of the second to the base of the first.")
                        .takes(DOUBLE, DOUBLE)
                        .returns(DOUBLE)
                        .kernel(combineDoubles(Mathematics::logarithm)));
    }

    public static List<Overload> trigonometry() {
        return List.of(
                function("pi", "3.14159...")
                        .returns(DOUBLE)
                        .neverFails()
                        .kernel(longPerRow((_, _) -> Double.doubleToRawLongBits(Math.PI))),
                unary("degrees", "Radians as degrees.").increasing().kernel(checked("degrees", Math::toDegrees)),
                unary("radians", "Degrees as radians.")
                        .increasing()
                        .neverFails()
                        .kernel(mapDouble(Math::toRadians)),
                unary("sin", "The sine of radians.").kernel(checked("sin", Math::sin)),
                unary("cos", "The cosine of radians.").kernel(checked("cos", Math::cos)),
                unary("tan", "The tangent of radians.").kernel(checked("tan", Math::tan)),
                unary("cot", "The cotangent of radians.").kernel(checked("cot", x -> 1 / Math.tan(x))),
                unary("asin", "The inverse sine.").kernel(checked("asin", Math::asin)),
                unary("acos", "The inverse cosine.").kernel(checked("acos", Math::acos)),
                unary("atan", "The inverse tangent.").neverFails().kernel(mapDouble(Math::atan)),
                function("atan2", "The angle of the point (y, x).")
                        .takes(DOUBLE, DOUBLE)
                        .returns(DOUBLE)
                        .neverFails()
                        .kernel(combineDoubles(Math::atan2)),
                unary("sinh", "The hyperbolic sine.").kernel(checked("sinh", Math::sinh)),
                unary("cosh", "The hyperbolic cosine.").kernel(checked("cosh", Math::cosh)),
                unary("tanh", "The hyperbolic tangent.").neverFails().kernel(mapDouble(Math::tanh)),
                unary("asinh", "The inverse hyperbolic sine.").neverFails().kernel(mapDouble(SpecialFunctions::asinh)),
                unary("acosh", "The inverse hyperbolic cosine.").kernel(checked("acosh", SpecialFunctions::acosh)),
                unary("atanh", "The inverse hyperbolic tangent, which is infinite at -1 and 1.")
                        .kernel(mapDouble(SpecialFunctions::atanh)));
    }

    public static List<Overload> others() {
        return List.of(
                test("isnan", "Whether it is NaN.", Double::isNaN),
                test("isinf", "Whether it is one of the infinities.", Double::isInfinite),
                test("isfinite", "Whether it is neither NaN nor infinite.", Double::isFinite),
                test("iszero", "Whether it is one of the zeros.", x -> x == 0),
                test("signbit", "Whether its sign is a minus, as that of -0.0 is.", x -> Math.copySign(1, x) < 0),
                binary("nanvl", "The first, or the second if that is NaN.")
                        .neverFails()
                        .kernel(combineDoubles((x, other) -> Double.isNaN(x) ? other : x)),
                binary("nextafter", "The neighbour of the first in the direction of the second.")
                        .neverFails()
                        .kernel(combineDoubles(Math::nextAfter)),
                unary("even", "Rounds away from zero to an even number.")
                        .neverFails()
                        .kernel(mapDouble(x -> Math.copySign(2 * Math.ceil(Math.ceil(Math.abs(x)) / 2), x))),
                binary("fdiv", "The quotient, rounded down.").kernel(combineDoubles(Mathematics::floorQuotient)),
                binary("fmod", "The remainder of `fdiv`, with the sign of the divisor.")
                        .kernel(combineDoubles((x, y) -> x - y * floorQuotient(x, y))),
                unary("gamma", "The gamma function: of a whole `x`, the factorial of `x - 1`.")
                        .kernel(checked("gamma", SpecialFunctions::gamma)),
                unary("lgamma", "The logarithm of its magnitude.")
                        .kernel(checked("lgamma", SpecialFunctions::logGamma)),
                function(
                                "width_bucket",
                                "Which of so many equal buckets between two bounds holds `x`, from 1. Outside are 0, and one more.")
                        .takes(DOUBLE, DOUBLE, DOUBLE, BIGINT)
                        .returns(BIGINT)
                        .kernel(longPerRow((in, row) -> bucket(
                                doubleAt(in[0], row), doubleAt(in[1], row), doubleAt(in[2], row), longs(in[3])[row]))),
                function("random", "A new number for each row, from 0 up to but not including 1.")
                        .returns(DOUBLE)
                        .neverFails()
                        .isVolatile()
                        .kernel(longPerRow((_, _) -> Double.doubleToRawLongBits(
                                ThreadLocalRandom.current().nextDouble()))),
                function(
                                "seeded_random",
                                "The number at a position (the second argument) of the random series that a seed fixes.")
                        .takes(BIGINT, BIGINT)
                        .returns(DOUBLE)
                        .neverFails()
                        .kernel(Kernels.combineLongs((seed, position) -> Double.doubleToRawLongBits(
                                new SplittableRandom(new SplittableRandom(seed).nextLong() + position).nextDouble()))));
    }

    private static Definition unary(String name, String description) {
        return function(name, description).takes(DOUBLE).returns(DOUBLE);
    }

    private static Definition binary(String name, String description) {
        return function(name, description).takes(DOUBLE, DOUBLE).returns(DOUBLE);
    }

    private static double floorQuotient(double dividend, double divisor) {
        if (divisor == 0) {
            throw KernelErrors.data("Division by zero: " + dividend + " / 0");
        }
        return Math.floor(dividend / divisor);
    }

    private static long bucket(double value, double first, double last, long count) {
        if (count < 1 || Double.isNaN(value) || !Double.isFinite(last - first) || first == last) {
            throw KernelErrors.data(
                    "width_bucket needs a number, two finite bounds that differ, and at least one bucket");
        }
        if (value == last || (value > last) == (last > first)) {
            return Math.addExact(count, 1);
        }
        double place = (value - first) * (double) count / (last - first);
        return place < 0 ? 0 : Math.min((long) place, count - 1) + 1;
    }

    private static Overload test(String name, String description, DoublePredicate test) {
        return function(name, description)
                .takes(DOUBLE)
                .returns(BOOLEAN)
                .neverFails()
                .kernel(Kernels.mapLong(bits -> test.test(Double.longBitsToDouble(bits)) ? 1 : 0));
    }

    private static Kernel checked(String name, DoubleUnaryOperator function) {
        return mapDouble(argument -> {
            double result = function.applyAsDouble(argument);
            if (Double.isNaN(result) && !Double.isNaN(argument)) {
                throw KernelErrors.data("The argument is out of range: " + name + "(" + argument + ") is undefined");
            }
            if (Double.isInfinite(result) && Double.isFinite(argument)) {
                throw KernelErrors.overflow(name + "(" + argument + ")", DOUBLE);
            }
            return result;
        });
    }

    private static double power(double base, double exponent) {
        // Java alone among the usual libraries makes NaN of 1 to the power of NaN or infinity.
        double result = base == 1 ? 1 : Math.pow(base, exponent);
        if (Double.isFinite(result) || !Double.isFinite(base) || !Double.isFinite(exponent)) {
            return result;
        }
        if (base == 0) {
            throw KernelErrors.data("Zero to a negative power is undefined");
        }
        throw Double.isNaN(result)
                ? KernelErrors.data("A negative number to a fractional power is undefined: " + base + " ^ " + exponent)
                : KernelErrors.overflow(base + " ^ " + exponent, DOUBLE);
    }

    private static double squareRoot(double value) {
        if (value < 0) {
            throw KernelErrors.data("Cannot take the square root of a negative number: " + value);
        }
        return Math.sqrt(value);
    }

    private static double logarithm(double base, double value) {
        if (base == 1) {
            throw KernelErrors.data("Cannot take a logarithm to base 1: division by zero");
        }
        return base == 10 ? Math.log10(positive(value)) : log2(positive(value)) / log2(positive(base));
    }

    /** Takes the binary exponent out first, so that powers of two give whole numbers. */
    private static double log2(double value) {
        int exponent = value >= 0.5 && value < 1 ? 0 : Math.getExponent(value);
        return exponent + Math.log(Math.scalb(value, -exponent)) / LN_2;
    }

    private static double positive(double value) {
        if (value <= 0) {
            throw KernelErrors.data(
                    "Cannot take the logarithm of " + (value == 0 ? "zero" : "a negative number: " + value));
        }
        return value;
    }
}
