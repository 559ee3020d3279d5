package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.kernel.Kernels.doubleAt;
import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.mapLong;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.ANY_TIMESTAMP;
import static dev.sheaf.exec.function.scalar.Parameter.POINT;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DATE;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.TIME;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.time.ZoneNames;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** The functions that convert points in time from and to numbers, text and other zones. */
public final class DateConversions {
    private static final long MICROS_PER_MILLI = 1000;

    private DateConversions() {}

    public static List<Overload> functions() {
        return List.of(
                function("make_date", "From year, month and day.")
                        .takes(BIGINT, BIGINT, BIGINT)
                        .returns(DATE)
                        .kernel(longPerRow(DateConversions::makeDate)),
                function("make_time", "From hour, minute and second.")
                        .takes(BIGINT, BIGINT, DOUBLE)
                        .returns(TIME)
                        .kernel(longPerRow((in, row) -> makeTime(in, 0, row))),
                function("make_timestamp", "From year, month, day, hour, minute and second.")
                        .takes(BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE)
                        .returns(TIMESTAMP)
                        .kernel(longPerRow((in, row) ->
                                Timeline.ticksExact(makeDate(in, row), makeTime(in, 3, row), Interval.MICROS_PER_DAY))),
                function("make_timestamp", "From microseconds since 1970.")
                        .takes(BIGINT)
                        .returns(TIMESTAMP)
                        .neverFails()
                        .increasing()
                        .kernel(Kernels::copy),
                function("to_timestamp", "From seconds since 1970.")
                        .takes(DOUBLE)
                        .returns(TIMESTAMPTZ)
                        .increasing()
                        .kernel(mapLong(bits -> secondsToMicros(Double.longBitsToDouble(bits)))),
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
                function("timezone", "`x AT TIME ZONE zone`: from an instant to the zone's wall clock, or back.")
                        .takes(VARCHAR)
                        .takes(ANY_TIMESTAMP)
                        .returns("timestamp", in -> in.getLast().type().equals(TIMESTAMPTZ) ? TIMESTAMP : TIMESTAMPTZ)
                        .kernelFor(DateConversions::atTimeZone),
                function("strftime", "As text, in a format of `%` codes.")
                        .takes(POINT)
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .failsIf(call -> ParsedArgument.of(call, 1, TimeFormat::forPrinting)
                                .canFail(call))
                        .kernelFor(call -> print(call, TimeFormat::forPrinting)),
                function("strptime", "From text, in a format of `%` codes. With `%z` or `%Z` it is a TIMESTAMPTZ.")
                        .takes(VARCHAR, VARCHAR)
                        .returns("timestamp", DateConversions::parsedType)
                        .kernelFor(DateConversions::strptime),
                function("try_strptime", "As `strptime`, but NULL for text that does not fit the format.")
                        .takes(VARCHAR, VARCHAR)
                        .returns("timestamp", DateConversions::parsedType)
                        .seesNulls()
                        .kernelFor(DateConversions::tryStrptime),
                function("to_char", "As text, in a format of PostgreSQL's codes.")
                        .takes(POINT)
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .kernelFor(call -> print(call, format -> TimeFormat.forPrinting(NamedCodes.translate(format)))),
                function("dayname", "The English name of the day of the week.")
                        .takes(POINT)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernelFor(call -> print(call.type(0), "%A")),
                function("monthname", "The English name of the month.")
                        .takes(POINT)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernelFor(call -> print(call.type(0), "%B")));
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

    private static long secondsToMicros(double seconds) {
        double micros = Math.rint(seconds * Timeline.MICROS_PER_SECOND);
        if (Double.isNaN(micros) || Math.abs(micros) >= 0x1p63) {
            throw KernelErrors.overflow(seconds + " seconds", TIMESTAMPTZ);
        }
        return (long) micros;
    }

    private static Kernel sinceEpoch(DataType type, long microsPerUnit) {
        long ticksPerUnit = microsPerUnit * Timeline.ticksPerMicro(type);
        return mapLong(ticks -> Timeline.rounded(ticks, ticksPerUnit));
    }

    private static Kernel atTimeZone(CallSite call) {
        ParsedArgument<ZoneRules> zones = ParsedArgument.of(call, 0, ZoneNames::named);
        boolean isInstant = call.type(1).equals(TIMESTAMPTZ);
        long ticksPerMicro = Timeline.ticksPerMicro(call.type(1));
        return longPerRow((arguments, row) -> {
            ZoneRules zone = zones.at(arguments, row);
            long micros = Timeline.rounded(longs(arguments[1])[row], ticksPerMicro);
            long second = Math.floorDiv(micros, Timeline.MICROS_PER_SECOND);
            long shift =
                    isInstant ? ZoneNames.offsetAtInstant(zone, second) : -ZoneNames.offsetAtWallClock(zone, second);
            return Math.addExact(micros, shift * Timeline.MICROS_PER_SECOND);
        });
    }

    private static Kernel print(CallSite call, Function<String, TimeFormat> compiler) {
        ParsedArgument<TimeFormat> formats = ParsedArgument.of(call, 1, compiler);
        return Kernels.textPerRow((in, row) -> formats.at(in, row).print(longs(in[0])[row], call.type(0)));
    }

    private static Kernel print(DataType type, String codes) {
        TimeFormat format = TimeFormat.forPrinting(codes);
        return Kernels.textPerRow((in, row) -> format.print(longs(in[0])[row], type));
    }

    private static DataType parsedType(List<Argument> arguments) {
        Scalar format = arguments.getLast().constant();
        try {
            return format != null
                            && !format.isNull()
                            && TimeFormat.forParsing(format.asText()).namesInstant()
                    ? TIMESTAMPTZ
                    : TIMESTAMP;
        } catch (SheafException _) {
            // A bad format fails when a row reaches it.
            return TIMESTAMP;
        }
    }

    private static Kernel tryStrptime(CallSite call) {
        ParsedArgument<TimeFormat> formats = ParsedArgument.of(call, 1, TimeFormat::forParsing);
        return Kernels.perRow((in, row, result) -> {
            if (in[0].isNull(row) || in[1].isNull(row)) {
                result.setNull(row);
                return;
            }
            OptionalLong micros = formats.at(in, row).tryParse(Kernels.textAt(in[0], row));
            if (micros.isPresent()) {
                longs(result)[row] = micros.getAsLong();
            } else {
                result.setNull(row);
            }
        });
    }

    private static Kernel strptime(CallSite call) {
        ParsedArgument<TimeFormat> formats = ParsedArgument.of(call, 1, TimeFormat::forParsing);
        return longPerRow((in, row) -> formats.at(in, row).parse(Kernels.textAt(in[0], row)));
    }
}
