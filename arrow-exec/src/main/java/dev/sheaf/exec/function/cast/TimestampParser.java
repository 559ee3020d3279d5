package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.time.ZoneNames;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FlatVector;

/**
 * Reads {@code year-month-day[ (BC)][ hour:minute[:second[.fraction]][ zone]]}, with a space or a {@code T} before the
 * time. The target keeps the parts that it has a place for, so only TIMESTAMPTZ heeds the zone.
 */
final class TimestampParser implements RowCast {
    private static final long INVALID = Long.MIN_VALUE;
    private static final int MIN_YEAR_DIGITS = 3;
    private static final int MAX_YEAR_DIGITS = 7;
    private static final int FRACTION_DIGITS = 9;
    private static final int MAX_OFFSET_HOURS = 18;

    private final DataType to;
    private final TimeZone unstated;
    private final TextCursor cursor = new TextCursor();
    private boolean sawZone;

    /** {@code unstated} is the zone of text that names none. */
    TimestampParser(DataType to, TimeZone unstated) {
        this.unstated = unstated;
        this.to = to;
    }

    /** Whether a text constant is a point in time with an offset or a zone. */
    static boolean namesInstant(Scalar text) {
        var parser = new TimestampParser(DataType.TIMESTAMPTZ, TimeZone.UTC);
        FlatVector result = FlatVector.allocate(DataType.TIMESTAMPTZ, 1, MemoryReservation.unbudgeted());
        return parser.convert(new ConstantVector(text).base(), 0, result) && parser.sawZone;
    }

    @Override
    public boolean convert(FlatVector source, int row, FlatVector result) {
        cursor.open(source, row);
        long day = readDate();
        boolean isTime = to.kind() == TypeKind.TIME;
        if (day == INVALID && isTime) {
            day = 0;
            cursor.open(source, row);
        }
        long nanos = isTime || cursor.accept('T') || cursor.atDigit() ? readTime() : 0;
        if (day == INVALID || nanos == INVALID) {
            return false;
        }
        long offset = readOffset(day * Timeline.SECONDS_PER_DAY + nanos / Timeline.NANOS_PER_SECOND);
        if (offset == INVALID || !cursor.atEnd()) {
            return false;
        }
        try {
            Kernels.longs(result)[row] = ticks(day, nanos, offset);
            return true;
        } catch (ArithmeticException _) {
            return false;
        }
    }

    private long ticks(long day, long nanos, long offsetSeconds) {
        long micros = nanos / Timeline.NANOS_PER_MICRO;
        return switch (to.kind()) {
            case DATE -> day;
            case TIME -> micros;
            case TIMESTAMP_NS -> Timeline.ticksExact(day, nanos, Timeline.NANOS_PER_DAY);
            case TIMESTAMPTZ ->
                Timeline.ticksExact(day, micros - offsetSeconds * Timeline.MICROS_PER_SECOND, Interval.MICROS_PER_DAY);
            default -> Timeline.ticksExact(day, micros, Interval.MICROS_PER_DAY);
        };
    }

    private long readDate() {
        int sign = cursor.sign();
        int start = cursor.position();
        long year = cursor.number(MAX_YEAR_DIGITS);
        // A shorter first number may well be a day or a month.
        if (cursor.position() - start < MIN_YEAR_DIGITS) {
            return INVALID;
        }
        long month = cursor.accept('-') || cursor.accept('/') ? cursor.number(2) : -1;
        long day = cursor.accept('-') || cursor.accept('/') ? cursor.number(2) : -1;
        if (cursor.atDigit()) {
            return INVALID;
        }
        cursor.skipSpaces();
        if (cursor.accept('(')) {
            if (sign != 0 || year == 0 || !(cursor.accept('B') && cursor.accept('C') && cursor.accept(')'))) {
                return INVALID;
            }
            year = 1 - year;
            cursor.skipSpaces();
        } else if (sign < 0) {
            year = -year;
        }
        return CivilCalendar.exists(year, month, day) ? CivilCalendar.epochDay(year, month, day) : INVALID;
    }

    /** Nanoseconds since midnight. */
    private long readTime() {
        long hour = cursor.number(2);
        long minute = cursor.accept(':') ? cursor.number(2) : -1;
        boolean hasSeconds = cursor.accept(':');
        long second = hasSeconds ? cursor.number(2) : 0;
        if ((hour | minute | second) < 0 || minute >= 60 || second >= 60) {
            return INVALID;
        }
        long nanos = 0;
        if (hasSeconds && cursor.accept('.')) {
            for (int place = 0; place < FRACTION_DIGITS; place++) {
                nanos = 10 * nanos + (cursor.atDigit() ? cursor.digit() : 0);
            }
            while (cursor.atDigit()) {
                cursor.digit();
            }
        }
        nanos += ((hour * 60 + minute) * 60 + second) * Timeline.NANOS_PER_SECOND;
        // 24:00 is the next midnight, which a TIME cannot tell from this one.
        long latest = to.kind() == TypeKind.TIME ? Timeline.NANOS_PER_DAY - 1 : Timeline.NANOS_PER_DAY;
        return nanos <= latest ? nanos : INVALID;
    }

    /** Seconds ahead of UTC, from {@code Z}, {@code +05:30}, {@code -0800} or a zone's name. */
    private long readOffset(long localSecond) {
        cursor.skipSpaces();
        sawZone = !cursor.atEnd();
        int sign = cursor.sign();
        if (sign != 0) {
            long hours = cursor.number(2);
            long minutes = cursor.accept(':') || cursor.atDigit() ? cursor.number(2) : 0;
            long seconds = cursor.accept(':') ? cursor.number(2) : 0;
            boolean isValid =
                    (hours | minutes | seconds) >= 0 && hours <= MAX_OFFSET_HOURS && minutes < 60 && seconds < 60;
            return isValid ? sign * ((hours * 60 + minutes) * 60 + seconds) : INVALID;
        }
        if (cursor.atEnd()) {
            return unstated.offsetAtReading(localSecond);
        }
        String name = cursor.rest();
        if (name.equalsIgnoreCase("Z")) {
            return 0;
        }
        TimeZone zone = ZoneNames.findByName(name);
        return zone == null ? INVALID : zone.offsetAtReading(localSecond);
    }
}
