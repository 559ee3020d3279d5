package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.kernel.Kernels.doubleAt;
import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.mapLong;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.ANY_TIMESTAMP;
import static dev.sheaf.exec.function.scalar.Parameter.POINT;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BOOLEAN;
import static dev.sheaf.exec.type.DataType.DATE;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.TIME;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;
import static dev.sheaf.exec.type.DataType.TIMESTAMP_NS;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.kernel.KernelErrors;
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
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.Locale;

/** The functions that convert points in time from and to numbers and other zones. */
public final class DateConversions {
    private static final long MICROS_PER_MILLI = 1000;

    private static final Parameter SPAN = new Parameter(
            "INTERVAL or TIME",
            argument -> argument.type().equals(INTERVAL) || argument.type().equals(TIME) ? argument.type() : null);

    private DateConversions() {}

    public static List<Overload> making() {
        return List.of(
                function("make_date", "From year, month and day.")
                        .takes(BIGINT, BIGINT, BIGINT)
                        .returns(DATE)
                        .kernel(longPerRow(DateConversions::makeDate)),
                function("make_date", "From days since 1970.")
                        .alias("to_date")
                        .takes(BIGINT)
                        .returns(DATE)
                        .increasing()
                        .kernel(mapLong(Timeline::dateExact)),
                function("make_time", "From hour, minute and second.")
                        .takes(BIGINT, BIGINT, DOUBLE)
                        .returns(TIME)
                        .kernel(longPerRow((in, row) -> makeTime(in, 0, row))),
                function("make_timestamp", "From year, month, day, hour, minute and second.")
                        .takes(BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE)
                        .returns(TIMESTAMP)
                        .kernel(longPerRow(DateConversions::makeTimestamp)),
                function("make_timestamptz", "The same, on the clocks of a zone or of the session.")
                        .takes(BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE)
                        .optionally(VARCHAR)
                        .returns(TIMESTAMPTZ)
                        .inZone(call -> call.type(call.arguments().size() - 1).equals(VARCHAR)
                                ? ZoneUse.NONE
                                : new ZoneUse.Passed("make_timestamptz"))
                        .kernelFor(DateConversions::makeInstant),
                function("make_timestamptz", "From microseconds since 1970.")
                        .takes(BIGINT)
                        .returns(TIMESTAMPTZ)
                        .neverFails()
                        .increasing()
                        .kernel(Kernels::copy),
                function("make_timestamp_ns", "From nanoseconds since 1970.")
                        .alias("to_timestamp_nanos")
                        .takes(BIGINT)
                        .returns(TIMESTAMP_NS)
                        .neverFails()
                        .increasing()
                        .kernel(Kernels::copy),
                function("make_timestamp_ms", "From milliseconds since 1970.")
                        .alias("to_timestamp_millis")
                        .takes(BIGINT)
                        .returns(TIMESTAMP)
                        .increasing()
                        .kernel(mapLong(millis -> Math.multiplyExact(millis, MICROS_PER_MILLI))),
                function("from_unixtime", "From whole seconds since 1970.")
                        .alias("to_timestamp_seconds")
                        .takes(BIGINT)
                        .returns(TIMESTAMP)
                        .increasing()
                        .kernel(mapLong(seconds -> Math.multiplyExact(seconds, Timeline.MICROS_PER_SECOND))),
                function("make_timestamp", "From microseconds since 1970.")
                        .alias("to_timestamp_micros")
                        .takes(BIGINT)
                        .returns(TIMESTAMP)
                        .neverFails()
                        .increasing()
                        .kernel(Kernels::copy),
                function("to_timestamp", "From seconds since 1970.")
                        .takes(DOUBLE)
                        .returns(TIMESTAMPTZ)
                        .increasing()
                        .kernel(mapLong(
                                bits -> micros(Double.longBitsToDouble(bits), CalendarUnit.SECOND, TIMESTAMPTZ))));
    }

