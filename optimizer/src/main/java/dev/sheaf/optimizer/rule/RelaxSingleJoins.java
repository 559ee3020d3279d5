package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Join;

/** Turns a single join that cannot find a second match into a left join, which other rules may move and strengthen. */
public final class RelaxSingleJoins {
    private RelaxSingleJoins() {}

    public static Plan apply(Plan plan) {
        var uniqueness = new Uniqueness(plan);
        return plan.mapNodes(top -> Nodes.transformUp(top, node -> relax(node, uniqueness)));
    }

    private static PlanNode relax(PlanNode node, Uniqueness uniqueness) {
        return node instanceof Join join && join.kind() == Plain.SINGLE && uniqueness.matchesAtMostOnce(join)
                ? new Join(Plain.LEFT, join.left(), join.right(), join.condition())
                : node;
    }
}
