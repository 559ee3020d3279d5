package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Recursion;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Union;
import dev.sheaf.logical.plan.PlanNode.Window;
import dev.sheaf.logical.plan.Projections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Projects a column away after its last reader. A filter's or a join's own columns would otherwise travel on, to be
 * decoded in full and copied into hash tables and sorts. It runs last, because projections hide joins from each other.
 */
public final class NarrowInputs {
    /** The columns read by the nodes visited so far, which include all those above the one at hand. */
    private final Set<Column> needed = new HashSet<>();

    private NarrowInputs() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(new NarrowInputs()::keepingAllColumns);
    }

    private PlanNode keepingAllColumns(PlanNode node) {
        needed.addAll(node.columns());
        return rewrite(node);
    }

    private PlanNode rewrite(PlanNode node) {
        Nodes.expressions(node).forEach(expr -> needed.addAll(Exprs.columns(expr)));
        switch (node) {
            case Aggregate aggregate -> needed.addAll(aggregate.keys());
            case Sort sort -> sort.keys().forEach(key -> needed.add(key.column()));
            case Window window -> {
                needed.addAll(window.partitionBy());
                window.orderBy().forEach(key -> needed.add(key.column()));
            }
            default -> {}
        }
        return switch (node) {
            case Union _, Recursion _ -> Nodes.mapInputs(node, this::keepingAllColumns);
            case Project _, Filter _, Limit _ -> Nodes.mapInputs(node, this::rewrite);
            default -> Nodes.mapInputs(node, this::narrow);
        };
    }

    private PlanNode narrow(PlanNode input) {
        List<Column> columns = input.columns().stream().filter(needed::contains).toList();
        return Projections.select(rewrite(input), columns);
    }
}
