package dev.sheaf.exec.type;

/**
 * Maps the values whose bits do not compare as integers, floats and intervals, to integers that do. Equal values get
 * equal keys, so comparing, sorting and hashing all go through here.
 */
public final class OrderKeys {
    private OrderKeys() {}

    /** Both zeros share a key. So do all NaNs, above infinity. */
    public static long ofDouble(long bits) {
        long canonical = Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0);
        return canonical ^ ((canonical >> 63) >>> 1);
    }

    /** The high word of an interval's key: its whole days. */
    public static long highOfInterval(long high, long low) {
        return (long) Interval.monthsOf(high) * Interval.DAYS_PER_MONTH
                + Interval.daysOf(high)
                + Math.floorDiv(low, Interval.MICROS_PER_DAY);
    }

    /** The low word of an interval's key: the microseconds beyond its whole days. */
    public static long lowOfInterval(long low) {
        return Math.floorMod(low, Interval.MICROS_PER_DAY);
    }

    /** Compares two signed 128-bit integers. */
    public static int compare(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        return leftHigh != rightHigh ? Long.compare(leftHigh, rightHigh) : Long.compareUnsigned(leftLow, rightLow);
    }
}
