package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Union;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Makes a chain of unions one union, and a chain of distinct unions one union with one aggregate. */
public final class FlattenUnions {
    private FlattenUnions() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> flatten(top, false));
    }

    private static PlanNode flatten(PlanNode node, boolean underDistinct) {
        if (!(node instanceof Union union)) {
            boolean distinct = isDistinctUnion(node);
            return Nodes.mapInputs(node, input -> flatten(input, distinct));
        }
        var branches = new ArrayList<PlanNode>();
        var pending = new ArrayDeque<>(union.inputs());
        while (!pending.isEmpty()) {
            PlanNode branch = pending.removeFirst();
            if (branch instanceof Union || (underDistinct && isDistinctUnion(branch))) {
                Nodes.inputs(branch).reversed().forEach(pending::addFirst);
            } else {
                branches.add(flatten(branch, false));
            }
        }
        return new Union(List.copyOf(branches), union.columns());
    }

    private static boolean isDistinctUnion(PlanNode node) {
        return node instanceof Aggregate(Union union, List<Column> keys, List<AggregateCall> calls)
                && calls.isEmpty()
                && !keys.isEmpty()
                && keys.equals(union.columns());
    }
}
