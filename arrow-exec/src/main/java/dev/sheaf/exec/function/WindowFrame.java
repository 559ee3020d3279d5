package dev.sheaf.exec.function;

import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;

/** The rows of its partition that a window function sees from each row. Both bounds are inclusive. */
public record WindowFrame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
    /** Up to the row's last peer, which without an ordering is the whole partition. */
    public static final WindowFrame DEFAULT =
            new WindowFrame(Unit.RANGE, new Unbounded(), new Current(), Exclusion.NO_OTHERS);

    /** What an offset counts: rows, the sort key's values, or groups of peers, which are rows that tie. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    public sealed interface Bound {}

    /** The partition's first row as a start, and its last as an end. */
    public record Unbounded() implements Bound {}

    public record Current() implements Bound {}

    /** The distance is neither NULL nor negative. It is a BIGINT unless the unit is RANGE. */
    public record Offset(Scalar distance, boolean preceding, TimeZone zone) implements Bound {
        /** Its days have 24 hours. Any other {@code zone} is that whose days and months count between instants. */
        public Offset(Scalar distance, boolean preceding) {
            this(distance, preceding, TimeZone.UTC);
        }
    }

    /** Whether each row's frame is the first rows of its partition. */
    public boolean isPrefix() {
        return start instanceof Unbounded && exclusion == Exclusion.NO_OTHERS;
    }

    /** Whether each frame is one range of rows, neither end of which lies before that of the row before. */
    public boolean onlyAdvances() {
        return exclusion == Exclusion.NO_OTHERS && !canMoveBack(start) && !canMoveBack(end);
    }

    private static boolean canMoveBack(Bound bound) {
        return countsMonths(bound) || disorder(bound) > 0;
    }

    /** Such a bound can move backwards: a month before 1:00 on March 31 is earlier than a month before 23:00 on March 30. */
    public static boolean countsMonths(Bound bound) {
        return bound instanceof Offset offset
                && offset.distance().type().equals(DataType.INTERVAL)
                && Interval.monthsOf(offset.distance().high()) != 0;
    }

    /** The most microseconds by which a change of the clocks can move the bound backwards. */
    public static long disorder(Bound bound) {
        return bound instanceof Offset offset ? offset.zone().disorder() : 0;
    }

    @Override
    public String toString() {
        return unit + " BETWEEN " + describe(start, "PRECEDING") + " AND " + describe(end, "FOLLOWING")
                + (exclusion == Exclusion.NO_OTHERS
                        ? ""
                        : " EXCLUDE " + exclusion.name().replace('_', ' '));
    }

    private static String describe(Bound bound, String side) {
        return switch (bound) {
            case Unbounded _ -> "UNBOUNDED " + side;
            case Current _ -> "CURRENT ROW";
            case Offset(Scalar distance, boolean preceding, TimeZone zone) ->
                distance + (preceding ? " PRECEDING" : " FOLLOWING") + (zone.isUtc() ? "" : " IN " + zone);
        };
    }
}
