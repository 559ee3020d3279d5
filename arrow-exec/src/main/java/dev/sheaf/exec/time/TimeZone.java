package dev.sheaf.exec.time;

import dev.sheaf.exec.type.Interval;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A time zone, which relates instants to what its clocks show. Both are microseconds since 1970. Immutable.
 *
 * <p>A reading that the clocks skip or repeat stands for the later of the two instants that it could mean, as in
 * PostgreSQL. In New York, 02:30 on 2024-03-10 is 03:30-04, and 01:30 on 2024-11-03 is 01:30-05.
 *
 * <p>A conversion never fails, so that a filter may move as freely as it does in UTC. Within hours of either end of the
 * range of timestamps, it stops at that end.
 */
public final class TimeZone {
    public static final TimeZone UTC = new TimeZone("UTC", ZoneOffset.UTC.getRules());

    /** The changes of 1800 to 2200 are tabulated, since asking {@link ZoneRules} takes a search and allocates. */
    private static final long TABLE_START = CivilCalendar.epochDay(1800, 1, 1) * Timeline.SECONDS_PER_DAY;

    private static final long TABLE_END = CivilCalendar.epochDay(2200, 1, 1) * Timeline.SECONDS_PER_DAY;

    /** A slot is 97 days, and so seldom has more than one change. */
    private static final int SLOT_BITS = 23;

    private final String name;
    private final ZoneRules rules;

    /** Period {@code i} has {@code offsets[i]}, and lasts until the second {@code ends[i]}. */
    private final long[] ends;

    private final int[] offsets;

    /** For each slot, the period that holds the day before its start. */
    private final int[] firstPeriods;

    TimeZone(String name, ZoneRules rules) {
        this.name = name;
        this.rules = rules;
        var changes = new ArrayList<ZoneOffsetTransition>();
        ZoneOffsetTransition change = rules.nextTransition(Instant.ofEpochSecond(TABLE_START));
        while (change != null && change.toEpochSecond() < TABLE_END) {
            changes.add(change);
            change = rules.nextTransition(change.getInstant());
        }
        ends = new long[changes.size() + 1];
        offsets = new int[ends.length];
        offsets[0] = rules.getOffset(Instant.ofEpochSecond(TABLE_START)).getTotalSeconds();
        for (int i = 0; i < changes.size(); i++) {
            ends[i] = changes.get(i).toEpochSecond();
            offsets[i + 1] = changes.get(i).getOffsetAfter().getTotalSeconds();
        }
        ends[changes.size()] = Long.MAX_VALUE;
        firstPeriods = new int[changes.isEmpty() ? 0 : slot(TABLE_END) + 1];
        int period = 0;
        for (int slot = 0; slot < firstPeriods.length; slot++) {
            while (ends[period] <= TABLE_START + ((long) slot << SLOT_BITS) - Timeline.SECONDS_PER_DAY) {
                period++;
            }
            firstPeriods[slot] = period;
        }
    }

    private static int slot(long second) {
        return (int) ((second - TABLE_START) >> SLOT_BITS);
    }

    public String name() {
        return name;
    }

    /** Whether its clocks always show UTC, whatever its name. */
    public boolean isUtc() {
        return isFixed() && offsets[0] == 0;
    }

    /** Whether its clocks never change, so that each of its days has 24 hours. */
    public boolean isFixed() {
        return offsets.length == 1;
    }

    /** The seconds that the clocks are ahead of UTC at an instant. */
    public int offsetAt(long instant) {
        if (isFixed()) {
            return offsets[0];
        }
        long second = Math.floorDiv(instant, Timeline.MICROS_PER_SECOND);
        if (second < TABLE_START || second >= TABLE_END) {
            return rules.getOffset(Instant.ofEpochSecond(second)).getTotalSeconds();
        }
        int period = firstPeriods[slot(second)];
        while (second >= ends[period]) {
            period++;
        }
        return offsets[period];
    }

    /** The seconds that the clocks are ahead of UTC when they show a reading, which is in seconds too. */
    public int offsetAtReading(long second) {
        if (isFixed()) {
            return offsets[0];
        }
        if (second < TABLE_START || second >= TABLE_END) {
            LocalDateTime reading = LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
            ZoneOffsetTransition change = rules.getTransition(reading);
            ZoneOffset offset = change == null
                    ? rules.getOffset(reading)
                    : change.isGap() ? change.getOffsetBefore() : change.getOffsetAfter();
            return offset.getTotalSeconds();
        }
        int period = firstPeriods[slot(second)];
        // A period takes over at the first reading that its own clocks show.
        while (period + 1 < offsets.length && second >= ends[period] + offsets[period + 1]) {
            period++;
        }
        return offsets[period];
    }

    public long wallClock(long instant) {
        return shifted(instant, offsetAt(instant));
    }

    public long instant(long wallClock) {
        return shifted(wallClock, -offsetAtReading(Math.floorDiv(wallClock, Timeline.MICROS_PER_SECOND)));
    }

    private static long shifted(long micros, int seconds) {
        long sum = micros + seconds * Timeline.MICROS_PER_SECOND;
        return (sum < micros) == (seconds < 0) ? sum : seconds < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    /**
     * Adds months and then days, each keeping the time on the clocks, and then elapsed time.
     *
     * @throws ArithmeticException if the result is out of range
     */
    public long add(long instant, long months, long days, long micros) {
        long moved = instant;
        if (months != 0) {
            long day = Math.floorDiv(wallClock(moved), Interval.MICROS_PER_DAY);
            moved = addDays(moved, CivilCalendar.addMonths(day, months) - day);
        }
        return Math.addExact(days == 0 ? moved : addDays(moved, days), micros);
    }

    /**
     * The next value of a series, which always differs. A step back into a day that the zone skipped, as Samoa did
     * 2011-12-30, would otherwise land where it began.
     */
    public long step(long instant, Interval step) {
        long next = add(instant, step.months(), step.days(), step.micros());
        return next != instant ? next : UTC.add(instant, step.months(), step.days(), step.micros());
    }

    private long addDays(long instant, long days) {
        return instant(Math.addExact(wallClock(instant), Math.multiplyExact(days, Interval.MICROS_PER_DAY)));
    }

    /**
     * The microseconds within which changes of the clocks can upset an order. A calculation that keeps order in UTC, and
     * that goes to the wall clock and back once, keeps it here for arguments that are at least this far apart.
     */
    public long disorder() {
        int spread = Arrays.stream(offsets).max().orElseThrow()
                - Arrays.stream(offsets).min().orElseThrow();
        return spread == 0 ? 0 : 2 * Math.max(spread * Timeline.MICROS_PER_SECOND, Timeline.MICROS_PER_HOUR);
    }

    /** An offset as timestamps show it: {@code -04}, {@code +05:30} or {@code -04:56:02}. */
    public static String offsetText(int seconds) {
        String id = seconds == 0 ? "+00" : ZoneOffset.ofTotalSeconds(seconds).getId();
        return id.endsWith(":00") ? id.substring(0, id.length() - ":00".length()) : id;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TimeZone zone && name.equals(zone.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
