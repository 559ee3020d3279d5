package dev.sheaf.physical.dynamic;

import dev.sheaf.exec.type.Scalar;
import org.jspecify.annotations.Nullable;

/**
 * The values of one term that its producer still wants, in the order of {@link Scalar#compareTo}.
 *
 * @param nulls whether NULL is wanted
 * @param values whether any other value is; if so, those within both bounds that {@code keys} may contain
 */
public record Domain(
        boolean nulls,
        boolean values,
        @Nullable Bound low,
        @Nullable Bound high,
        @Nullable KeySet keys) {
    public static final Domain NONE = new Domain(false, false, null, null, null);
    public static final Domain NOT_NULL = new Domain(false, true, null, null, null);
    public static final Domain ONLY_NULL = new Domain(true, false, null, null, null);

    public record Bound(Scalar value, boolean inclusive) {}

    public static Domain below(Scalar value, boolean inclusive, boolean nulls) {
        return new Domain(nulls, true, null, new Bound(value, inclusive), null);
    }

    public static Domain above(Scalar value, boolean inclusive, boolean nulls) {
        return new Domain(nulls, true, new Bound(value, inclusive), null, null);
    }

    /** Whether a wanted value may lie between {@code min} and {@code max}, inclusive. Null is no limit. */
    public boolean overlaps(@Nullable Scalar min, @Nullable Scalar max) {
        return values
                && (low == null || max == null || max.compareTo(low.value()) >= (low.inclusive() ? 0 : 1))
                && (high == null || min == null || min.compareTo(high.value()) <= (high.inclusive() ? 0 : -1))
                && (keys == null || min == null || max == null || keys.mayContainAny(min, max));
    }

    @Override
    public String toString() {
        if (!values) {
            return nulls ? "NULL" : "nothing";
        }
        String from = low == null ? "(.." : (low.inclusive() ? "[" : "(") + low.value();
        String to = high == null ? "..)" : high.value() + (high.inclusive() ? "]" : ")");
        return from + ", " + to + (keys == null ? "" : " in " + keys) + (nulls ? " or NULL" : "");
    }
}
