package dev.sheaf.logical.catalog;

import java.util.List;

/** How a stored table spreads its rows over files, and orders them in each. It changes no result. */
public record FileLayout(List<PartitionKey> partitions, List<OrderKey> order) {
    /** Iceberg's, which are functions of one column. */
    public enum Transform {
        IDENTITY,
        YEAR,
        MONTH,
        DAY,
        HOUR,
        BUCKET,
        TRUNCATE;

        public boolean takesNumber() {
            return this == BUCKET || this == TRUNCATE;
        }
    }

    /** {@code number} is that of the buckets, or the width to truncate to, or else 0. */
    public record PartitionKey(String column, Transform transform, int number) {}

    public record OrderKey(String column, boolean descending, boolean nullsFirst) {}
}
