package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.kernel.ZoneArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.time.CalendarUnit;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** EXTRACT and its shorthands. */
public final class DateParts {
    private static final Parameter TEMPORAL = Parameter.family(
            "temporal",
            type -> Timeline.isPoint(type) || type.kind() == TypeKind.TIME || type.kind() == TypeKind.INTERVAL,
            TIMESTAMP);

    private DateParts() {}

    public static List<Overload> functions() {
        return List.of(
                function(
                                "date_part",
                                "`EXTRACT(field FROM x)`, for any field below. Seconds keep their fraction. A field from a column gives a DOUBLE.")
                        .alias("datepart")
                        .takes(VARCHAR)
                        .takes(TEMPORAL)
                        .returns(
                                "number",
                                in -> isConstant(in.getFirst())
                                        ? resultType(
                                                field(in.getFirst()),
                                                in.getLast().type())
                                        : DOUBLE)
                        .failsIf(call -> constantField(call).isEmpty())
                        .ordered((call, argument) -> constantField(call)
                                .filter(_ -> argument == 1)
                                .map(field -> order(field, call.type(1)))
                                .orElse(Monotonicity.NONE))
                        .inZone(call -> constantField(call)
                                .map(field -> zoneUse(field, "date_part"))
                                .orElse(new ZoneUse.Passed("date_part")))
                        .kernelFor(call -> constantField(call)
                                .map(field -> kernel(field, call.type(1)))
                                .orElseGet(() -> varyingField(call))),
                function("date_part", "The same, by the clocks of a zone.")
                        .alias("datepart")
                        .takes(VARCHAR, TIMESTAMPTZ, VARCHAR)
                        .returns(
                                "number",
                                in -> isConstant(in.getFirst())
                                        ? field(in.getFirst()).type()
                                        : DOUBLE)
                        .kernelFor(DateParts::fieldInZone),
                shorthand(DateField.ERA, "1 from the year 1 on, and 0 before."),
                shorthand(DateField.MILLENNIUM, "The millennium. The third began in 2001."),
                shorthand(DateField.CENTURY, "The century. The 21st began in 2001."),
                shorthand(DateField.DECADE, "The year over ten."),
                shorthand(DateField.YEAR, "The year, where 0 is 1 BC."),
                shorthand(DateField.ISOYEAR, "The year that the ISO week belongs to."),
                shorthand(DateField.QUARTER, "The quarter, from 1."),
                shorthand(DateField.MONTH, "The month, from 1."),
                shorthand(DateField.WEEK, "The ISO week, from 1.", "weekofyear"),
                shorthand(DateField.YEARWEEK, "The ISO year times 100, plus the ISO week."),
                shorthand(DateField.DAY, "The day of the month.", "dayofmonth"),
                shorthand(DateField.DOY, "The day of the year, from 1.", "dayofyear"),
                shorthand(DateField.DOW, "The day of the week, from 0 for Sunday.", "dayofweek", "weekday"),
                shorthand(DateField.ISODOW, "The day of the week, from 1 for Monday."),
                shorthand(DateField.HOUR, "The hour."),
                shorthand(DateField.MINUTE, "The minute."),
                wholeUnits(CalendarUnit.SECOND, "The whole seconds of the minute."),
                wholeUnits(CalendarUnit.MILLISECOND, "The whole milliseconds of the minute."),
                shorthand(DateField.MICROSECOND, "The microseconds of the minute."),
                shorthand(DateField.NANOSECOND, "The nanoseconds of the minute."),
                shorthand(DateField.EPOCH, "The seconds since 1970 or since midnight, or in an interval."),
                shorthand(DateField.JULIAN, "The Julian day, with the time since midnight as its fraction."),
                shorthand(DateField.TIMEZONE, "The seconds that the session's zone is ahead of UTC."),
                offsetInZone(DateField.TIMEZONE, "timezone_seconds"),
                shorthand(DateField.TIMEZONE_HOUR, "The hours of that offset."),
                offsetInZone(DateField.TIMEZONE_HOUR, "timezone_hour"),
                shorthand(DateField.TIMEZONE_MINUTE, "The minutes of that offset."),
                offsetInZone(DateField.TIMEZONE_MINUTE, "timezone_minute"));
    }

    private static Overload shorthand(DateField field, String description, String... otherNames) {
        return function(field.label(), description)
                .alias(otherNames)
                .takes(TEMPORAL)
                .returns(
                        field.type().toString(),
                        arguments -> resultType(field, arguments.getFirst().type()))
                .neverFails()
                .ordered((call, _) -> order(field, call.type(0)))
                .inZone(zoneUse(field, field == DateField.TIMEZONE ? "timezone_seconds" : field.label()))
                .kernelFor(call -> kernel(field, call.type(0)));
    }

