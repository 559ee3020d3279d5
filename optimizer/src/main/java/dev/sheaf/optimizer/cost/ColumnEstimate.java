package dev.sheaf.optimizer.cost;

import dev.sheaf.exec.type.Scalar;
import org.jspecify.annotations.Nullable;

/**
 * What is expected of one column's values.
 *
 * <p>A filter on another column lowers {@code distinct} but not {@code domain}: 5 nations out of 25 still meet only a
 * fifth of the suppliers.
 *
 * @param distinct an upper estimate of the values present
 * @param domain how many values those present were drawn from
 * @param low the least value's {@link #position}, or NaN
 * @param high the greatest value's position, or NaN
 */
record ColumnEstimate(double distinct, double domain, double low, double high, double nullFraction, Origin origin) {
    /** A key that covers less of another's range than this refers to a particular part of it. */
    private static final double NARROW_SHARE = 0.5;

    /** The relation, known by identity, that columns come from. Together they have no more values than it has rows. */
    static final class Origin {
        final double rows;

        Origin(double rows) {
            this.rows = rows;
        }
    }

    static ColumnEstimate unbounded(double distinct, Origin origin) {
        double atLeastOne = Math.max(1, distinct);
        return new ColumnEstimate(atLeastOne, atLeastOne, Double.NaN, Double.NaN, 0, origin);
    }

    /** A value's place on a line where neighbours of an exact type are 1 apart, or NaN if it has none. */
    static double position(@Nullable Scalar value) {
        if (value == null || value.isNull()) {
            return Double.NaN;
        }
        if (value.type().isFloating()) {
            return Double.isFinite(value.asDouble()) ? value.asDouble() : Double.NaN;
        }
        return value.type().comparesAsInteger() && value.isNarrow() ? (double) value.low() : Double.NaN;
    }

    boolean hasRange() {
        return low <= high;
    }

    /**
     * The domain as a join with {@code other} meets it. A calendar has far more days than the facts that refer to it, and a
     * query picks days that have facts. So the values present are taken to lie in the other's range, as far as they fit.
     */
    double domainWithin(ColumnEstimate other) {
        double share = (Math.min(high, other.high) - Math.max(low, other.low)) / (high - low);
        return share > 0 && share < NARROW_SHARE ? Math.min(domain, Math.max(distinct, domain * share)) : domain;
    }

    ColumnEstimate atMost(double values) {
        return distinct <= values
                ? this
                : new ColumnEstimate(Math.max(1, values), domain, low, high, nullFraction, origin);
    }

    /** The column after a predicate on it has kept {@code share} of its values, and no NULL. */
    ColumnEstimate narrow(double share, double newLow, double newHigh) {
        return new ColumnEstimate(
                Math.max(1, distinct * share), Math.max(1, domain * share), newLow, newHigh, 0, origin);
    }
}
