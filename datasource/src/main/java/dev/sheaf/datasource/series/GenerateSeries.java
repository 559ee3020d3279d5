package dev.sheaf.datasource.series;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.plan.Expr;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The table functions {@code generate_series} and {@code range}, which take {@code (stop)}, {@code (start, stop)} or
 * {@code (start, stop, step)}. Integers give BIGINT, from 0 and by 1 unless told otherwise. Dates and timestamps need an
 * interval step, and give timestamps. A NULL argument gives no rows. The one column has the function's name.
 */
public enum GenerateSeries implements TableFunction {
    /** Includes the stop. */
    GENERATE_SERIES,
    /** Ends before the stop. */
    RANGE;

    public String functionName() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Table apply(List<Scalar> arguments, Map<String, Scalar> options) {
        if (!options.isEmpty()) {
            throw invalid("has no option " + Collections.min(options.keySet()));
        }
        DataType type = valueType(arguments.stream().map(Scalar::type).toList());
        Series series;
        if (arguments.stream().anyMatch(Scalar::isNull)) {
            series = new Series.Even(0, 1, BigInteger.ZERO);
        } else {
            series = type.isInteger() ? integers(arguments) : timestamps(arguments, type);
        }
        return new SeriesTable(new Field(functionName(), type), series);
    }

    private DataType valueType(List<DataType> types) {
        if (!types.isEmpty() && types.size() <= 3 && types.stream().allMatch(GenerateSeries::isWholeOrNull)) {
            return DataType.BIGINT;
        }
        if (types.size() == 3
                && types.subList(0, 2).stream().allMatch(GenerateSeries::isInstantOrNull)
                && (types.get(2).equals(DataType.INTERVAL) || types.get(2).equals(DataType.NULL))) {
            return types.contains(DataType.TIMESTAMPTZ) ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
        }
        throw invalid(
                "takes one to three integers, or two dates or timestamps and an interval, but was given " + types);
    }

    private static boolean isWholeOrNull(DataType type) {
        return type.isInteger() || (type.isDecimal() && type.scale() == 0) || type.equals(DataType.NULL);
    }

    private static boolean isInstantOrNull(DataType type) {
        return switch (type.kind()) {
            case DATE, TIMESTAMP, TIMESTAMPTZ, NULL -> true;
            default -> false;
        };
    }

    private Series integers(List<Scalar> arguments) {
        for (Scalar argument : arguments) {
            if (!argument.isNarrow()) {
                throw invalid("counts in BIGINT, which cannot hold " + argument);
            }
        }
        long start = arguments.size() == 1 ? 0 : arguments.get(0).low();
        long stop = arguments.get(arguments.size() == 1 ? 0 : 1).low();
        return even(start, stop, arguments.size() == 3 ? arguments.get(2).low() : 1);
    }

    private Series timestamps(List<Scalar> arguments, DataType type) {
        Interval step =
                Interval.fromBits(arguments.get(2).high(), arguments.get(2).low());
        try {
            long start = micros(arguments.get(0), type);
            long stop = micros(arguments.get(1), type);
            long fixedPart = Math.addExact(Math.multiplyExact(Interval.MICROS_PER_DAY, step.days()), step.micros());
            TimeZone zone = type.equals(DataType.TIMESTAMPTZ) ? SessionZone.current() : TimeZone.UTC;
            if (step.months() == 0 && (step.days() == 0 || zone.isFixed())) {
                return even(start, stop, fixedPart);
            }
            int direction = Integer.signum(step.months() != 0 ? step.months() : step.days());
            if (Long.signum(fixedPart) == -direction || (!zone.isFixed() && Long.signum(step.micros()) == -direction)) {
                throw invalid("cannot step by an interval whose parts have opposite signs");
            }
            return Series.Calendar.until(start, stop, this == GENERATE_SERIES, step, direction, zone);
        } catch (ArithmeticException overflow) {
            throw new SheafException(
                    ErrorKind.DATA, functionName() + " has an argument beyond the range of TIMESTAMP", overflow);
        }
    }

    private static long micros(Scalar instant, DataType type) {
        return Conversions.evaluate(Conversions.cast(new Expr.Literal(instant), type))
                .low();
    }

    private Series even(long start, long stop, long step) {
        if (step == 0) {
            throw invalid("cannot step by zero");
        }
        return Series.Even.until(start, stop, this == GENERATE_SERIES, step);
    }

    private SheafException invalid(String complaint) {
        return new SheafException(ErrorKind.INVALID, functionName() + " " + complaint);
    }
}
