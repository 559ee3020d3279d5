package dev.sheaf.exec.type;

/**
 * A span of time in three independent units. Stored, the high word holds the months above the days, and the low word
 * the microseconds. For comparison a month is 30 days and a day 24 hours.
 */
public record Interval(int months, int days, long micros) {
    public static final long MICROS_PER_DAY = 86_400_000_000L;
    public static final int DAYS_PER_MONTH = 30;

    public static Interval fromBits(long high, long low) {
        return new Interval(monthsOf(high), daysOf(high), low);
    }

    public static long highBits(int months, int days) {
        return ((long) months << Integer.SIZE) | Integer.toUnsignedLong(days);
    }

    public static int monthsOf(long high) {
        return (int) (high >> Integer.SIZE);
    }

    public static int daysOf(long high) {
        return (int) high;
    }
}
