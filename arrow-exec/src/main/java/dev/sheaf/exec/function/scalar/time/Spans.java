package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.TIME;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.kernel.ZoneArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.time.CalendarUnit;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;

/** The functions that measure time by the calendar, and that make intervals of numbers. */
public final class Spans {
    private Spans() {}

    /** A point as its day and the microsecond of that day. */
    private record Moment(long day, long micro) {
        static Moment at(FlatVector[] arguments, int position, int row, CallSite call) {
            return of(
                    Kernels.longs(arguments[position])[row], call.type(position).kind());
        }

        static Moment of(long ticks, TypeKind kind) {
            return new Moment(Timeline.epochDay(ticks, kind), Timeline.microOfDay(ticks, kind));
        }

        boolean isBefore(Moment other) {
            return day < other.day || (day == other.day && micro < other.micro);
        }

        long month() {
            return CivilCalendar.epochMonth(CivilCalendar.civil(day));
        }
    }

    public static List<Overload> functions() {
        return List.of(
                function("age", "The first point less the second, in months, days and time.")
                        .typed(PointTyping.between(INTERVAL))
                        .inZone(ZoneUse.WALL_CLOCK)
                        .kernelFor(call -> Kernels.perRow((in, row, result) -> age(
                                Moment.at(in, 0, row, call), Moment.at(in, 1, row, call), (FixedVector) result, row))),
                function("date_sub", "How many whole units pass from the first point to the second.")
                        .alias("datesub")
                        .typed(PointTyping.between(BIGINT, VARCHAR))
                        .inZone(new ZoneUse.Passed("date_sub"))
                        .kernelFor(call -> wholeUnits(call, units(call))),
                function("date_sub", "The same, with the days and months of a zone.")
                        .alias("datesub")
                        .takes(VARCHAR, TIMESTAMPTZ, TIMESTAMPTZ, VARCHAR)
                        .returns(BIGINT)
                        .kernelFor(Spans::wholeUnitsInZone),
                function("date_sub", "The same for times.")
                        .alias("datesub")
                        .takes(VARCHAR, TIME, TIME)
                        .returns(BIGINT)
                        .kernelFor(call -> wholeUnits(call, DateUnits.unitsOfTime(call))),
                interval("to_millennia", CalendarUnit.MILLENNIUM),
                interval("to_centuries", CalendarUnit.CENTURY),
                interval("to_decades", CalendarUnit.DECADE),
                interval("to_years", CalendarUnit.YEAR),
                interval("to_quarters", CalendarUnit.QUARTER),
                interval("to_months", CalendarUnit.MONTH),
                interval("to_weeks", CalendarUnit.WEEK),
                interval("to_days", CalendarUnit.DAY),
                interval("to_hours", CalendarUnit.HOUR),
                interval("to_minutes", CalendarUnit.MINUTE),
                interval("to_seconds", CalendarUnit.SECOND),
                fraction("to_seconds", CalendarUnit.SECOND),
                interval("to_milliseconds", CalendarUnit.MILLISECOND),
                fraction("to_milliseconds", CalendarUnit.MILLISECOND),
                interval("to_microseconds", CalendarUnit.MICROSECOND));
    }

    /** Subtracts field by field. Days are borrowed from the month of the earlier point, as in PostgreSQL. */
    private static void age(Moment first, Moment second, FixedVector result, int row) {
        int sign = first.isBefore(second) ? -1 : 1;
        Moment early = sign < 0 ? first : second;
        Moment late = sign < 0 ? second : first;
        long micros = late.micro() - early.micro();
        long days = late.day()
                - CivilCalendar.firstDayOf(late.month())
                - (early.day() - CivilCalendar.firstDayOf(early.month()))
                - (micros < 0 ? 1 : 0);
        long months = late.month() - early.month();
        if (days < 0) {
            days += CivilCalendar.firstDayOf(early.month() + 1) - CivilCalendar.firstDayOf(early.month());
            months--;
        }
        result.set(
                row,
                Interval.highBits(Math.toIntExact(sign * months), Math.toIntExact(sign * days)),
                sign * Math.floorMod(micros, Interval.MICROS_PER_DAY));
    }

    private static ParsedArgument<CalendarUnit> units(CallSite call) {
        return ParsedArgument.of(call, 0, CalendarUnit::named);
    }

    private static Kernel wholeUnits(CallSite call, ParsedArgument<CalendarUnit> units) {
        return Kernels.longPerRow(
                (in, row) -> wholeUnits(Moment.at(in, 1, row, call), Moment.at(in, 2, row, call), units.at(in, row)));
    }

    private static Kernel wholeUnitsInZone(CallSite call) {
        ParsedArgument<CalendarUnit> units = units(call);
        ParsedArgument<TimeZone> zones = ZoneArgument.last(call);
        return Kernels.longPerRow((in, row) -> {
            CalendarUnit unit = units.at(in, row);
            TimeZone stated = zones.at(in, row);
            // Hours and less are elapsed time.
            TimeZone zone = unit.micros() == 0 ? stated : TimeZone.UTC;
            return wholeUnits(
                    Moment.of(zone.wallClock(Kernels.longs(in[1])[row]), TypeKind.TIMESTAMP),
                    Moment.of(zone.wallClock(Kernels.longs(in[2])[row]), TypeKind.TIMESTAMP),
                    unit);
        });
    }

    private static long wholeUnits(Moment early, Moment late, CalendarUnit unit) {
        if (late.isBefore(early)) {
            return -wholeUnits(late, early, unit);
        }
        if (unit.months() != 0) {
            long months = late.month() - early.month();
            var anniversary = new Moment(CivilCalendar.addMonths(early.day(), months), early.micro());
            return (months - (late.isBefore(anniversary) ? 1 : 0)) / unit.months();
        }
        long micros = Math.addExact(
                Math.multiplyExact(late.day() - early.day(), Interval.MICROS_PER_DAY), late.micro() - early.micro());
        return micros / (unit.days() != 0 ? unit.days() * Interval.MICROS_PER_DAY : unit.micros());
    }

    private static Overload fraction(String name, CalendarUnit unit) {
        return function(name, "The same, with a fraction.")
                .takes(DOUBLE)
                .returns(INTERVAL)
                .kernel(Kernels.perRow((in, row, result) -> ((FixedVector) result)
                        .set(row, 0, DateConversions.micros(Kernels.doubleAt(in[0], row), unit, INTERVAL))));
    }

    private static Overload interval(String name, CalendarUnit unit) {
        return function(name, "An interval of so many " + name.substring("to_".length()) + ".")
                .takes(BIGINT)
                .returns(INTERVAL)
                .kernel(Kernels.perRow((in, row, result) -> {
                    long count = Kernels.longs(in[0])[row];
                    int months = Math.toIntExact(Math.multiplyExact(count, unit.months()));
                    int days = Math.toIntExact(Math.multiplyExact(count, unit.days()));
                    long micros = Math.multiplyExact(count, unit.days() == 0 ? unit.micros() : 0);
                    ((FixedVector) result).set(row, Interval.highBits(months, days), micros);
                }));
    }
}
