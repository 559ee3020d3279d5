package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.time.CivilCalendar.civil;
import static dev.sheaf.exec.time.CivilCalendar.year;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.time.CalendarUnit;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What EXTRACT can take from a date, a timestamp, a time or an interval. */
enum DateField {
    MILLENNIUM,
    CENTURY,
    DECADE,
    YEAR,
    QUARTER,
    MONTH,
    DAY,
    WEEK,
    ISOYEAR,
    DOW,
    ISODOW,
    DOY,
    HOUR,
    MINUTE,
    SECOND,
    MILLISECOND,
    MICROSECOND,
    NANOSECOND,
    EPOCH,
    ERA,
    YEARWEEK,
    JULIAN,
    TIMEZONE,
    TIMEZONE_HOUR,
    TIMEZONE_MINUTE;

    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

    static DateField named(String name) {
        CalendarUnit unit = CalendarUnit.find(name);
        String upperCase = unit == null ? name.toUpperCase(Locale.ROOT) : unit.name();
        for (DateField field : values()) {
            if (field.name().equals(upperCase)) {
                return field;
            }
        }
        return switch (upperCase) {
            case "DAYOFMONTH" -> DAY;
            case "DAYOFWEEK", "WEEKDAY" -> DOW;
            case "DAYOFYEAR" -> DOY;
            case "WEEKOFYEAR" -> WEEK;
            case "NANOSECONDS", "NS" -> NANOSECOND;
            case "JD" -> JULIAN;
            default -> {
                List<String> names = Stream.of(values()).map(DateField::label).toList();
                throw new SheafException(
                        ErrorKind.INVALID, "Unknown date field \"" + name + "\"" + Suggestions.hint(name, names));
            }
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Seconds and milliseconds are the microseconds of the minute, under a scale that shows them with a fraction. */
    DataType type() {
        return switch (this) {
            case SECOND -> DataType.decimal(8, 6);
            case MILLISECOND -> DataType.decimal(8, 3);
            case EPOCH, JULIAN -> DataType.DOUBLE;
            default -> DataType.BIGINT;
        };
    }

    boolean appliesTo(DataType type) {
        return switch (this) {
            case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND, NANOSECOND, EPOCH -> true;
            case WEEK, ISOYEAR, DOW, ISODOW, DOY, ERA, YEARWEEK, JULIAN, TIMEZONE, TIMEZONE_HOUR, TIMEZONE_MINUTE ->
                Timeline.isPoint(type);
            default -> type.kind() != TypeKind.TIME;
        };
    }

    /** Whether it never starts over as time goes on. */
    boolean keepsOrder() {
        return switch (this) {
            case MILLENNIUM, CENTURY, DECADE, YEAR, ISOYEAR, EPOCH, ERA, JULIAN -> true;
            default -> false;
        };
    }

    /** Whether it is about the offset from UTC, and not about what the clocks show. */
    boolean isOfOffset() {
        return this == TIMEZONE || this == TIMEZONE_HOUR || this == TIMEZONE_MINUTE;
    }

    /** The stored bits of the field of an instant in a zone. */
    long ofInstant(long instant, TimeZone zone) {
        return switch (this) {
            case TIMEZONE -> zone.offsetAt(instant);
            case TIMEZONE_HOUR -> zone.offsetAt(instant) / 3600;
            case TIMEZONE_MINUTE -> zone.offsetAt(instant) / 60 % 60;
            case EPOCH -> ofPoint(instant, TypeKind.TIMESTAMP);
            default -> ofPoint(zone.wallClock(instant), TypeKind.TIMESTAMP);
        };
    }

    /** The stored bits of the field of a point in time, or of a time. */
    long ofPoint(long ticks, TypeKind kind) {
        long epochDay = Timeline.epochDay(ticks, kind);
        long microOfDay = Timeline.microOfDay(ticks, kind);
        return switch (this) {
            case MILLENNIUM -> ordinal(year(civil(epochDay)), 1000);
            case CENTURY -> ordinal(year(civil(epochDay)), 100);
            case DECADE -> Math.floorDiv(year(civil(epochDay)), 10);
            case YEAR -> year(civil(epochDay));
            case QUARTER -> (CivilCalendar.month(civil(epochDay)) + 2) / 3;
            case MONTH -> CivilCalendar.month(civil(epochDay));
            case DAY -> CivilCalendar.day(civil(epochDay));
            case WEEK -> CivilCalendar.isoWeek(epochDay);
            case ISOYEAR -> CivilCalendar.isoYear(epochDay);
            case DOW -> CivilCalendar.isoDayOfWeek(epochDay) % CivilCalendar.DAYS_PER_WEEK;
            case ISODOW -> CivilCalendar.isoDayOfWeek(epochDay);
            case DOY -> CivilCalendar.dayOfYear(epochDay);
            case EPOCH -> seconds(epochDay * Timeline.SECONDS_PER_DAY, microOfDay);
            case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND -> ofClock(microOfDay);
            case NANOSECOND ->
                ofClock(microOfDay)
                        + (kind == TypeKind.TIMESTAMP_NS ? Math.floorMod(ticks, Timeline.NANOS_PER_MICRO) : 0);
            case ERA -> year(civil(epochDay)) > 0 ? 1 : 0;
            case YEARWEEK -> {
                long year = CivilCalendar.isoYear(epochDay);
                yield 100 * year + (year > 0 ? 1 : -1) * CivilCalendar.isoWeek(epochDay);
            }
            case JULIAN ->
                Double.doubleToRawLongBits((double) (epochDay + JULIAN_DAY_OF_EPOCH)
                        + (double) microOfDay / (double) Interval.MICROS_PER_DAY);
            case TIMEZONE, TIMEZONE_HOUR, TIMEZONE_MINUTE -> 0;
        };
    }

    /** The stored bits of the field of an interval. Its epoch counts a year as 365.25 days, and a month as 30. */
    long ofInterval(long months, long days, long micros) {
        long years = months / CivilCalendar.MONTHS_PER_YEAR;
        long month = months % CivilCalendar.MONTHS_PER_YEAR;
        return switch (this) {
            case MILLENNIUM -> years / 1000;
            case CENTURY -> years / 100;
            case DECADE -> years / 10;
            case YEAR -> years;
            case QUARTER -> month / 3 + 1;
            case MONTH -> month;
            case DAY -> days;
            case EPOCH -> {
                long quarterDays = 1461 * years + 4 * (month * Interval.DAYS_PER_MONTH + days);
                yield seconds(quarterDays * (Timeline.SECONDS_PER_DAY / 4), micros);
            }
            default -> ofClock(micros);
        };
    }

    private long ofClock(long micros) {
        return switch (this) {
            case HOUR -> micros / Timeline.MICROS_PER_HOUR;
            case MINUTE -> micros / Timeline.MICROS_PER_MINUTE % 60;
            case NANOSECOND -> micros % Timeline.MICROS_PER_MINUTE * Timeline.NANOS_PER_MICRO;
            default -> micros % Timeline.MICROS_PER_MINUTE;
        };
    }

    /** The field's stored bits as a number. */
    double toDouble(long bits) {
        return switch (this) {
            case EPOCH, JULIAN -> Double.longBitsToDouble(bits);
            case SECOND -> (double) bits / 1e6;
            case MILLISECOND -> (double) bits / 1e3;
            default -> (double) bits;
        };
    }

    /** The first century is the years 1 to 100, and the one before it is number -1. */
    private static long ordinal(long year, long length) {
        return year > 0 ? (year - 1) / length + 1 : year / length - 1;
    }

    private static long seconds(long whole, long micros) {
        double fraction = (double) (micros % Timeline.MICROS_PER_SECOND) / Timeline.MICROS_PER_SECOND;
        long seconds = whole + micros / Timeline.MICROS_PER_SECOND;
        return Double.doubleToRawLongBits(seconds + fraction);
    }
}
