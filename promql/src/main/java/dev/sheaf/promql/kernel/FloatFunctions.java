package dev.sheaf.promql.kernel;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.DOUBLE;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** PromQL's arithmetic. Unlike SQL's it is plain IEEE 754: nothing fails, and NaN equals nothing. A truth is 1 or 0. */
public final class FloatFunctions {
    public static final Overload NEGATE = unary("negate", value -> -value);
    public static final Overload MIN = binary("min_of", Math::min);
    public static final Overload MAX = binary("max_of", Math::max);
    /** To the nearest multiple of the second argument, and up from half way. */
    public static final Overload ROUND =
            binary("round", (value, unit) -> Math.floor(value * (1 / unit) + 0.5) / (1 / unit));

    /** The functions of a sample's value. */
    public static final Map<String, Overload> OF_VALUE = byName(
            unary("abs", Math::abs),
            unary("ceil", Math::ceil),
            unary("floor", Math::floor),
            unary("sgn", Math::signum),
            unary("sqrt", Math::sqrt),
            unary("exp", Math::exp),
            unary("ln", Math::log),
            unary("log2", FloatFunctions::log2),
            unary("log10", Math::log10),
            unary("sin", Math::sin),
            unary("cos", Math::cos),
            unary("tan", Math::tan),
            unary("asin", Math::asin),
            unary("acos", Math::acos),
            unary("atan", Math::atan),
            unary("sinh", Math::sinh),
            unary("cosh", Math::cosh),
            unary("tanh", Math::tanh),
            unary("asinh", FloatFunctions::asinh),
            unary("acosh", FloatFunctions::acosh),
            unary("atanh", value -> (Math.log1p(value) - Math.log1p(-value)) / 2),
            unary("deg", value -> value * 180 / Math.PI),
            unary("rad", value -> value * Math.PI / 180));

    /** The functions of a value in seconds since 1970, in UTC. What is no date gives NaN. */
    public static final Map<String, Overload> OF_DATE = byName(
            date("year", LocalDateTime::getYear),
            date("month", LocalDateTime::getMonthValue),
            date("day_of_year", LocalDateTime::getDayOfYear),
            date("day_of_month", LocalDateTime::getDayOfMonth),
            date("day_of_week", time -> time.getDayOfWeek().getValue() % 7),
            date("days_in_month", time -> time.toLocalDate().lengthOfMonth()),
            date("hour", LocalDateTime::getHour),
            date("minute", LocalDateTime::getMinute));

    /** The operators on values, by their symbol. */
    public static final Map<String, Overload> OPERATORS = byName(
            binary("+", (left, right) -> left + right),
            binary("-", (left, right) -> left - right),
            binary("*", (left, right) -> left * right),
            binary("/", (left, right) -> left / right),
            binary("%", (left, right) -> left % right),
            binary("^", FloatFunctions::power),
            binary("atan2", Math::atan2),
            binary("==", (left, right) -> left == right ? 1 : 0),
            binary("!=", (left, right) -> left != right ? 1 : 0),
            binary("<", (left, right) -> left < right ? 1 : 0),
            binary("<=", (left, right) -> left <= right ? 1 : 0),
            binary(">", (left, right) -> left > right ? 1 : 0),
            binary(">=", (left, right) -> left >= right ? 1 : 0));

    /** Within the years that {@link LocalDateTime} holds. */
    private static final double MAX_DATE_SECONDS = 3e16;
    /** From here on, adding one to a square changes nothing, and the square may overflow. */
    private static final double LARGE = 0x1p28;

    private FloatFunctions() {}

    private static Map<String, Overload> byName(Overload... functions) {
        return Stream.of(functions).collect(Collectors.toUnmodifiableMap(Overload::name, function -> function));
    }

    private static Overload unary(String name, DoubleUnaryOperator operator) {
        return function(name, "PromQL's " + name)
                .takes(DOUBLE)
                .returns(DOUBLE)
                .neverFails()
                .kernel(Kernels.mapDouble(operator));
    }

    private static Overload binary(String name, DoubleBinaryOperator operator) {
        return function(name, "PromQL's " + name)
                .takes(DOUBLE, DOUBLE)
                .returns(DOUBLE)
                .neverFails()
                .kernel(Kernels.combineDoubles(operator));
    }

    private static Overload date(String name, ToIntFunction<LocalDateTime> field) {
        return unary(
                name,
                seconds -> Math.abs(seconds) < MAX_DATE_SECONDS
                        ? field.applyAsInt(LocalDateTime.ofEpochSecond((long) seconds, 0, ZoneOffset.UTC))
                        : Double.NaN);
    }

    /** IEEE 754 gives 1 for any power of 1, and for infinite powers of -1, where Java gives NaN. */
    private static double power(double base, double exponent) {
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
    }

    /** Exact for powers of two. */
    private static double log2(double value) {
        double estimate = Math.log(value) / Math.log(2);
        double whole = Math.rint(estimate);
        return Math.scalb(1.0, (int) whole) == value ? whole : estimate;
    }

    private static double asinh(double value) {
        double size = Math.abs(value);
        return Math.copySign(
                size > LARGE
                        ? Math.log(size) + Math.log(2)
                        : Math.log1p(size + size * size / (1 + Math.hypot(1, size))),
                value);
    }

    private static double acosh(double value) {
        if (value > LARGE) {
            return Math.log(value) + Math.log(2);
        }
        double excess = value - 1;
        return excess < 0 ? Double.NaN : Math.log1p(excess + Math.sqrt(excess * (value + 1)));
    }
}
