package dev.sheaf.optimizer;

import dev.sheaf.logical.plan.Plan;
import dev.sheaf.optimizer.physical.PhysicalPlanner;
import dev.sheaf.optimizer.physical.Skipping;
import dev.sheaf.physical.runtime.PhysicalPlan;
import java.util.List;

/** From bound queries to the operators that run them. */
public final class QueryPlanner {
    private QueryPlanner() {}

    public static PhysicalPlan plan(Plan plan, PlannerOptions options) {
        Plan optimized = Optimizer.optimize(plan, options.pruning());
        var skipping = new Skipping(
                options.pruning(),
                options.aggregateDynamicFilter(),
                options.topKDynamicFilter(),
                options.joinDynamicFilter());
        return PhysicalPlanner.plan(optimized, skipping, root -> planAlone(plan, root, options));
    }

    private static PhysicalPlan planAlone(Plan batch, int root, PlannerOptions options) {
        var alone = new Plan(batch.subtrees(), List.of(batch.roots().get(root)));
        return plan(alone, options.withSharing(PlannerOptions.Sharing.OFF));
    }
}