    public static List<Overload> functions() {
        return List.of(
                function("epoch_ms", "The milliseconds since 1970, rounded.")
                        .takes(ANY_TIMESTAMP)
                        .returns(BIGINT)
                        .neverFails()
                        .increasing()
                        .kernelFor(call -> sinceEpoch(call.type(0), MICROS_PER_MILLI)),
                function("epoch_ms", "From milliseconds since 1970.")
                        .takes(BIGINT)
                        .returns(TIMESTAMP)
                        .increasing()
                        .kernel(mapLong(millis -> Math.multiplyExact(millis, MICROS_PER_MILLI))),
                function("epoch_us", "The microseconds since 1970.")
                        .takes(ANY_TIMESTAMP)
                        .returns(BIGINT)
                        .neverFails()
                        .increasing()
                        .kernelFor(call -> sinceEpoch(call.type(0), 1)),
                function("epoch_ns", "The nanoseconds since 1970.")
                        .takes(ANY_TIMESTAMP)
                        .returns(BIGINT)
                        .increasing()
                        .kernelFor(call -> mapLong(ticks -> Math.multiplyExact(
                                ticks, Timeline.NANOS_PER_MICRO / Timeline.ticksPerMicro(call.type(0))))),
                function("epoch_ms", "The milliseconds in an interval, or since midnight.")
                        .takes(SPAN)
                        .returns(BIGINT)
                        .kernel(longPerRow((in, row) -> spanMicros(in[0], row) / MICROS_PER_MILLI)),
                function("epoch_us", "The microseconds in an interval, or since midnight.")
                        .takes(SPAN)
                        .returns(BIGINT)
                        .kernel(longPerRow((in, row) -> spanMicros(in[0], row))),
                function("epoch_ns", "The nanoseconds in an interval, or since midnight.")
                        .takes(SPAN)
                        .returns(BIGINT)
                        .kernel(longPerRow(
                                (in, row) -> Math.multiplyExact(spanMicros(in[0], row), Timeline.NANOS_PER_MICRO))),
                function("to_unixtime", "The whole seconds since 1970.")
                        .takes(ANY_TIMESTAMP)
                        .returns(BIGINT)
                        .neverFails()
                        .increasing()
                        .kernelFor(call -> mapLong(ticks -> Math.floorDiv(
                                ticks, Timeline.MICROS_PER_SECOND * Timeline.ticksPerMicro(call.type(0))))),
                function("timezone", "`x AT TIME ZONE zone`: from an instant to the zone's wall clock, or back.")
                        .takes(VARCHAR)
                        .takes(ANY_TIMESTAMP)
                        .returns("timestamp", in -> in.getLast().type().equals(TIMESTAMPTZ) ? TIMESTAMP : TIMESTAMPTZ)
                        .failsIf(call -> ZoneArgument.at(call, 0).canFail(call))
                        .nearlyIncreasingIn(1, 0)
                        .kernelFor(DateConversions::atTimeZone),
                function("to_local_time", "The wall clock of the session's zone, as a cast to TIMESTAMP gives it.")
                        .takes(ANY_TIMESTAMP)
                        .returns(
                                "timestamp",
                                in -> in.getFirst().type().equals(TIMESTAMPTZ)
                                        ? TIMESTAMP
                                        : in.getFirst().type())
                        .neverFails()
                        .increasing()
                        .inZone(ZoneUse.WALL_CLOCK)
                        .kernel(Kernels::copy),
                function("isfinite", "True, since no date or timestamp is infinite.")
                        .takes(POINT)
                        .returns(BOOLEAN)
                        .neverFails()
                        .kernel(mapLong(_ -> 1)),
                function("isinf", "False, for the same reason.")
                        .takes(POINT)
                        .returns(BOOLEAN)
                        .neverFails()
                        .kernel(mapLong(_ -> 0)));
    }

    private static long makeTimestamp(FlatVector[] arguments, int row) {
        return Timeline.ticksExact(makeDate(arguments, row), makeTime(arguments, 3, row), Interval.MICROS_PER_DAY);
    }

    private static Kernel makeInstant(CallSite call) {
        if (!call.type(call.arguments().size() - 1).equals(VARCHAR)) {
            return longPerRow(DateConversions::makeTimestamp);
        }
        ParsedArgument<TimeZone> zones = ZoneArgument.last(call);
        return longPerRow((in, row) -> zones.at(in, row).instant(makeTimestamp(in, row)));
    }

    /** A month counts 30 days. */
    private static long spanMicros(FlatVector spans, int row) {
        var bits = (FixedVector) spans;
        long high = bits.isWide() ? bits.high(row) : 0;
        long days = (long) Interval.monthsOf(high) * Interval.DAYS_PER_MONTH + Interval.daysOf(high);
        return Math.addExact(Math.multiplyExact(days, Interval.MICROS_PER_DAY), bits.values()[row]);
    }

    private static long makeDate(FlatVector[] arguments, int row) {
        long year = longs(arguments[0])[row];
        long month = longs(arguments[1])[row];
        long day = longs(arguments[2])[row];
        if (!CivilCalendar.exists(year, month, day)) {
            throw KernelErrors.data("The date is out of range: " + year + "-" + month + "-" + day);
        }
        return CivilCalendar.epochDay(year, month, day);
    }

    private static long makeTime(FlatVector[] arguments, int first, int row) {
        long hour = longs(arguments[first])[row];
        long minute = longs(arguments[first + 1])[row];
        double second = doubleAt(arguments[first + 2], row);
        long micros = Math.round(second * Timeline.MICROS_PER_SECOND);
        boolean isValid = hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0;
        if (!isValid || micros >= Timeline.MICROS_PER_MINUTE) {
            throw KernelErrors.data("The time is out of range: " + hour + ":" + minute + ":" + second);
        }
        return hour * Timeline.MICROS_PER_HOUR + minute * Timeline.MICROS_PER_MINUTE + micros;
    }

    /** So many units as the nearest whole microseconds, which are to be a {@code type}. */
    static long micros(double count, CalendarUnit unit, DataType type) {
        double micros = Math.rint(count * (double) unit.micros());
        if (Double.isNaN(micros) || Math.abs(micros) >= 0x1p63) {
            throw KernelErrors.overflow(count + " " + unit.name().toLowerCase(Locale.ROOT) + "s", type);
        }
        return (long) micros;
    }

    private static Kernel sinceEpoch(DataType type, long microsPerUnit) {
        long ticksPerUnit = microsPerUnit * Timeline.ticksPerMicro(type);
        return mapLong(ticks -> Timeline.rounded(ticks, ticksPerUnit));
    }

    private static Kernel atTimeZone(CallSite call) {
        ParsedArgument<TimeZone> zones = ZoneArgument.at(call, 0);
        DataType type = call.type(1);
        boolean isInstant = type.equals(TIMESTAMPTZ);
        return longPerRow((in, row) -> {
            long micros = Timeline.micros(longs(in[1])[row], type);
            return isInstant
                    ? zones.at(in, row).wallClock(micros)
                    : zones.at(in, row).instant(micros);
        });
    }
}
