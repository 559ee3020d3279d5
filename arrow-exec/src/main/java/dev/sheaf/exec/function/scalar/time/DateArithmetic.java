package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.kernel.Kernels.combineLongs;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.ANY_TIMESTAMP;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DATE;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.TIME;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.kernel.ZoneArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import java.util.List;

/** The operators that move dates, timestamps and times, or measure between them. */
public final class DateArithmetic {
    private static final Typing TWO_TIMESTAMPS = new Typing("timestamp, timestamp", "INTERVAL", arguments -> {
        DataType type = arguments.size() == 2 ? Coercions.commonPoint(arguments) : null;
        return type != null && Timeline.isPoint(type) ? new Signature(List.of(type, type), INTERVAL) : null;
    });

    private DateArithmetic() {}

    public static List<Overload> additions() {
        return List.of(
                function("+", "So many days later.")
                        .takes(DATE, BIGINT)
                        .returns(DATE)
                        .increasing()
                        .kernel(combineLongs(DateArithmetic::addDays)),
                function("+", "So many days later.")
                        .takes(BIGINT, DATE)
                        .returns(DATE)
                        .increasing()
                        .kernel(combineLongs(DateArithmetic::addDays)),
                function("+", "Adds the months, staying within the month reached, and then the rest.")
                        .alias("date_add")
                        .takes(ANY_TIMESTAMP)
                        .takes(INTERVAL)
                        .returnsTypeOf(0)
                        .ordered(DateArithmetic::shiftOrder)
                        .inZone(call -> zoneUse(call, 1, "date_add"))
                        .kernelFor(call -> shift(call.result(), 0, 1)),
                function("+", "The same, the other way round.")
                        .takes(INTERVAL)
                        .takes(ANY_TIMESTAMP)
                        .returnsTypeOf(1)
                        .ordered(DateArithmetic::shiftOrder)
                        .inZone(call -> zoneUse(call, 0, "date_add"))
                        .kernelFor(call -> shift(call.result(), 1, 1)),
                function(
                                "date_add",
                                "Months and days keep the time on the zone's clocks, and the rest is elapsed time.")
                        .takes(TIMESTAMPTZ, INTERVAL, VARCHAR)
                        .returns(TIMESTAMPTZ)
                        .nearlyIncreasingIn(0, 2, call -> shiftOrder(call, 0) == Monotonicity.INCREASING)
                        .kernelFor(call -> shiftInZone(call, 0, 1)),
                function("date_add", "The same, the other way round.")
                        .takes(INTERVAL, TIMESTAMPTZ, VARCHAR)
                        .returns(TIMESTAMPTZ)
                        .nearlyIncreasingIn(1, 2, call -> shiftOrder(call, 1) == Monotonicity.INCREASING)
                        .kernelFor(call -> shiftInZone(call, 1, 1)),
                function("+", "That time of that day.")
                        .takes(DATE, TIME)
                        .returns(TIMESTAMP)
                        .kernel(combineLongs((day, time) -> Timeline.ticksExact(day, time, Interval.MICROS_PER_DAY))),
                function("+", "The same, the other way round.")
                        .takes(TIME, DATE)
                        .returns(TIMESTAMP)
                        .kernel(combineLongs((time, day) -> Timeline.ticksExact(day, time, Interval.MICROS_PER_DAY))),
                function("+", "A later time, wrapping at midnight.")
                        .takes(TIME, INTERVAL)
                        .returns(TIME)
                        .neverFails()
                        .kernel(combineLongs((time, micros) -> turnClock(time, micros, 1))),
                function("+", "The same, the other way round.")
                        .takes(INTERVAL, TIME)
                        .returns(TIME)
                        .neverFails()
                        .kernel(combineLongs((micros, time) -> turnClock(time, micros, 1))));
    }

