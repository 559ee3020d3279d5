package dev.sheaf.optimizer;

import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.physical.PhysicalPlanner;
import dev.sheaf.optimizer.physical.Skipping;
import dev.sheaf.optimizer.sharing.SharedPlan;
import dev.sheaf.optimizer.sharing.SharingSearch;
import dev.sheaf.physical.runtime.PhysicalPlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** From bound queries to the operators that run them. */
public final class QueryPlanner {
    private QueryPlanner() {}

    public static PhysicalPlan plan(Plan plan, PlannerOptions options) {
        return plan(RewrittenPlan.of(plan, options));
    }

    public static PhysicalPlan plan(RewrittenPlan queries) {
        PlannerOptions options = queries.options();
        Plan optimized = queries.rewritten();
        var skipping = new Skipping(
                options.pruning(),
                options.aggregateDynamicFilter(),
                options.topKDynamicFilter(),
                options.joinDynamicFilter());
        Function<List<Integer>, @Nullable PhysicalPlan> part = roots -> planPart(queries.bound(), roots, options);
        if (options.sharing() == PlannerOptions.Sharing.OFF && readsOneShotTable(optimized)) {
            SharedPlan required = SharingSearch.onlyRequired(optimized, options.pruning());
            return PhysicalPlanner.plan(required.plan(), required.buffered(), skipping, part, () -> "");
        }
        if (options.sharing() == PlannerOptions.Sharing.OFF || !SharingSearch.hasRepeats(optimized)) {
            return PhysicalPlanner.plan(optimized, Collections.emptySet(), skipping, part, () -> "");
        }
        SharedPlan shared = search(optimized, options).shared();
        return PhysicalPlanner.plan(
                shared.plan(), shared.buffered(), skipping, part, () -> costs(shared, optimized, options));
    }

    /** What one execution of the plan that {@link #plan} gives is estimated to cost, in nanoseconds of one core. */
    public static double cost(Plan plan, PlannerOptions options) {
        Plan optimized = Optimizer.optimize(plan, options.pruning(), options.skippedRules());
        return options.sharing() == PlannerOptions.Sharing.OFF
                ? SharingSearch.separateCost(optimized, options.pruning())
                : SharingSearch.costOf(search(optimized, options).shared(), options.pruning());
    }

    private static SharingSearch.Outcome search(Plan optimized, PlannerOptions options) {
        boolean always = options.sharing() == PlannerOptions.Sharing.ALWAYS;
        return options.recurs() && !always
                ? SharingSearch.searchExactly(optimized, options.pruning())
                : SharingSearch.search(optimized, always, options.pruning());
    }

    private static boolean readsOneShotTable(Plan optimized) {
        var nodes = new ArrayList<PlanNode>();
        optimized.subtrees().forEach(subtree -> Nodes.forEach(subtree.node(), nodes::add));
        optimized.roots().forEach(root -> Nodes.forEach(root.node(), nodes::add));
        return nodes.stream()
                .anyMatch(node ->
                        node instanceof PlanNode.Scan scan && scan.table().isOneShot());
    }

    private static @Nullable PhysicalPlan planPart(Plan batch, List<Integer> roots, PlannerOptions options) {
        var part = new Plan(
                batch.subtrees(), roots.stream().map(batch.roots()::get).toList());
        return readsOneShotTable(Optimizer.optimize(part, options.pruning()))
                ? null
                : plan(part, roots.size() > 1 ? options : options.withSharing(PlannerOptions.Sharing.OFF));
    }

    private static String costs(SharedPlan shared, Plan separate, PlannerOptions options) {
        return String.format(
                Locale.ROOT,
                "Estimated cost: shared=%.3fms, separate=%.3fms",
                SharingSearch.costOf(shared, options.pruning()) / 1e6,
                SharingSearch.separateCost(separate, options.pruning()) / 1e6);
    }
}
