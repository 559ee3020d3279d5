package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.kernel.Kernels.combineLongs;
import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.mapLong;
import static dev.sheaf.exec.function.kernel.Kernels.perRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.ANY_TIMESTAMP;
import static dev.sheaf.exec.function.scalar.Parameter.POINT;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DATE;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.TIME;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.kernel.KernelErrors;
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
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import java.util.List;

/** The functions that cut time into the units of the calendar, and count those. */
public final class DateUnits {
    /** Months from January of year 0 to January 1970. */
    private static final long MONTHS_TO_EPOCH = 1970L * CivilCalendar.MONTHS_PER_YEAR;

    private static final Parameter CLOCKED = Parameter.family(
            "timestamp or TIME",
            type -> (Timeline.isPoint(type) && !type.equals(DATE)) || type.equals(TIME),
            TIMESTAMP);

    private DateUnits() {}

    public static List<Overload> functions() {
        return List.of(
                function("date_trunc", "The start of the unit, such as `'month'`. A week starts on Monday.")
                        .alias("datetrunc")
                        .takes(VARCHAR)
                        .takes(ANY_TIMESTAMP)
                        .returnsTypeOf(1)
                        .failsIf(call ->
                                units(call).canFail(call) || call.result().kind() == TypeKind.TIMESTAMP_NS)
                        .increasingIn(1)
                        .inZone(new ZoneUse.Passed("date_trunc"))
                        .kernelFor(DateUnits::truncation),
                function("date_trunc", "The same, by the clocks of a zone.")
                        .alias("datetrunc")
                        .takes(VARCHAR, TIMESTAMPTZ, VARCHAR)
                        .returns(TIMESTAMPTZ)
                        .failsIf(call -> units(call).canFail(call)
                                || ZoneArgument.last(call).canFail(call))
                        .nearlyIncreasingIn(1, 2)
                        .kernelFor(DateUnits::truncationInZone),
                function("date_trunc", "The same for a time, by an hour or less.")
                        .alias("datetrunc")
                        .takes(VARCHAR, TIME)
                        .returns(TIME)
                        .kernelFor(call -> {
                            ParsedArgument<CalendarUnit> units = unitsOfTime(call);
                            return longPerRow((in, row) -> truncate(longs(in[1])[row], TIME, units.at(in, row)));
                        }),
                function("date_trunc", "The interval without its parts that are smaller than the unit.")
                        .alias("datetrunc")
                        .takes(VARCHAR, INTERVAL)
                        .returns(INTERVAL)
                        .kernelFor(DateUnits::intervalTruncation),
                function("date_diff", "How many starts of the unit come after the first point, up to the second.")
                        .alias("datediff")
                        .typed(PointTyping.between(BIGINT, VARCHAR))
                        .inZone(new ZoneUse.Passed("date_diff"))
                        .kernelFor(call -> difference(call, units(call))),
                function("date_diff", "The same, by the clocks of a zone.")
                        .alias("datediff")
                        .takes(VARCHAR, TIMESTAMPTZ, TIMESTAMPTZ, VARCHAR)
                        .returns(BIGINT)
                        .kernelFor(DateUnits::differenceInZone),
                function("date_diff", "The same for times.")
                        .alias("datediff")
                        .takes(VARCHAR, TIME, TIME)
                        .returns(BIGINT)
                        .kernelFor(call -> difference(call, unitsOfTime(call))),
                function("last_day", "The last day of the month.")
                        .takes(POINT)
                        .returns(DATE)
                        .increasing()
                        .inZone(ZoneUse.WALL_CLOCK)
                        .kernelFor(call -> mapLong(ticks -> Timeline.dateExact(lastDay(ticks, call.type(0))))),
                function("days_in_month", "The length of the month.")
                        .takes(POINT)
                        .returns(BIGINT)
                        .neverFails()
                        .inZone(ZoneUse.WALL_CLOCK)
                        .kernelFor(call ->
                                mapLong(ticks -> CivilCalendar.day(CivilCalendar.civil(lastDay(ticks, call.type(0)))))),
                function("round_seconds", "Rounded to so many digits after the second, as by a cast to `TIMESTAMP(p)`.")
                        .takes(CLOCKED)
                        .takes(BIGINT)
                        .returnsTypeOf(0)
                        .failsIf(call -> !call.isConstant(1, digits -> digits >= 0))
                        .increasingIn(0)
                        .kernelFor(call -> combineLongs((ticks, digits) -> round(ticks, digits, call.result()))));
    }

    private static ParsedArgument<CalendarUnit> units(CallSite call) {
        return ParsedArgument.of(call, 0, CalendarUnit::named);
    }

    static ParsedArgument<CalendarUnit> unitsOfTime(CallSite call) {
        return ParsedArgument.of(call, 0, name -> {
            CalendarUnit unit = CalendarUnit.named(name);
            if (unit.micros() == 0) {
                throw new SheafException(ErrorKind.INVALID, "TIME has no unit \"" + name + "\"");
            }
            return unit;
        });
    }

    private static Kernel truncation(CallSite call) {
        ParsedArgument<CalendarUnit> units = units(call);
        DataType type = call.result();
        return (arguments, selection, result) -> {
            long[] timestamps = longs(arguments[1]);
            long[] results = longs(result);
            int[] rows = selection.rows();
            for (int i = 0; i < selection.count(); i++) {
                results[rows[i]] = truncate(timestamps[rows[i]], type, units.at(arguments, rows[i]));
            }
        };
    }

