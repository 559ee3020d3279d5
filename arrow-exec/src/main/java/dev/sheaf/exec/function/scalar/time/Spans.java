package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.time.CalendarUnit;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.Locale;

/** The functions that measure time by the calendar, and that make intervals of numbers. */
public final class Spans {
    private Spans() {}

    /** A point as its day and the microsecond of that day. */
    private record Moment(long day, long micro) {
        static Moment at(FlatVector[] arguments, int position, int row, CallSite call) {
            long ticks = Kernels.longs(arguments[position])[row];
            TypeKind kind = call.type(position).kind();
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
                        .takes(Parameter.POINT, Parameter.POINT)
                        .returns(INTERVAL)
                        .kernelFor(call -> Kernels.perRow((in, row, result) -> age(
                                Moment.at(in, 0, row, call), Moment.at(in, 1, row, call), (FixedVector) result, row))),
                function("date_sub", "How many whole units pass from the first point to the second.")
                        .alias("datesub")
                        .takes(VARCHAR)
                        .takes(Parameter.POINT, Parameter.POINT)
                        .returns(BIGINT)
                        .kernelFor(Spans::wholeUnits),
                interval("to_years", CalendarUnit.YEAR),
                interval("to_months", CalendarUnit.MONTH),
                interval("to_weeks", CalendarUnit.WEEK),
                interval("to_days", CalendarUnit.DAY),
                interval("to_hours", CalendarUnit.HOUR),
                interval("to_minutes", CalendarUnit.MINUTE),
                interval("to_seconds", CalendarUnit.SECOND),
                interval("to_milliseconds", CalendarUnit.MILLISECOND),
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

    private static Kernel wholeUnits(CallSite call) {
        ParsedArgument<CalendarUnit> units = ParsedArgument.of(call, 0, CalendarUnit::named);
        return Kernels.longPerRow((in, row) -> {
            Moment start = Moment.at(in, 1, row, call);
            Moment end = Moment.at(in, 2, row, call);
            CalendarUnit unit = units.at(in, row);
            return end.isBefore(start) ? -wholeUnits(end, start, unit) : wholeUnits(start, end, unit);
        });
    }

    private static long wholeUnits(Moment early, Moment late, CalendarUnit unit) {
        if (unit.months() != 0) {
            long months = late.month() - early.month();
            var anniversary = new Moment(CivilCalendar.addMonths(early.day(), months), early.micro());
            return (months - (late.isBefore(anniversary) ? 1 : 0)) / unit.months();
        }
        long micros = Math.addExact(
                Math.multiplyExact(late.day() - early.day(), Interval.MICROS_PER_DAY), late.micro() - early.micro());
        return micros / (unit.days() != 0 ? unit.days() * Interval.MICROS_PER_DAY : unit.micros());
    }

    private static Overload interval(String name, CalendarUnit unit) {
        return function(name, "An interval of so many " + unit.name().toLowerCase(Locale.ROOT) + "s.")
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