    private static Overload wholeUnits(CalendarUnit unit, String description) {
        return function(unit.name().toLowerCase(Locale.ROOT), description)
                .takes(TEMPORAL)
                .returns(BIGINT)
                .neverFails()
                .inZone(ZoneUse.WALL_CLOCK)
                .kernelFor(call -> {
                    Kernel microseconds = kernel(DateField.MICROSECOND, call.type(0));
                    Kernel division = Kernels.mapLong(micros -> micros / unit.micros());
                    return (arguments, rows, result) -> {
                        microseconds.apply(arguments, rows, result);
                        division.apply(new FlatVector[] {result}, rows, result);
                    };
                });
    }

    private static Overload offsetInZone(DateField field, String name) {
        return function(name, "The same for any zone.")
                .takes(TIMESTAMPTZ, VARCHAR)
                .returns(BIGINT)
                .kernelFor(call -> {
                    ParsedArgument<TimeZone> zones = ZoneArgument.last(call);
                    return longPerRow((in, row) -> field.ofInstant(longs(in[0])[row], zones.at(in, row)));
                });
    }

    private static ZoneUse zoneUse(DateField field, String withZone) {
        if (field.isOfOffset()) {
            return new ZoneUse.Passed(withZone);
        }
        return field == DateField.EPOCH ? ZoneUse.NONE : ZoneUse.WALL_CLOCK;
    }

    private static boolean isConstant(Argument name) {
        Scalar constant = name.constant();
        return constant != null && !constant.isNull() && name.type().equals(VARCHAR);
    }

    /** A field that became a constant only after the call was typed, as a DOUBLE, does not count. */
    private static Optional<DateField> constantField(CallSite call) {
        Argument name = call.arguments().getFirst();
        try {
            return Optional.of(name)
                    .filter(DateParts::isConstant)
                    .map(DateParts::field)
                    .filter(field -> resultType(field, call.type(1)).equals(call.result()));
        } catch (SheafException _) {
            // It fails when a row reaches it.
            return Optional.empty();
        }
    }

    private static DateField field(Argument name) {
        return DateField.named(Objects.requireNonNull(name.constant()).asText());
    }

    private static DataType resultType(DateField field, DataType source) {
        return applicable(field, source).type();
    }

    private static DateField applicable(DateField field, DataType source) {
        if (!field.appliesTo(source)) {
            throw new SheafException(ErrorKind.INVALID, source + " has no field \"" + field.label() + "\"");
        }
        return field;
    }

    private static Kernel varyingField(CallSite call) {
        DataType source = call.type(1);
        ParsedArgument<DateField> fields =
                ParsedArgument.of(call, 0, name -> applicable(DateField.named(name), source));
        return longPerRow((in, row) -> {
            DateField field = fields.at(in, row);
            long bits = source.equals(INTERVAL)
                    ? ofInterval(field, (FixedVector) in[1], row)
                    : field.ofPoint(longs(in[1])[row], source.kind());
            return Double.doubleToRawLongBits(field.toDouble(bits));
        });
    }

    private static Kernel fieldInZone(CallSite call) {
        ParsedArgument<DateField> fields = ParsedArgument.of(call, 0, DateField::named);
        ParsedArgument<TimeZone> zones = ZoneArgument.last(call);
        boolean asDouble = call.result().equals(DOUBLE);
        return longPerRow((in, row) -> {
            DateField field = fields.at(in, row);
            long bits = field.ofInstant(longs(in[1])[row], zones.at(in, row));
            return asDouble ? Double.doubleToRawLongBits(field.toDouble(bits)) : bits;
        });
    }

    private static long ofInterval(DateField field, FixedVector intervals, int row) {
        long high = intervals.high(row);
        return field.ofInterval(
                Interval.monthsOf(high), Interval.daysOf(high), intervals.values()[row]);
    }

    private static Monotonicity order(DateField field, DataType source) {
        return field.keepsOrder() && Timeline.isPoint(source) ? Monotonicity.INCREASING : Monotonicity.NONE;
    }

    /** The source is the last argument. */
    private static Kernel kernel(DateField field, DataType source) {
        TypeKind kind = source.kind();
        if (kind == TypeKind.INTERVAL) {
            return longPerRow((in, row) -> ofInterval(field, (FixedVector) in[in.length - 1], row));
        }
        return switch (field) {
            case YEAR, MONTH, DAY -> civilField(field, kind);
            default -> Kernels.mapLong(ticks -> field.ofPoint(ticks, kind));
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
