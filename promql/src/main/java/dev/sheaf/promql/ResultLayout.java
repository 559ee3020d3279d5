package dev.sheaf.promql;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.promql.kernel.LabelSets;
import dev.sheaf.promql.syntax.LabelMatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Gives a query's result its columns and its order.
 *
 * @param bySeries whether a row is a series, with the columns {@code metric}, {@code ts} and {@code value}, of which the last
 *     two are lists. Otherwise it is a sample, with the labels, {@code ts} and {@code value}
 */
record ResultLayout(DataType timeType, boolean bySeries) {
    private static final String MAP = "labels";

    /** At one time. It keeps the order that the query asked for. */
    Plan.Root ofVector(InstantVector vector) {
        InstantVector rows = vector.order().isEmpty() ? vector.sortedBy(order(vector.labels()), false) : vector;
        PlanNode sorted = new PlanNode.Sort(rows.node(), rows.order());
        Expr time = Exprs.cast(rows.time().ref(), timeType);
        return bySeries
                ? root(
                        sorted,
                        labelColumns(rows.labels()),
                        Formulas.BUILT_IN.scalar("list_value", time),
                        Formulas.BUILT_IN.scalar("list_value", rows.value()))
                : root(sorted, labelColumns(rows.labels()), time, rows.value());
    }

    /** Series are sorted, and their labels laid out, before they are taken apart into samples. */
    Plan.Root ofMatrix(Series all) {
        Projection projection = Projection.keeping(all.node().columns());
        Map<String, Expr> columns = labelColumns(all.labels());
        columns.replaceAll((name, value) -> projection.columnFor(name, value).ref());
        List<SortKey> keys = order(all.labels()).stream()
                .map(key -> new SortKey(projection.columnFor("sort_key", key), false, true))
                .distinct()
                .toList();
        Series sorted =
                all.over(new PlanNode.Sort(projection.over(all.withoutEmpty().node()), keys));
        if (bySeries) {
            return root(sorted.node(), columns, Exprs.cast(sorted.times(), DataType.list(timeType)), sorted.values());
        }
        InstantVector rows = sorted.unnested();
        return root(rows.node(), columns, Exprs.cast(rows.time().ref(), timeType), rows.value());
    }

    private List<Expr> order(Map<String, Expr> labels) {
        return bySeries
                ? List.of(Formulas.labelText(labels))
                : Series.keys(labels).stream().<Expr>map(Column::ref).toList();
    }

    /** If labels remain that the query does not name, a map holds them all, but for the metric's name. */
    private Map<String, Expr> labelColumns(Map<String, Expr> labels) {
        var columns = new LinkedHashMap<String, Expr>();
        if (bySeries) {
            columns.put("metric", Formulas.labelSet(labels));
            return columns;
        }
        boolean hasMap = labels.containsKey(LabelSets.OTHERS);
        Set<String> reserved = hasMap ? Set.of("ts", "value", MAP) : Set.of("ts", "value");
        labels.forEach((label, value) -> {
            String name = label;
            while (reserved.contains(name.toLowerCase(Locale.ROOT))
                    || (!name.equals(label) && labels.containsKey(name))) {
                name = "label_" + name;
            }
            columns.put(name, value);
        });
        if (hasMap) {
            var unnamed = new LinkedHashMap<>(labels);
            unnamed.remove(LabelMatcher.METRIC_NAME);
            columns.remove(LabelSets.OTHERS);
            columns.put(MAP, Exprs.cast(Formulas.labelSet(unnamed), DataType.map(DataType.VARCHAR, DataType.VARCHAR)));
        }
        return columns;
    }

    private static Plan.Root root(PlanNode node, Map<String, Expr> labelColumns, Expr time, Expr value) {
        var columns = new LinkedHashMap<>(labelColumns);
        columns.put("ts", time);
        columns.put("value", value);
        var projection = new Projection();
        columns.forEach(projection::add);
        return new Plan.Root(projection.over(node), List.copyOf(columns.keySet()));
    }
}
