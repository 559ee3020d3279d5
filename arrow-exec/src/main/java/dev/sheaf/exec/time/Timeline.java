package dev.sheaf.exec.time;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.TypeKind;

/** Dates and timestamps as ticks since 1970-01-01. A tick is a day, a microsecond or a nanosecond, by type. */
public final class Timeline {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    public static final long NANOS_PER_MICRO = 1000;
    public static final long NANOS_PER_SECOND = NANOS_PER_MICRO * MICROS_PER_SECOND;
    public static final long NANOS_PER_DAY = NANOS_PER_MICRO * Interval.MICROS_PER_DAY;
    public static final long SECONDS_PER_DAY = 86_400;

    /** DATE has the range of TIMESTAMP, some 292,000 years either way, so that widening it cannot fail. */
    private static final long LAST_DAY = Long.MAX_VALUE / Interval.MICROS_PER_DAY;

    private Timeline() {}

    public static boolean isPoint(DataType type) {
        return switch (type.kind()) {
            case DATE, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> true;
            default -> false;
        };
    }

    public static boolean isDate(long epochDay) {
        return -LAST_DAY <= epochDay && epochDay <= LAST_DAY;
    }

    /** Returns {@code epochDay}, or throws ArithmeticException as {@link Math#addExact} does. */
    public static long dateExact(long epochDay) {
        if (!isDate(epochDay)) {
            throw new ArithmeticException("day " + epochDay);
        }
        return epochDay;
    }

    public static long ticksPerDay(DataType type) {
        return switch (type.kind()) {
            case DATE -> 1;
            case TIMESTAMP_NS -> NANOS_PER_DAY;
            default -> Interval.MICROS_PER_DAY;
        };
    }

    /** Of a timestamp or a time. */
    public static long ticksPerMicro(DataType type) {
        return type.kind() == TypeKind.TIMESTAMP_NS ? NANOS_PER_MICRO : 1;
    }

    /** Branches on the type so that each division is by a constant, which costs only a multiplication. */
    public static long epochDay(long ticks, TypeKind kind) {
        if (kind == TypeKind.DATE) {
            return ticks;
        }
        return kind == TypeKind.TIMESTAMP_NS
                ? Math.floorDiv(ticks, NANOS_PER_DAY)
                : Math.floorDiv(ticks, Interval.MICROS_PER_DAY);
    }

    public static long microOfDay(long ticks, TypeKind kind) {
        if (kind == TypeKind.DATE) {
            return 0;
        }
        return kind == TypeKind.TIMESTAMP_NS
                ? Math.floorMod(ticks, NANOS_PER_DAY) / NANOS_PER_MICRO
                : Math.floorMod(ticks, Interval.MICROS_PER_DAY);
    }

    /** A point as microseconds, to which nanoseconds round. */
    public static long micros(long ticks, DataType type) {
        return switch (type.kind()) {
            case DATE -> ticks * Interval.MICROS_PER_DAY;
            case TIMESTAMP_NS -> rounded(ticks, NANOS_PER_MICRO);
            default -> ticks;
        };
    }

    /** Whether the type is TIMESTAMPTZ, or has one within it. */
    public static boolean holdsInstant(DataType type) {
        return type.kind() == TypeKind.TIMESTAMPTZ
                || (type.isNested() && type.children().stream().anyMatch(child -> holdsInstant(child.type())));
    }

    /** The nearest whole number of a coarser unit, with ties away from 1970. */
    public static long rounded(long ticks, long ticksPerUnit) {
        return ticks / ticksPerUnit + 2 * (ticks % ticksPerUnit) / ticksPerUnit;
    }

    /** The ticks at {@code tickOfDay} of a day. Throws ArithmeticException only if they do not fit. */
    public static long ticksExact(long epochDay, long tickOfDay, long ticksPerDay) {
        // The midnight before the earliest timestamp is itself out of range, so count back from the next one.
        long borrowed = epochDay < 0 ? 1 : 0;
        return Math.addExact(Math.multiplyExact(epochDay + borrowed, ticksPerDay), tickOfDay - borrowed * ticksPerDay);
    }
}
