package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import java.util.List;
import java.util.function.UnaryOperator;

/** The last steps of a query: its projection, DISTINCT and ORDER BY. */
record Output(SelectList list, boolean distinct, List<Expr> distinctOn, List<Ordering> orderBy) {
    /**
     * Keys that are not outputs are projected beside them, and dropped after the sort. {@code restate} carries each
     * expression across the grouping.
     */
    Plan.Root over(PlanNode input, UnaryOperator<Expr> restate) {
        var projection = new Projection();
        List<Column> outputs = list.items().stream()
                .map(item -> projection.add(item.name(), restate.apply(item.value())))
                .toList();
        List<SortKey> keys = Ordering.keys(orderBy, projection, restate);
        List<Column> partition = distinctOn.stream()
                .map(key -> projection.columnFor("distinct_key", restate.apply(key)))
                .distinct()
                .toList();
        PlanNode node = Unnests.extract(projection.over(input));
        if (distinct) {
            if (node.columns().size() > outputs.size()) {
                throw Errors.invalid("With SELECT DISTINCT, every ORDER BY expression must appear in the select list");
            }
            node = Relations.distinct(node);
        }
        if (!partition.isEmpty()) {
            node = firstOfEach(node, partition, keys);
        }
        if (!keys.isEmpty()) {
            node = new PlanNode.Sort(node, keys);
        }
        return new Plan.Root(Projection.keeping(outputs).over(node), list.names());
    }

    private static PlanNode firstOfEach(PlanNode input, List<Column> partition, List<SortKey> keys) {
        List<SortKey> within =
                keys.stream().filter(key -> !partition.contains(key.column())).toList();
        var number = new WindowCall(Column.fresh("row_number", DataType.BIGINT), Ranking.ROW_NUMBER);
        return new PlanNode.Filter(
                new PlanNode.Window(input, partition, within, List.of(number)),
                Exprs.compare(Comparison.EQUAL, number.column().ref(), Exprs.bigint(1)));
    }
}
