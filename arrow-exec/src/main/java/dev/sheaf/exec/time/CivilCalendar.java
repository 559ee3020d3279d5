package dev.sheaf.exec.time;

/**
 * The proleptic Gregorian calendar over days since 1970-01-01, without allocation. Year 0 is 1 BC.
 *
 * <p>A <em>civil date</em> packs year, month and day into one word, so that one conversion serves all three:
 * {@code month(civil(59))} is 3. The conversions count years from March, which puts the leap day last and makes month
 * lengths linear (Neri and Schneider, "Euclidean affine functions and their application to calendar algorithms").
 */
public final class CivilCalendar {
    public static final int MONTHS_PER_YEAR = 12;
    public static final int DAYS_PER_WEEK = 7;

    private static final int EPOCH_YEAR = 1970;
    private static final long DAYS_PER_ERA = 146_097;
    private static final long DAYS_PER_FOUR_YEARS = 1461;

    /** Eras of 400 years, enough to make any 32-bit day or month count positive, so that division rounds down. */
    private static final long SHIFT_ERAS = 1_000_000;

    private static final long SHIFT_YEARS = 400 * SHIFT_ERAS;

    /** 1970-01-01 is day 719,468 from 0000-03-01. */
    private static final long SHIFT_DAYS = 719_468 + DAYS_PER_ERA * SHIFT_ERAS;

    private static final int MONTH_SHIFT = 5;
    private static final int YEAR_SHIFT = 9;

    private CivilCalendar() {}

    /** Each multiplication and shift is a division that is exact over its operand's range, and cheaper. */
    public static long civil(long epochDay) {
        long quarterDays = 4 * (epochDay + SHIFT_DAYS) + 3;
        long century = Math.multiplyHigh(quarterDays, Long.MAX_VALUE / DAYS_PER_ERA * 2 + 2);
        long inCentury = (quarterDays - century * DAYS_PER_ERA) | 3;
        long yearOfCentury = (inCentury * ((1L << 32) / DAYS_PER_FOUR_YEARS + 1)) >> 32;
        long sinceMarch = (inCentury - yearOfCentury * DAYS_PER_FOUR_YEARS) >> 2;
        // A month is 2^16 / 2141 days on average. March is month 3 here, and February 14.
        long monthAndDay = 2141 * sinceMarch + 197_913;
        long day = (((monthAndDay & 0xFFFF) * ((1 << 26) / 2141 + 1)) >> 26) + 1;
        long inNextYear = (MONTHS_PER_YEAR - (monthAndDay >> 16)) >>> 63;
        long year = 100 * century + yearOfCentury + inNextYear - SHIFT_YEARS;
        long month = (monthAndDay >> 16) - MONTHS_PER_YEAR * inNextYear;
        return (year << YEAR_SHIFT) | (month << MONTH_SHIFT) | day;
    }

    public static long year(long civil) {
        return civil >> YEAR_SHIFT;
    }

    public static long month(long civil) {
        return (civil >> MONTH_SHIFT) & 15;
    }

    public static long day(long civil) {
        return civil & 31;
    }

    /** Months since January 1970. */
    public static long epochMonth(long civil) {
        return (year(civil) - EPOCH_YEAR) * MONTHS_PER_YEAR + month(civil) - 1;
    }

    public static long epochDay(long year, long month, long day) {
        boolean beforeMarch = month <= 2;
        long years = year + SHIFT_YEARS - (beforeMarch ? 1 : 0);
        long monthFromMarch = month + (beforeMarch ? 9 : -3);
        long leapDays = years / 4 - years / 100 + years / 400;
        return 365 * years + leapDays + (153 * monthFromMarch + 2) / 5 + day - 1 - SHIFT_DAYS;
    }

    public static long firstDayOf(long epochMonth) {
        long year = EPOCH_YEAR + Math.floorDiv(epochMonth, MONTHS_PER_YEAR);
        return epochDay(year, Math.floorMod(epochMonth, MONTHS_PER_YEAR) + 1, 1);
    }

    /** Whether the calendar has such a day, within the range of DATE. */
    public static boolean exists(long year, long month, long day) {
        if (year < -SHIFT_YEARS || year > SHIFT_YEARS || month < 1 || month > MONTHS_PER_YEAR || day < 1 || day > 31) {
            return false;
        }
        long epochDay = epochDay(year, month, day);
        return Timeline.isDate(epochDay) && day(civil(epochDay)) == day;
    }

    /** The same day of another month, or that month's last if it is shorter. */
    public static long addMonths(long epochDay, long months) {
        long civil = civil(epochDay);
        long month = epochMonth(civil) + months;
        return Math.min(firstDayOf(month) + day(civil), firstDayOf(month + 1)) - 1;
    }

    /** From 1 for Monday to 7 for Sunday. */
    public static long isoDayOfWeek(long epochDay) {
        return Math.floorMod(epochDay + 3, DAYS_PER_WEEK) + 1L;
    }

    public static long dayOfYear(long epochDay) {
        return epochDay - epochDay(year(civil(epochDay)), 1, 1) + 1;
    }

    public static long isoYear(long epochDay) {
        return year(civil(thursdayOfWeek(epochDay)));
    }

    public static long isoWeek(long epochDay) {
        return (dayOfYear(thursdayOfWeek(epochDay)) - 1) / DAYS_PER_WEEK + 1;
    }

    /** An ISO week belongs to the year that holds its Thursday. */
    private static long thursdayOfWeek(long epochDay) {
        return epochDay + 4 - isoDayOfWeek(epochDay);
    }
}
