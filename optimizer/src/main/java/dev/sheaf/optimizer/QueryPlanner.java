package dev.sheaf.optimizer;

import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.physical.PhysicalPlanner;
import dev.sheaf.optimizer.physical.Skipping;
import dev.sheaf.optimizer.sharing.SharedPlan;
import dev.sheaf.optimizer.sharing.SharingSearch;
import dev.sheaf.physical.runtime.PhysicalPlan;
import dev.sheaf.physical.runtime.Replanner;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * From queries to the operators that run them, in three stages that each run once: {@linkplain RewrittenPlan rewrite},
 * {@linkplain SharingSearch share}, and {@linkplain PhysicalPlanner plan physically}. No stage calls a later one.
 */
public final class QueryPlanner {
    private QueryPlanner() {}

    public static PhysicalPlan plan(RewrittenPlan queries) {
        return planPhysically(share(queries), queries.options());
    }

    /** What {@link #plan} gives, together with the stages that led to it. */
    public static ExplainedPlan explain(RewrittenPlan queries) {
        SharedPlan shared = share(queries);
        return new ExplainedPlan(queries, shared, planPhysically(shared, queries.options()));
    }

    /** What one execution of the plan that {@link #plan} gives is estimated to cost, in nanoseconds of one core. */
    public static double cost(RewrittenPlan queries) {
        return queries.mayShare()
                ? SharingSearch.costOf(share(queries), queries.options().pruning())
                : queries.separateCost();
    }

    /** Takes some of {@code batch} through all stages afresh, since which of their CTEs are kept depends on the others. */
    public static Replanner replanner(RewrittenPlan batch) {
        return new PartPlanner(batch.bound(), batch.options());
    }

    private record PartPlanner(Plan bound, PlannerOptions options) implements Replanner {
        @Override
        public @Nullable PhysicalPlan plan(List<Integer> queries) {
            var part = RewrittenPlan.of(
                    new Plan(
                            bound.subtrees(),
                            queries.stream().map(bound.roots()::get).toList()),
                    queries.size() > 1 ? options : options.withSharing(PlannerOptions.Sharing.OFF));
            return readsOneShotTable(part) ? null : QueryPlanner.plan(part);
        }
    }

    private static SharedPlan share(RewrittenPlan queries) {
        Plan plan = queries.rewritten();
        PlannerOptions options = queries.options();
        if (queries.mayShare()) {
            boolean always = options.sharing() == PlannerOptions.Sharing.ALWAYS;
            SharingSearch.Outcome outcome = options.recurs() && !always
                    ? SharingSearch.searchExactly(plan, options.pruning())
                    : SharingSearch.search(plan, always, options.pruning());
            return outcome.shared();
        }
        return options.sharing() == PlannerOptions.Sharing.OFF && readsOneShotTable(queries)
                ? SharingSearch.onlyRequired(plan, options.pruning())
                : new SharedPlan(plan, 0, Collections.emptySet());
    }

    private static boolean readsOneShotTable(RewrittenPlan queries) {
        return queries.nodes().stream()
                .anyMatch(node ->
                        node instanceof PlanNode.Scan scan && scan.table().isOneShot());
    }

    private static PhysicalPlan planPhysically(SharedPlan shared, PlannerOptions options) {
        var skipping = new Skipping(
                options.pruning(),
                options.aggregateDynamicFilter(),
                options.topKDynamicFilter(),
                options.joinDynamicFilter());
        return PhysicalPlanner.plan(shared.plan(), shared.buffered(), skipping);
    }
}
