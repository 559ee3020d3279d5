package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.time.CalendarUnit;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.Locale;

/** EXTRACT and its shorthands. */
public final class DateParts {
    private static final Parameter TEMPORAL = Parameter.family(
            "temporal",
            type -> Timeline.isPoint(type) || type.kind() == TypeKind.TIME || type.kind() == TypeKind.INTERVAL,
            TIMESTAMP);

    private DateParts() {}

    public static List<Overload> functions() {
        return List.of(
                function("date_part", "`EXTRACT(field FROM x)`, for any field below. Seconds keep their fraction.")
                        .alias("datepart")
                        .takes(DataType.VARCHAR)
                        .takes(TEMPORAL)
                        .returns("number", arguments -> resultType(field(arguments.getFirst()), arguments.getLast()))
                        .neverFails()
                        .ordered((call, argument) -> argument == 1
                                ? order(field(call.arguments().getFirst()), call.type(1))
                                : Monotonicity.NONE)
                        .kernelFor(call -> kernel(field(call.arguments().getFirst()), call.type(1))),
                shorthand(DateField.MILLENNIUM, "The millennium. The third began in 2001."),
                shorthand(DateField.CENTURY, "The century. The 21st began in 2001."),
                shorthand(DateField.DECADE, "The year over ten."),
                shorthand(DateField.YEAR, "The year, where 0 is 1 BC."),
                shorthand(DateField.ISOYEAR, "The year that the ISO week belongs to."),
                shorthand(DateField.QUARTER, "The quarter, from 1."),
                shorthand(DateField.MONTH, "The month, from 1."),
                shorthand(DateField.WEEK, "The ISO week, from 1.", "weekofyear"),
                shorthand(DateField.DAY, "The day of the month.", "dayofmonth"),
                shorthand(DateField.DOY, "The day of the year, from 1.", "dayofyear"),
                shorthand(DateField.DOW, "The day of the week, from 0 for Sunday.", "dayofweek", "weekday"),
                shorthand(DateField.ISODOW, "The day of the week, from 1 for Monday."),
                shorthand(DateField.HOUR, "The hour."),
                shorthand(DateField.MINUTE, "The minute."),
                wholeUnits(CalendarUnit.SECOND, "The whole seconds of the minute."),
                wholeUnits(CalendarUnit.MILLISECOND, "The whole milliseconds of the minute."),
                shorthand(DateField.MICROSECOND, "The microseconds of the minute."),
                shorthand(DateField.EPOCH, "The seconds since 1970 or since midnight, or in an interval."));
    }

    private static Overload shorthand(DateField field, String description, String... otherNames) {
        return function(field.label(), description)
                .alias(otherNames)
                .takes(TEMPORAL)
                .returns(field.type().toString(), arguments -> resultType(field, arguments.getFirst()))
                .neverFails()
                .ordered((call, _) -> order(field, call.type(0)))
                .kernelFor(call -> kernel(field, call.type(0)));
    }

    private static Overload wholeUnits(CalendarUnit unit, String description) {
        return function(unit.name().toLowerCase(Locale.ROOT), description)
                .takes(TEMPORAL)
                .returns(BIGINT)
                .neverFails()
                .kernelFor(call -> {
                    Kernel microseconds = kernel(DateField.MICROSECOND, call.type(0));
                    Kernel division = Kernels.mapLong(micros -> micros / unit.micros());
                    return (arguments, rows, result) -> {
                        microseconds.apply(arguments, rows, result);
                        division.apply(new FlatVector[] {result}, rows, result);
                    };
                });
    }

    private static DateField field(Argument name) {
        Scalar constant = name.constant();
        if (constant == null || constant.isNull()) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED, "date_part supports only a text constant as its field, such as 'year'");
        }
        return DateField.named(constant.asText());
    }

    private static DataType resultType(DateField field, Argument source) {
        if (!field.appliesTo(source.type())) {
            throw new SheafException(ErrorKind.INVALID, source.type() + " has no field \"" + field.label() + "\"");
        }
        return field.type();
    }

    private static Monotonicity order(DateField field, DataType source) {
        return field.keepsOrder() && Timeline.isPoint(source) ? Monotonicity.INCREASING : Monotonicity.NONE;
    }

    /** The source is the last argument. */
    private static Kernel kernel(DateField field, DataType source) {
        TypeKind kind = source.kind();
        if (kind == TypeKind.INTERVAL) {
            return Kernels.longPerRow((arguments, row) -> {
                var intervals = (FixedVector) arguments[arguments.length - 1];
                long high = intervals.high(row);
                return field.ofInterval(
                        Interval.monthsOf(high),
                        Interval.daysOf(high),
                        intervals.values()[row]);
            });
        }
        return switch (field) {
            case YEAR, MONTH, DAY -> civilField(field, kind);
            default ->
                Kernels.mapLong(
                        ticks -> field.ofPoint(Timeline.epochDay(ticks, kind), Timeline.microOfDay(ticks, kind)));
        };
    }

    private static Kernel civilField(DateField field, TypeKind kind) {
        boolean isYear = field == DateField.YEAR;
        boolean isMonth = field == DateField.MONTH;
        return (arguments, selection, result) -> {
            long[] points = longs(arguments[arguments.length - 1]);
            long[] results = longs(result);
            int[] rows = selection.rows();
            for (int i = 0; i < selection.count(); i++) {
                long civil = CivilCalendar.civil(Timeline.epochDay(points[rows[i]], kind));
                long withinYear = isMonth ? CivilCalendar.month(civil) : CivilCalendar.day(civil);
                results[rows[i]] = isYear ? CivilCalendar.year(civil) : withinYear;
            }
        };
    }
}
