package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.ANY_TIMESTAMP;
import static dev.sheaf.exec.function.scalar.Parameter.POINT;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DATE;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.time.CalendarUnit;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;

/** The functions that cut time into units or strides. */
public final class DateBuckets {
    /** Months from January of year 0 to January 1970. */
    private static final long MONTHS_TO_EPOCH = 1970L * CivilCalendar.MONTHS_PER_YEAR;

    private static final long BUCKET_DAY = CivilCalendar.epochDay(2000, 1, 3);
    private static final long BUCKET_MONTH = CivilCalendar.epochMonth(CivilCalendar.civil(BUCKET_DAY));

    private static final Typing BINNED = new Typing("INTERVAL, timestamp[, timestamp]", "timestamp", arguments -> {
        if (arguments.size() < 2 || arguments.size() > 3 || !Coercions.isImplicit(arguments.getFirst(), INTERVAL)) {
            return null;
        }
        List<Argument> points = new ArrayList<>(arguments.subList(1, arguments.size()));
        points.add(Argument.of(TIMESTAMP));
        DataType type = Coercions.commonPoint(points);
        return type == null ? null : new Signature(List.of(INTERVAL, type, type).subList(0, arguments.size()), type);
    });

    private DateBuckets() {}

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
                        .kernelFor(DateBuckets::truncation),
                function("date_bin", "The start of the stride, counting strides from an origin or from 1970.")
                        .typed(BINNED)
                        .increasingIn(1)
                        .kernelFor(call -> longPerRow((in, row) -> bin(in, row, call.result()))),
                function(
                                "time_bucket",
                                "The start of the stride, counting from Monday, 2000-01-03, or in months from 2000.")
                        .takes(INTERVAL)
                        .takes(POINT)
                        .returnsTypeOf(1)
                        .increasingIn(1)
                        .kernelFor(call -> longPerRow((in, row) -> bucket(in, row, call.result()))),
                function("date_diff", "How many starts of the unit come after the first point, up to the second.")
                        .alias("datediff")
                        .takes(VARCHAR)
                        .takes(POINT, POINT)
                        .returns(BIGINT)
                        .kernelFor(DateBuckets::difference),
                function("last_day", "The last day of the month.")
                        .takes(POINT)
                        .returns(DATE)
                        .increasing()
                        .kernelFor(call -> lastDay(call.type(0).kind())));
    }

    private static ParsedArgument<CalendarUnit> units(CallSite call) {
        return ParsedArgument.of(call, 0, CalendarUnit::named);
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

    private static long firstDay(long day, CalendarUnit unit) {
        if (unit.months() == 0) {
            return unit == CalendarUnit.WEEK ? day + 1 - CivilCalendar.isoDayOfWeek(day) : day;
        }
        long month = CivilCalendar.epochMonth(CivilCalendar.civil(day));
        boolean startsInYearOne = unit == CalendarUnit.CENTURY || unit == CalendarUnit.MILLENNIUM;
        long sinceOrigin = month + MONTHS_TO_EPOCH - (startsInYearOne ? CivilCalendar.MONTHS_PER_YEAR : 0);
        return CivilCalendar.firstDayOf(month - Math.floorMod(sinceOrigin, unit.months()));
    }

    private static long bucket(FlatVector[] arguments, int row, DataType type) {
        var strides = (FixedVector) arguments[0];
        boolean isDate = type.equals(DATE);
        DataType binned = isDate ? TIMESTAMP : type;
        long perDay = Timeline.ticksPerDay(binned);
        long ticks = Math.multiplyExact(longs(arguments[1])[row], isDate ? perDay : 1);
        int months = Interval.monthsOf(strides.high(row));
        long start;
        if (months > 0 && Interval.daysOf(strides.high(row)) == 0 && strides.values()[row] == 0) {
            long month = CivilCalendar.epochMonth(CivilCalendar.civil(Math.floorDiv(ticks, perDay)));
            start = Math.multiplyExact(
                    CivilCalendar.firstDayOf(month - Math.floorMod(month - BUCKET_MONTH, months)), perDay);
        } else {
            start = floor(ticks, BUCKET_DAY * perDay, stride(strides, row, binned, "time_bucket"));
        }
        return isDate ? Math.floorDiv(start, perDay) : start;
    }

    private static long bin(FlatVector[] arguments, int row, DataType type) {
        long origin = arguments.length > 2 ? longs(arguments[2])[row] : 0;
        return floor(longs(arguments[1])[row], origin, stride((FixedVector) arguments[0], row, type, "date_bin"));
    }

    private static long stride(FixedVector strides, int row, DataType type, String function) {
        long high = strides.high(row);
        long micros = Math.addExact(
                Math.multiplyExact(Interval.MICROS_PER_DAY, Interval.daysOf(high)), strides.values()[row]);
        if (Interval.monthsOf(high) != 0 || micros <= 0) {
            throw KernelErrors.data(
                    "The stride of " + function + " must be greater than zero, and without months or years: "
                            + TextForms.format(strides.get(row, INTERVAL)));
        }
        return Math.multiplyExact(micros, Timeline.ticksPerMicro(type));
    }

    private static long floor(long ticks, long origin, long stride) {
        return Math.subtractExact(ticks, Math.floorMod(Math.subtractExact(ticks, origin), stride));
    }

    private static Kernel difference(CallSite call) {
        ParsedArgument<CalendarUnit> units = units(call);
        TypeKind startKind = call.type(1).kind();
        TypeKind endKind = call.type(2).kind();
        return longPerRow((arguments, row) -> {
            CalendarUnit unit = units.at(arguments, row);
            long start = ordinal(longs(arguments[1])[row], startKind, unit);
            long difference = Math.subtractExact(ordinal(longs(arguments[2])[row], endKind, unit), start);
            return unit == CalendarUnit.WEEK ? difference / unit.days() : difference;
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

    private static Kernel lastDay(TypeKind kind) {
        return Kernels.mapLong(ticks -> {
            long month = CivilCalendar.epochMonth(CivilCalendar.civil(Timeline.epochDay(ticks, kind)));
            return Timeline.dateExact(CivilCalendar.firstDayOf(month + 1) - 1);
        });
    }
}
