package dev.sheaf.promql;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.promql.kernel.Steps;
import dev.sheaf.promql.syntax.PromqlErrors;
import dev.sheaf.promql.syntax.PromqlLiterals;
import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/**
 * When a query is evaluated, in microseconds.
 *
 * @param step zero in an instant query
 * @param type that of the result's {@code ts}
 */
record QueryTimes(long start, long end, long step, DataType type) {
    private static final Pattern SECONDS = Pattern.compile("[+-]?\\d+(\\.\\d*)?");

    /** Of a time, or of a start, an end and a step. None is NULL. */
    static QueryTimes of(List<Scalar> arguments) {
        DataType type =
                arguments.getFirst().type().equals(DataType.TIMESTAMPTZ) ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
        long start = time(arguments.getFirst());
        if (arguments.size() == 1) {
            return new QueryTimes(start, start, 0, type);
        }
        long end = time(arguments.get(1));
        if (end < start) {
            throw PromqlErrors.invalid("the end " + arguments.get(1) + " is before the start " + arguments.getFirst());
        }
        long step = duration(arguments.get(2));
        if (step <= 0) {
            throw PromqlErrors.invalid("the step must be positive, but is " + arguments.get(2));
        }
        return new QueryTimes(start, end, step, type);
    }

    boolean isInstant() {
        return step == 0;
    }

    Steps steps() {
        return isInstant() ? Steps.at(start) : Steps.between(start, end, step);
    }

    static long time(Scalar value) {
        if (isSeconds(value)) {
            return PromqlLiterals.micros(
                    convert(value, DataType.DOUBLE).asDouble(), PromqlLiterals.MAX_TIME, "the time");
        }
        if (!value.type().equals(DataType.TIMESTAMP_NS)
                && !Coercions.isImplicit(Argument.of(value), DataType.TIMESTAMPTZ)) {
            throw PromqlErrors.invalid(
                    "a time must be a timestamp or seconds since 1970, but is of type " + value.type());
        }
        long micros = convert(value, DataType.TIMESTAMPTZ).low();
        if (micros < -PromqlLiterals.MAX_TIME || micros > PromqlLiterals.MAX_TIME) {
            throw PromqlErrors.invalid("the time " + value + " is out of range");
        }
        return micros;
    }

    private static long duration(Scalar value) {
        boolean isText = value.type().equals(DataType.VARCHAR);
        OptionalDouble seconds = isSeconds(value)
                ? OptionalDouble.of(convert(value, DataType.DOUBLE).asDouble())
                : isText ? PromqlLiterals.duration(value.asText()) : OptionalDouble.empty();
        if (seconds.isPresent()) {
            return PromqlLiterals.micros(seconds.getAsDouble(), PromqlLiterals.MAX_DURATION, "the step");
        }
        if (!isText && !value.type().equals(DataType.INTERVAL)) {
            throw PromqlErrors.invalid("the step must be an interval or seconds, but is of type " + value.type());
        }
        Scalar bits = convert(value, DataType.INTERVAL);
        Interval step = Interval.fromBits(bits.high(), bits.low());
        if (step.months() != 0) {
            throw PromqlErrors.invalid("the step cannot have months or years, whose lengths vary");
        }
        if (Math.abs((double) step.days() * Interval.MICROS_PER_DAY) + Math.abs((double) step.micros())
                > (double) PromqlLiterals.MAX_DURATION) {
            throw PromqlErrors.invalid("the step " + value + " is out of range");
        }
        return step.days() * Interval.MICROS_PER_DAY + step.micros();
    }

    private static boolean isSeconds(Scalar value) {
        return value.type().isNumeric()
                || (value.type().equals(DataType.VARCHAR)
                        && SECONDS.matcher(value.asText()).matches());
    }

    private static Scalar convert(Scalar value, DataType type) {
        return Conversions.evaluate(Conversions.cast(new Expr.Literal(value), type));
    }
}
