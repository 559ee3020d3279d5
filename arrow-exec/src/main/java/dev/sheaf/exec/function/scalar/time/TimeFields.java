package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.time.CivilCalendar.DAYS_PER_WEEK;

import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import java.time.DayOfWeek;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The fields that a {@link TimeScanner} has read, and the point in time that they name. The day of the month decides
 * the date; without it the day of the year does, and without that a week. A weekday only chooses within a week.
 */
final class TimeFields {

    private static final long INVALID = Long.MIN_VALUE;

    private static final int DEFAULT_YEAR = 1900;

    /** Two digits mean a year from this one on. */
    private static final int FIRST_SHORT_YEAR = 1969;

    private final Map<TimeCode, Integer> values = new EnumMap<>(TimeCode.class);
    private @Nullable TimeZone zone;

    /** It says more than a zone's name, as in "+0200 CET" or in the hour that the zone's clocks repeat. */
    private @Nullable Integer offset;

    private @Nullable Long epochSecond;

    /** Returns false for a value that is out of range, or contradicts an earlier one. */
    boolean set(TimeCode code, int value) {
        boolean agrees = get(code, value) == value;
        values.put(code, value);
        return agrees && value >= code.least && value <= code.greatest;
    }

    void setZone(TimeZone named) {
        zone = named;
    }

    void setOffset(int seconds) {
        offset = seconds;
    }

    /** Seconds since 1970, which say all but the fraction. */
    void setEpochSecond(long second) {
        epochSecond = second;
    }

    /**
     * The point as a value of {@code type}, unless the calendar or the clock has no such point. A date and a time are as
     * the text spells them. A timestamp is an instant, in the zone {@code unstated} if the text names none.
     */
    OptionalLong ticks(DataType type, TimeZone unstated) {
        long day = epochDay();
        long hour = hour();
        if (day == INVALID || hour == INVALID) {
            return OptionalLong.empty();
        }
        long local = epochSecond != null
                ? epochSecond
                : day * Timeline.SECONDS_PER_DAY + (hour * 60 + get(TimeCode.MINUTE, 0)) * 60 + get(TimeCode.SECOND, 0);
        long micros = local * Timeline.MICROS_PER_SECOND + get(TimeCode.NANOSECONDS, 0) / Timeline.NANOS_PER_MICRO;
        return OptionalLong.of(
                switch (type.kind()) {
                    case DATE -> Math.floorDiv(micros, Interval.MICROS_PER_DAY);
                    case TIME -> Math.floorMod(micros, Interval.MICROS_PER_DAY);
                    default -> micros - offsetAt(local, unstated) * Timeline.MICROS_PER_SECOND;
                });
    }

    private int offsetAt(long local, TimeZone unstated) {
        if (epochSecond != null) {
            return 0;
        }
        return offset != null
                ? offset
                : Objects.requireNonNullElse(zone, unstated).offsetAtReading(local);
    }

    private long hour() {
        int hour = get(TimeCode.HOUR, get(TimeCode.HOUR_OF_TWELVE, 0) % 12);
        if (!has(TimeCode.HALF_OF_DAY)) {
            return hour;
        }
        boolean isMorning = get(TimeCode.HALF_OF_DAY, 1) == 1;
        return isMorning && hour > 12 ? INVALID : hour % 12 + (isMorning ? 0 : 12);
    }

    private long epochDay() {
        int year = year();
        long newYear = CivilCalendar.epochDay(year, 1, 1);
        if (!has(TimeCode.DAY)) {
            if (has(TimeCode.DAY_OF_YEAR)) {
                long day = newYear + get(TimeCode.DAY_OF_YEAR, 1) - 1;
                return day < CivilCalendar.epochDay(year + 1L, 1, 1) ? day : INVALID;
            }
            if (has(TimeCode.ISO_WEEK) || (has(TimeCode.ISO_YEAR) && !has(TimeCode.MONTH))) {
                // The first ISO week is the one that holds January 4.
                int isoYear = get(TimeCode.ISO_YEAR, year);
                long earliestStart = CivilCalendar.epochDay(isoYear, 1, 4) - (DAYS_PER_WEEK - 1);
                long day = dayOfWeek(earliestStart, DayOfWeek.MONDAY, get(TimeCode.ISO_WEEK, 1));
                return CivilCalendar.isoYear(day) == isoYear ? day : INVALID;
            }
            if (has(TimeCode.WEEK_FROM_MONDAY)) {
                return dayOfWeek(newYear, DayOfWeek.MONDAY, get(TimeCode.WEEK_FROM_MONDAY, 1));
            }
            if (has(TimeCode.WEEK_FROM_SUNDAY)) {
                return dayOfWeek(newYear, DayOfWeek.SUNDAY, get(TimeCode.WEEK_FROM_SUNDAY, 1));
            }
        }
        int month = get(TimeCode.MONTH, 3 * get(TimeCode.QUARTER, 1) - 2);
        int day = get(TimeCode.DAY, 1);
        return CivilCalendar.exists(year, month, day) ? CivilCalendar.epochDay(year, month, day) : INVALID;
    }

    private int year() {
        int fromTwoDigits = FIRST_SHORT_YEAR + Math.floorMod(get(TimeCode.SHORT_YEAR, 0) - FIRST_SHORT_YEAR, 100);
        return get(TimeCode.YEAR, has(TimeCode.SHORT_YEAR) ? fromTwoDigits : get(TimeCode.ISO_YEAR, DEFAULT_YEAR));
    }

    /** The weekday read, or else the first, of a week. Week 1 starts on the first {@code start} from {@code earliest}. */
    private long dayOfWeek(long earliest, DayOfWeek start, int week) {
        long firstWeek =
                earliest + Math.floorMod(start.getValue() - CivilCalendar.isoDayOfWeek(earliest), DAYS_PER_WEEK);
        int weekday = get(TimeCode.WEEKDAY_FROM_MONDAY, get(TimeCode.WEEKDAY_FROM_SUNDAY, start.getValue()));
        return firstWeek + (week - 1L) * DAYS_PER_WEEK + Math.floorMod(weekday - start.getValue(), DAYS_PER_WEEK);
    }

    private boolean has(TimeCode code) {
        return values.containsKey(code);
    }

    private int get(TimeCode code, int otherwise) {
        return values.getOrDefault(code, otherwise);
    }
}
