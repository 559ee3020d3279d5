package dev.sheaf.optimizer.lower;

import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;

/** Replaces the operators that execution lacks. The plan is already decorrelated. */
public final class Lowering {
    private Lowering() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, node -> switch (node) {
            case PlanNode.SetOperation operation -> SetOperations.toJoin(operation);
            case PlanNode.Aggregate aggregate -> DistinctAggregates.split(aggregate);
            default -> node;
        }));
    }
}
