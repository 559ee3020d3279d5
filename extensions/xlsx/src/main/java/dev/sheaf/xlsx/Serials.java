package dev.sheaf.xlsx;

import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times as a sheet holds them: days since 1899-12-30, or since 1904-01-01. In the first system the days
 * before March 1900 are one lower, because it counts a 29 February 1900.
 *
 * <p>A double has about a microsecond to spare there, and formulas use that up, so a serial is read to the millisecond.
 * One with more digits than a double prints is exact. Microseconds are written that way.
 */
final class Serials {
    private static final long ZERO_OF_1900 = CivilCalendar.epochDay(1899, 12, 30);
    private static final long ZERO_OF_1904 = CivilCalendar.epochDay(1904, 1, 1);
    private static final long END = CivilCalendar.epochDay(10_000, 1, 1);
    private static final int FALSE_LEAP_DAY = 60;
    private static final int DIGITS_OF_DOUBLE = 17;
    private static final int EXACT_PLACES = 30;
    private static final long MICROS_PER_MILLI = 1000;
    private static final long MILLIS_PER_DAY = Interval.MICROS_PER_DAY / MICROS_PER_MILLI;
    private static final BigDecimal MICROS_PER_DAY = BigDecimal.valueOf(Interval.MICROS_PER_DAY);

    private Serials() {}

    /** Null if no date or time has that number. Nothing that the format hides is dropped. */
    static @Nullable Scalar read(BigDecimal serial, NumberFormat format, boolean countsFrom1904) {
        double days = serial.doubleValue();
        long zero = countsFrom1904 ? ZERO_OF_1904 : ZERO_OF_1900;
        if (Math.abs(days) >= END - zero) {
            return null;
        }
        long micros = serial.precision() > DIGITS_OF_DOUBLE && serial.scale() <= EXACT_PLACES
                ? serial.multiply(MICROS_PER_DAY)
                        .setScale(0, RoundingMode.HALF_UP)
                        .longValue()
                : Math.round(days * (double) MILLIS_PER_DAY) * MICROS_PER_MILLI;
        long day = Math.floorDiv(micros, Interval.MICROS_PER_DAY);
        if (format == NumberFormat.DURATION) {
            return Scalar.ofInterval(new Interval(0, 0, micros));
        }
        if (day == 0 && (format == NumberFormat.TIME || !countsFrom1904)) {
            return format == NumberFormat.DATE ? null : Scalar.ofLong(DataType.TIME, micros);
        }
        if (day < 0 || (day == FALSE_LEAP_DAY && !countsFrom1904)) {
            return null;
        }
        long epochDay = zero + day + (day < FALSE_LEAP_DAY && !countsFrom1904 ? 1 : 0);
        long time = micros % Interval.MICROS_PER_DAY;
        return format == NumberFormat.DATE && time == 0
                ? Scalar.ofLong(DataType.DATE, epochDay)
                : Scalar.ofLong(DataType.TIMESTAMP, epochDay * Interval.MICROS_PER_DAY + time);
    }

    /** Null before March 1900, on whose days programs disagree, and after the last millisecond of 9999. */
    static @Nullable Number ofTimestamp(long micros) {
        long day = Math.floorDiv(micros, Interval.MICROS_PER_DAY);
        return day - ZERO_OF_1900 > FALSE_LEAP_DAY && micros <= END * Interval.MICROS_PER_DAY - MICROS_PER_MILLI
                ? ofTime(micros - ZERO_OF_1900 * Interval.MICROS_PER_DAY)
                : null;
    }

    static Number ofTime(long micros) {
        if (micros % MICROS_PER_MILLI != 0) {
            return BigDecimal.valueOf(micros).divide(MICROS_PER_DAY, EXACT_PLACES, RoundingMode.HALF_UP);
        }
        long millis = micros / MICROS_PER_MILLI;
        return (double) millis / (double) MILLIS_PER_DAY;
    }
}
