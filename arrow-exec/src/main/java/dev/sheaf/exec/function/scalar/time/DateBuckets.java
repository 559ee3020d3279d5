package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.POINT;
import static dev.sheaf.exec.type.DataType.DATE;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.TIME;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.kernel.ZoneArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;

/** The functions that cut time into strides of any length. */
public final class DateBuckets {
    /** The origin of {@code time_bucket}: a Monday, in the first month of a year. */
    private static final long BUCKET_DAY = CivilCalendar.epochDay(2000, 1, 3);

    /** Text, but no constant that spells an origin or an offset. */
    private static final Parameter ZONE = new Parameter("VARCHAR", argument -> {
        if (!argument.type().equals(VARCHAR)) {
            return null;
        }
        Scalar text = argument.constant();
        boolean isOther = text != null
                && !text.isNull()
                && (Casts.converts(text, TIMESTAMP)
                        || (Casts.converts(text, INTERVAL) && text.asText().contains(" ")));
        return isOther ? null : VARCHAR;
    });

    private DateBuckets() {}

    public static List<Overload> functions() {
        return List.of(
                function("date_bin", "The start of the stride, counting strides from an origin or from 1970.")
                        .typed(PointTyping.binned("timestamp", TIMESTAMP))
                        .increasingIn(1)
                        .kernelFor(call -> longPerRow((in, row) -> Width.at(in, row, "date_bin")
                                .floor(longs(in[1])[row], in.length > 2 ? longs(in[2])[row] : 0, call.result()))),
                function("time_bucket", "As below, with the days and months of a zone.")
                        .takes(INTERVAL, TIMESTAMPTZ)
                        .takes(ZONE)
                        .returns(TIMESTAMPTZ)
                        .nearlyIncreasingIn(1, 2)
                        .kernelFor(DateBuckets::bucketsInZone),
                function(
                                "time_bucket",
                                "The start of the stride, counting from an origin or from Monday, 2000-01-03, in UTC."
                                        + " Months start on their first day.")
                        .typed(PointTyping.binned("point", DATE))
                        .increasingIn(1)
                        .kernelFor(call -> longPerRow((in, row) -> bucket(in, row, call.result()))),
                function("time_bucket", "The same, with every start later by an offset.")
                        .takes(INTERVAL)
                        .takes(POINT)
                        .takes(INTERVAL)
                        .returnsTypeOf(1)
                        .ordered(DateBuckets::orderWithOffset)
                        .kernelFor(call -> longPerRow((in, row) -> offsetBucket(in, row, call.result()))),
                function("time_bucket", "The same for a time, counting from midnight.")
                        .takes(INTERVAL, TIME)
                        .returns(TIME)
                        .kernel(longPerRow(
                                (in, row) -> Width.at(in, row, "time_bucket").floor(longs(in[1])[row], 0, TIME))));
    }

    /** Either whole months, or else {@code micros}. */
    private record Width(int months, long micros, boolean isWholeDays) {
        static Width at(FlatVector[] arguments, int row, String function) {
            var strides = (FixedVector) arguments[0];
            int months = Interval.monthsOf(strides.high(row));
            long time = strides.values()[row];
            long micros = Math.addExact(
                    Math.multiplyExact(Interval.MICROS_PER_DAY, Interval.daysOf(strides.high(row))), time);
            if (months == 0 ? micros <= 0 : months < 0 || micros != 0) {
                throw KernelErrors.data("The stride of " + function
                        + " must be greater than zero, and either whole months or without months: "
                        + TextForms.format(strides.get(row, INTERVAL)));
            }
            return new Width(months, micros, time == 0);
        }

        /** The last start at or before a timestamp. */
        long floor(long ticks, long origin, DataType type) {
            if (months == 0) {
                long stride = Math.multiplyExact(micros, Timeline.ticksPerMicro(type));
                return Math.subtractExact(ticks, Math.floorMod(Math.subtractExact(ticks, origin), stride));
            }
            long steps = Math.floorDiv(month(ticks, type) - month(origin, type), months);
            long start = addMonths(origin, steps * months, type);
            return start <= ticks ? start : addMonths(origin, (steps - 1) * months, type);
        }

        /** As {@link #floor}, but of the origin of months only the month counts. */
        long bucket(long ticks, long origin, DataType type) {
            long first = months == 0
                    ? origin
                    : Math.multiplyExact(CivilCalendar.firstDayOf(month(origin, type)), Timeline.ticksPerDay(type));
            return floor(ticks, first, type);
        }
    }

    private static long month(long ticks, DataType type) {
        return CivilCalendar.epochMonth(CivilCalendar.civil(Timeline.epochDay(ticks, type.kind())));
    }

    private static long addMonths(long ticks, long months, DataType type) {
        long day = Timeline.epochDay(ticks, type.kind());
        long days = months == 0 ? 0 : CivilCalendar.addMonths(day, months) - day;
        return Math.addExact(ticks, Math.multiplyExact(days, Timeline.ticksPerDay(type)));
    }

    /** A date is binned as its midnight. */
    private static long bucket(FlatVector[] arguments, int row, DataType type) {
        DataType binned = type.equals(DATE) ? TIMESTAMP : type;
        long scale = type.equals(DATE) ? Interval.MICROS_PER_DAY : 1;
        long origin =
                arguments.length > 2 ? longs(arguments[2])[row] * scale : BUCKET_DAY * Timeline.ticksPerDay(binned);
        long start = Width.at(arguments, row, "time_bucket").bucket(longs(arguments[1])[row] * scale, origin, binned);
        return scale == 1 ? start : Math.floorDiv(start, Interval.MICROS_PER_DAY);
    }

    private static long offsetBucket(FlatVector[] arguments, int row, DataType type) {
        DataType binned = type.equals(DATE) ? TIMESTAMP : type;
        long scale = type.equals(DATE) ? Interval.MICROS_PER_DAY : 1;
        var offsets = (FixedVector) arguments[2];
        long months = Interval.monthsOf(offsets.high(row));
        long ticks = Math.addExact(
                Math.multiplyExact(Timeline.ticksPerDay(binned), Interval.daysOf(offsets.high(row))),
                Math.multiplyExact(offsets.values()[row], Timeline.ticksPerMicro(binned)));
        long earlier = Math.subtractExact(addMonths(longs(arguments[1])[row] * scale, -months, binned), ticks);
        long start = Width.at(arguments, row, "time_bucket")
                .bucket(earlier, BUCKET_DAY * Timeline.ticksPerDay(binned), binned);
        return Math.floorDiv(Math.addExact(addMonths(start, months, binned), ticks), scale);
    }

    private static Monotonicity orderWithOffset(CallSite call, int argument) {
        Scalar offset = call.constant(2);
        return argument == 1 && offset != null && Interval.monthsOf(offset.high()) == 0
                ? Monotonicity.INCREASING
                : Monotonicity.NONE;
    }

    /** Days and months are those of the clocks. Hours are elapsed time, from the zone's midnight of the origin. */
    private static Kernel bucketsInZone(CallSite call) {
        ParsedArgument<TimeZone> zones = ZoneArgument.last(call);
        long origin = BUCKET_DAY * Interval.MICROS_PER_DAY;
        return longPerRow((in, row) -> {
            TimeZone zone = zones.at(in, row);
            Width stride = Width.at(in, row, "time_bucket");
            long instant = longs(in[1])[row];
            return stride.isWholeDays()
                    ? zone.instant(stride.bucket(zone.wallClock(instant), origin, TIMESTAMP))
                    : stride.bucket(instant, zone.instant(origin), TIMESTAMP);
        });
    }
}
