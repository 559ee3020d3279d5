package dev.sheaf.optimizer.cost;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns table statistics into estimates.
 *
 * <p>A column without a distinct count is taken to have as many values as its rows and its range allow. That is too
 * many for a foreign key to a sparse primary key, so such columns of one plan that have the very same bounds are taken
 * to hold the same values, and share the lowest of their guesses.
 */
final class ScanEstimates {
    private static final double NEARLY_ALL = 0.99;

    private record Bounds(Scalar min, Scalar max) {}

    private final Map<Bounds, Double> lowestGuesses = new HashMap<>();

    ScanEstimates(Plan plan) {
        plan.subtrees().forEach(subtree -> Nodes.forEach(subtree.node(), this::recordGuesses));
        plan.roots().forEach(root -> Nodes.forEach(root.node(), this::recordGuesses));
    }

    private void recordGuesses(PlanNode node) {
        if (node instanceof PlanNode.Scan(Table table, List<Integer> fields, var _)) {
            for (int field : fields) {
                ColumnStatistics statistics = table.statistics(field);
                Bounds bounds = bounds(statistics);
                if (bounds != null && isGuessed(statistics, table.rowCount())) {
                    lowestGuesses.merge(bounds, mostValues(statistics, table.rowCount()), Math::min);
                }
            }
        }
    }

    Estimate of(PlanNode.Scan scan) {
        double rows = Math.max(1, scan.table().rowCount());
        var origin = new ColumnEstimate.Origin(rows);
        var columns = new HashMap<Column, ColumnEstimate>();
        for (int i = 0; i < scan.fields().size(); i++) {
            ColumnStatistics statistics = scan.table().statistics(scan.fields().get(i));
            double distinct = Math.max(1, distinct(statistics, rows));
            double low = ColumnEstimate.position(statistics.min());
            double high = ColumnEstimate.position(statistics.max());
            columns.put(
                    scan.columns().get(i),
                    new ColumnEstimate(distinct, distinct, low, high, statistics.nullFraction(), origin));
        }
        return new Estimate(rows, columns);
    }

    private double distinct(ColumnStatistics statistics, double rows) {
        double most = mostValues(statistics, rows);
        if (!isGuessed(statistics, rows)) {
            return statistics.distinctCount();
        }
        Bounds bounds = bounds(statistics);
        return bounds == null ? most : Math.min(most, lowestGuesses.getOrDefault(bounds, most));
    }

    /** A table that could not count may report the upper limit as its count. */
    private static boolean isGuessed(ColumnStatistics statistics, double rows) {
        double count = statistics.distinctCount();
        return Double.isNaN(count) || count >= NEARLY_ALL * mostValues(statistics, rows);
    }

    private static double mostValues(ColumnStatistics statistics, double rows) {
        double present = rows * (1 - statistics.nullFraction());
        Scalar min = statistics.min();
        double width = ColumnEstimate.position(statistics.max()) - ColumnEstimate.position(min);
        return min != null && !min.type().isFloating() && width >= 0 ? Math.min(present, width + 1) : present;
    }

    private static @Nullable Bounds bounds(ColumnStatistics statistics) {
        Scalar min = statistics.min();
        Scalar max = statistics.max();
        return min == null || max == null ? null : new Bounds(min, max);
    }
}