    public static List<Overload> subtractions() {
        return List.of(
                function("-", "The days between.")
                        .takes(DATE, DATE)
                        .returns(BIGINT)
                        .neverFails()
                        .ordered(Overload.Order.DIFFERENCE)
                        .kernel(combineLongs((end, start) -> end - start)),
                function("-", "So many days earlier.")
                        .takes(DATE, BIGINT)
                        .returns(DATE)
                        .ordered(Overload.Order.DIFFERENCE)
                        .kernel(combineLongs((day, days) -> addDays(day, Math.negateExact(days)))),
                function("-", "The time between, in days and less.")
                        .typed(TWO_TIMESTAMPS)
                        .ordered(Overload.Order.DIFFERENCE)
                        .kernelFor(call -> elapsed(Timeline.ticksPerMicro(call.type(0)))),
                function("-", "Adds the negated interval.")
                        .alias("date_subtract")
                        .takes(ANY_TIMESTAMP)
                        .takes(INTERVAL)
                        .returnsTypeOf(0)
                        .ordered(DateArithmetic::shiftOrder)
                        .inZone(call -> zoneUse(call, 1, "date_subtract"))
                        .kernelFor(call -> shift(call.result(), 0, -1)),
                function("date_subtract", "Adds the negated interval in a zone.")
                        .takes(TIMESTAMPTZ, INTERVAL, VARCHAR)
                        .returns(TIMESTAMPTZ)
                        .nearlyIncreasingIn(0, 2, call -> shiftOrder(call, 0) == Monotonicity.INCREASING)
                        .kernelFor(call -> shiftInZone(call, 0, -1)),
                function("-", "The time between.")
                        .takes(TIME, TIME)
                        .returns(INTERVAL)
                        .neverFails()
                        .kernel(elapsed(1)),
                function("-", "An earlier time, wrapping at midnight.")
                        .takes(TIME, INTERVAL)
                        .returns(TIME)
                        .neverFails()
                        .kernel(combineLongs((time, micros) -> turnClock(time, micros, -1))));
    }

    private static long addDays(long day, long days) {
        return Timeline.dateExact(Math.addExact(day, days));
    }

    private static long turnClock(long time, long micros, int sign) {
        return Math.floorMod(time + sign * (micros % Interval.MICROS_PER_DAY), Interval.MICROS_PER_DAY);
    }

    /** Months break the order: a month after January 30 at noon is later than a month after January 31 at dawn. */
    private static Monotonicity shiftOrder(CallSite call, int argument) {
        Scalar other = call.constant(1 - argument);
        return other != null && other.type().equals(INTERVAL) && Interval.monthsOf(other.high()) == 0
                ? Monotonicity.INCREASING
                : Monotonicity.NONE;
    }

    private static Kernel shift(DataType type, int timestampArgument, long sign) {
        long ticksPerDay = Timeline.ticksPerDay(type);
        long signedTicksPerMicro = sign * Timeline.ticksPerMicro(type);
        return (arguments, selection, result) -> {
            long[] timestamps = longs(arguments[timestampArgument]);
            var intervals = (FixedVector) arguments[1 - timestampArgument];
            long[] results = longs(result);
            int[] rows = selection.rows();
            for (int i = 0; i < selection.count(); i++) {
                int row = rows[i];
                long months = sign * Interval.monthsOf(intervals.high(row));
                long days = sign * Interval.daysOf(intervals.high(row));
                if (months != 0) {
                    long day = Timeline.epochDay(timestamps[row], type.kind());
                    days += CivilCalendar.addMonths(day, months) - day;
                }
                long ticks = Math.multiplyExact(intervals.values()[row], signedTicksPerMicro);
                results[row] =
                        Math.addExact(Math.addExact(timestamps[row], Math.multiplyExact(days, ticksPerDay)), ticks);
            }
        };
    }

    /** Hours and less are the same in every zone. */
    private static ZoneUse zoneUse(CallSite call, int intervalArgument, String function) {
        Scalar interval = call.constant(intervalArgument);
        return interval != null && interval.high() == 0 ? ZoneUse.NONE : new ZoneUse.Passed(function);
    }

    private static Kernel shiftInZone(CallSite call, int instantArgument, long sign) {
        ParsedArgument<TimeZone> zones = ZoneArgument.last(call);
        return Kernels.longPerRow((in, row) -> {
            var intervals = (FixedVector) in[1 - instantArgument];
            return zones.at(in, row)
                    .add(
                            longs(in[instantArgument])[row],
                            sign * Interval.monthsOf(intervals.high(row)),
                            sign * Interval.daysOf(intervals.high(row)),
                            Math.multiplyExact(sign, intervals.values()[row]));
        });
    }

    private static Kernel elapsed(long ticksPerMicro) {
        return Kernels.perRow((arguments, row, result) -> {
            long micros = Math.subtractExact(longs(arguments[0])[row], longs(arguments[1])[row]) / ticksPerMicro;
            long days = Interval.highBits(0, (int) (micros / Interval.MICROS_PER_DAY));
            ((FixedVector) result).set(row, days, micros % Interval.MICROS_PER_DAY);
        });
    }
}
