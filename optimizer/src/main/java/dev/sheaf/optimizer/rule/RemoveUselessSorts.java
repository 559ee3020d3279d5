package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Sort;

/** Drops a sort whose order reaches neither a query's result, nor a limit, nor a transform. */
public final class RemoveUselessSorts {
    private RemoveUselessSorts() {}

    public static Plan apply(Plan plan) {
        return new Plan(
                plan.subtrees().stream()
                        .map(each -> new Plan.Subtree(each.name(), rewrite(each.node(), false), each.materialization()))
                        .toList(),
                plan.roots().stream()
                        .map(each -> new Plan.Root(rewrite(each.node(), true), each.names()))
                        .toList());
    }

    private static PlanNode rewrite(PlanNode node, boolean orderMatters) {
        if (node instanceof Sort sort && !orderMatters) {
            return rewrite(sort.input(), false);
        }
        boolean keepsOrder = node instanceof Filter || node instanceof Project || node instanceof PlanNode.Unnest;
        boolean inputOrderMatters =
                node instanceof Limit || node instanceof PlanNode.Transform || (orderMatters && keepsOrder);
        return Nodes.mapInputs(node, input -> rewrite(input, inputOrderMatters));
    }
}
