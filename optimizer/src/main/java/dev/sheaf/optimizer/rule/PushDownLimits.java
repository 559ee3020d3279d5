package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Project;

/** Moves a limit below projections and into other limits, so that it lies directly on a sort and makes it a top-k. */
public final class PushDownLimits {
    private PushDownLimits() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, PushDownLimits::push));
    }

    private static PlanNode push(PlanNode node) {
        if (!(node instanceof Limit(PlanNode input, long offset, long count))) {
            return node;
        }
        if (offset == 0 && count == Limit.ALL) {
            return input;
        }
        return switch (input) {
            case Project project -> new Project(push(new Limit(project.input(), offset, count)), project.assignments());
            case Limit inner
            when inner.offset() <= Long.MAX_VALUE - offset -> {
                long available = inner.count() == Limit.ALL ? Limit.ALL : Math.max(0, inner.count() - offset);
                yield new Limit(inner.input(), inner.offset() + offset, Math.min(count, available));
            }
            default -> node;
        };
    }
}
