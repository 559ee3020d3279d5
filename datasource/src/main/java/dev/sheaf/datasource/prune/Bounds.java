package dev.sheaf.datasource.prune;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.physical.dynamic.Domain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a column or an expression may be in one zone. Bounds may allow values that do not occur, but never leave out one
 * that does, so whatever is unknown is allowed.
 *
 * <p>A float column from 1 to 5 whose NaNs were not counted has two ranges, {@code [1, 5]} and {@code [NaN, NaN]}. That
 * rules out {@code x = 7} and {@code x < 0}, but not {@code x > 7}, and does not prove {@code x < 7}. A condition has
 * bounds like any other value: those of a BOOLEAN.
 *
 * @param nulls whether NULL may occur
 * @param ranges every other value lies in one of these
 */
public record Bounds(boolean nulls, List<Range> ranges) {
    public static final Bounds UNKNOWN = new Bounds(true, List.of(Range.ALL));
    public static final Bounds ONLY_NULL = new Bounds(true, List.of());

    /** This record, its list, a range and two scalars. */
    private static final long BYTES_PER_RANGE = 190;

    private static final List<Range> TRUE = List.of(Range.of(Scalar.TRUE));
    private static final List<Range> FALSE = List.of(Range.of(Scalar.FALSE));
    private static final List<Range> EITHER = List.of(new Range(Scalar.FALSE, Scalar.TRUE));

    public static Bounds of(Scalar value) {
        return value.isNull() ? ONLY_NULL : new Bounds(false, List.of(Range.of(value)));
    }

    static Bounds ofCondition(boolean mayBeTrue, boolean mayBeFalse, boolean mayBeNull) {
        if (mayBeTrue) {
            return new Bounds(mayBeNull, mayBeFalse ? EITHER : TRUE);
        }
        return new Bounds(mayBeNull, mayBeFalse ? FALSE : List.of());
    }

    public long heapBytes() {
        long bytes = Integer.BYTES;
        for (Range range : ranges) {
            bytes += BYTES_PER_RANGE + textBytes(range.min()) + textBytes(range.max());
        }
        return bytes;
    }

    private static long textBytes(@Nullable Scalar bound) {
        return bound == null ? 0 : bound.bytes().length;
    }

    boolean hasValues() {
        return !ranges.isEmpty();
    }

    public boolean mayBe(Scalar value) {
        for (int i = 0; i < ranges.size(); i++) {
            if (ranges.get(i).contains(value)) {
                return true;
            }
        }
        return false;
    }

    /** Whether any value here, or NULL, may be in {@code domain}. */
    boolean overlaps(Domain domain) {
        for (int i = 0; i < ranges.size(); i++) {
            if (domain.overlaps(ranges.get(i).min(), ranges.get(i).max())) {
                return true;
            }
        }
        return nulls && domain.nulls();
    }
}
