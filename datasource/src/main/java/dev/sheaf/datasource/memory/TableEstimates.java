package dev.sheaf.datasource.memory;

import dev.sheaf.logical.catalog.ColumnStatistics;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The column statistics of one version of a table. Later versions inherit them until enough rows have changed, because
 * sampling would be most of the cost of a one-row statement. Thread-safe.
 */
final class TableEstimates {
    /** Estimates last until one row in this many has changed. */
    private static final int STALE_PARTS = 16;

    private final Map<Integer, ColumnStatistics> columns;
    private final long changesLeft;

    TableEstimates(long rows) {
        this(new ConcurrentHashMap<>(), rows / STALE_PARTS);
    }

    private TableEstimates(Map<Integer, ColumnStatistics> columns, long changesLeft) {
        this.columns = columns;
        this.changesLeft = changesLeft;
    }

    /** Those of a version of {@code rows} rows, of which {@code changedRows} were added, replaced or deleted. */
    TableEstimates after(long changedRows, long rows) {
        return changedRows > changesLeft
                ? new TableEstimates(rows)
                : new TableEstimates(new ConcurrentHashMap<>(columns), changesLeft - changedRows);
    }

    ColumnStatistics of(int field, RowGroupList groups) {
        return columns.computeIfAbsent(field, _ -> ColumnSample.estimate(groups, field));
    }
}