    private static long truncate(long ticks, DataType type, CalendarUnit unit) {
        if (unit.micros() != 0) {
            return Math.subtractExact(ticks, Math.floorMod(ticks, unit.micros() * Timeline.ticksPerMicro(type)));
        }
        return Math.multiplyExact(firstDay(Timeline.epochDay(ticks, type.kind()), unit), Timeline.ticksPerDay(type));
    }

    private static Kernel truncationInZone(CallSite call) {
        ParsedArgument<CalendarUnit> units = units(call);
        ParsedArgument<TimeZone> zones = ZoneArgument.last(call);
        return longPerRow((in, row) -> truncate(longs(in[1])[row], units.at(in, row), zones.at(in, row)));
    }

    /** Below a day the offset is kept, so that the two hours of one name in autumn stay apart. */
    private static long truncate(long instant, CalendarUnit unit, TimeZone zone) {
        long reading = zone.wallClock(instant);
        long start = truncate(reading, TIMESTAMP, unit);
        return unit.micros() == 0 ? zone.instant(start) : Math.subtractExact(instant, reading - start);
    }

    private static long firstDay(long day, CalendarUnit unit) {
        if (unit.months() == 0) {
            return unit == CalendarUnit.WEEK ? day + 1 - CivilCalendar.isoDayOfWeek(day) : day;
        }
        long month = CivilCalendar.epochMonth(CivilCalendar.civil(day));
        boolean startsInYearOne = unit == CalendarUnit.CENTURY || unit == CalendarUnit.MILLENNIUM;
        long sinceOrigin = month + MONTHS_TO_EPOCH - (startsInYearOne ? CivilCalendar.MONTHS_PER_YEAR : 0);
        return CivilCalendar.firstDayOf(month - Math.floorMod(sinceOrigin, unit.months()));
    }

    private static Kernel intervalTruncation(CallSite call) {
        ParsedArgument<CalendarUnit> units = units(call);
        return perRow((in, row, result) -> {
            CalendarUnit unit = units.at(in, row);
            var intervals = (FixedVector) in[1];
            int months = Interval.monthsOf(intervals.high(row));
            int days = unit.months() == 0 ? Interval.daysOf(intervals.high(row)) : 0;
            long micros = unit.micros() == 0 ? 0 : intervals.values()[row] / unit.micros() * unit.micros();
            long high = Interval.highBits(
                    months - months % Math.max(unit.months(), 1), days - days % Math.max(unit.days(), 1));
            ((FixedVector) result).set(row, high, micros);
        });
    }

    private static Kernel difference(CallSite call, ParsedArgument<CalendarUnit> units) {
        TypeKind startKind = call.type(1).kind();
        TypeKind endKind = call.type(2).kind();
        return longPerRow(
                (in, row) -> difference(longs(in[1])[row], startKind, longs(in[2])[row], endKind, units.at(in, row)));
    }

    private static long difference(long start, TypeKind startKind, long end, TypeKind endKind, CalendarUnit unit) {
        long difference = Math.subtractExact(ordinal(end, endKind, unit), ordinal(start, startKind, unit));
        return unit == CalendarUnit.WEEK ? difference / unit.days() : difference;
    }

    private static Kernel differenceInZone(CallSite call) {
        ParsedArgument<CalendarUnit> units = units(call);
        ParsedArgument<TimeZone> zones = ZoneArgument.last(call);
        return longPerRow((in, row) -> {
            CalendarUnit unit = units.at(in, row);
            TimeZone zone = zones.at(in, row);
            long start = longs(in[1])[row];
            long end = longs(in[2])[row];
            return unit.micros() == 0
                    ? difference(
                            zone.wallClock(start), TypeKind.TIMESTAMP, zone.wallClock(end), TypeKind.TIMESTAMP, unit)
                    : Math.subtractExact(truncate(end, unit, zone), truncate(start, unit, zone)) / unit.micros();
        });
    }

    /** The number of the unit that holds a point. For weeks it is that of the day. */
    private static long ordinal(long ticks, TypeKind kind, CalendarUnit unit) {
        long day = Timeline.epochDay(ticks, kind);
        if (unit.months() != 0) {
            return Math.floorDiv(CivilCalendar.epochMonth(CivilCalendar.civil(day)) + MONTHS_TO_EPOCH, unit.months());
        }
        if (unit.days() != 0) {
            return day;
        }
        long unitOfDay = Timeline.microOfDay(ticks, kind) / unit.micros();
        return Timeline.ticksExact(day, unitOfDay, Interval.MICROS_PER_DAY / unit.micros());
    }

    private static long lastDay(long ticks, DataType type) {
        long month = CivilCalendar.epochMonth(CivilCalendar.civil(Timeline.epochDay(ticks, type.kind())));
        return CivilCalendar.firstDayOf(month + 1) - 1;
    }

    /** A value that would round out of its type's range, as a TIME would to 24:00, rounds toward 1970 instead. */
    private static long round(long ticks, long digits, DataType type) {
        if (digits < 0) {
            throw KernelErrors.data("The digits after the second cannot be negative: " + digits);
        }
        long unit = Math.max(
                1,
                Timeline.MICROS_PER_SECOND
                        * Timeline.ticksPerMicro(type)
                        / Math.powExact(10L, (int) Math.min(digits, 18)));
        long greatest = type.equals(TIME) ? Interval.MICROS_PER_DAY - 1 : Long.MAX_VALUE;
        return Math.clamp(Timeline.rounded(ticks, unit), Long.MIN_VALUE / unit, greatest / unit) * unit;
    }
}
