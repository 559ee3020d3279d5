package dev.sheaf.logical.catalog;

import dev.sheaf.exec.type.Scalar;
import org.jspecify.annotations.Nullable;

/** The results of {@code min}, {@code max} and {@code count} over a whole column. Each is null if it is not certain. */
public record ExactSummary(
        @Nullable Scalar min,
        @Nullable Scalar max,
        @Nullable Long count) {
    public static final ExactSummary UNKNOWN = new ExactSummary(null, null, null);
}
