package dev.sheaf.datasource.prune;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values from {@code min} to {@code max}, inclusive, in SQL's order. A null end is unknown, and so no limit. */
public record Range(@Nullable Scalar min, @Nullable Scalar max) {
    public static final Range ALL = new Range(null, null);

    public static Range of(Scalar value) {
        return new Range(value, value);
    }

    /** From {@code min} to the last string that starts with {@code prefix}, or a little beyond. */
    public static Range upToAllStartingWith(@Nullable Scalar min, Scalar prefix) {
        byte[] bytes = prefix.bytes();
        int length = bytes.length;
        while (length > 0 && bytes[length - 1] == (byte) 0xFF) {
            length--;
        }
        if (length == 0) {
            return new Range(min, null);
        }
        byte[] next = Arrays.copyOf(bytes, length);
        next[length - 1]++;
        return new Range(min, Scalar.ofBytes(prefix.type(), next));
    }

    public static Range nan(DataType type) {
        return of(Scalar.ofDouble(type, Double.NaN));
    }

    public static boolean isNan(@Nullable Scalar value) {
        return value != null && value.type().isFloating() && Double.isNaN(value.asDouble());
    }

    boolean isPoint() {
        return min != null && max != null && min.compareTo(max) == 0;
    }

    boolean contains(Scalar value) {
        return (min == null || min.compareTo(value) <= 0) && (max == null || value.compareTo(max) <= 0);
    }

    /** Whether a value of this range may be less than one of {@code other}. */
    boolean mayBeLess(Range other) {
        return min == null || other.max == null || min.compareTo(other.max) < 0;
    }

    boolean overlaps(Range other) {
        return (min == null || other.max == null || min.compareTo(other.max) <= 0)
                && (max == null || other.min == null || other.min.compareTo(max) <= 0);
    }
}
