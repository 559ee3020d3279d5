package dev.sheaf.logical.catalog;

import dev.sheaf.exec.type.Scalar;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Estimates for a column.
 *
 * @param min a value near the least, or null if unknown
 * @param max a value near the greatest, or null if unknown
 * @param distinctCount the number of distinct values, or NaN if unknown
 * @param nullFraction the share of rows that are NULL
 * @param bytesPerRow what a scan decompresses for one row
 */
public record ColumnStatistics(
        @Nullable Scalar min, @Nullable Scalar max, double distinctCount, double nullFraction, double bytesPerRow) {
    public static final ColumnStatistics UNKNOWN = new ColumnStatistics(null, null, Double.NaN, 0, Long.BYTES);

    /** Of a column that is stored nowhere, and has each of {@code values} in an equal share of the rows. */
    public static ColumnStatistics of(List<Scalar> values) {
        List<Scalar> present = values.stream().filter(value -> !value.isNull()).toList();
        return new ColumnStatistics(
                present.stream().min(Comparator.naturalOrder()).orElse(null),
                present.stream().max(Comparator.naturalOrder()).orElse(null),
                (double) present.stream().distinct().count(),
                1 - (double) present.size() / values.size(),
                0);
    }
}
