package dev.sheaf.optimizer;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanDepth;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.sharing.SharingSearch;
import dev.sheaf.optimizer.sharing.SubplanForms;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Queries after the first stage of planning, which looks at each by itself. So each client's thread can do that stage,
 * before its queries meet those of others.
 *
 * @param bound the same queries before it
 */
public record RewrittenPlan(Plan bound, Plan rewritten, PlannerOptions options) {
    public static RewrittenPlan of(Plan bound, PlannerOptions options) {
        PlanDepth.check(bound);
        return new RewrittenPlan(bound, Optimizer.optimize(bound, options.pruning(), options.skippedRules()), options);
    }

    /** The queries of {@code parts}, which have equal options, in their order. */
    public static RewrittenPlan batch(List<RewrittenPlan> parts) {
        return parts.size() == 1
                ? parts.getFirst()
                : new RewrittenPlan(
                        Plan.batch(parts.stream().map(RewrittenPlan::bound).toList()),
                        Plan.batch(parts.stream().map(RewrittenPlan::rewritten).toList()),
                        parts.getFirst().options);
    }

    public List<PlanNode> nodes() {
        var nodes = new ArrayList<PlanNode>();
        rewritten.subtrees().forEach(subtree -> Nodes.forEach(subtree.node(), nodes::add));
        rewritten.roots().forEach(root -> Nodes.forEach(root.node(), nodes::add));
        return nodes;
    }

    public Set<Table> tables() {
        return nodes().stream()
                .filter(PlanNode.Scan.class::isInstance)
                .map(scan -> ((PlanNode.Scan) scan).table())
                .collect(Collectors.toSet());
    }

    /** Whether sharing is on, and something is read twice. */
    boolean mayShare() {
        return options.sharing() != PlannerOptions.Sharing.OFF && SharingSearch.hasRepeats(rewritten);
    }

    /** What the queries are estimated to cost if they share nothing, in nanoseconds of one core. */
    public double separateCost() {
        return SharingSearch.separateCost(rewritten, options.pruning());
    }

    /** As {@link #separateCost}, if every scan read all of its table. */
    public double costWithoutPruning() {
        return SharingSearch.separateCost(rewritten, false);
    }

    /** An estimate for all the queries together. */
    public double resultRows() {
        var estimator = new Estimator(rewritten);
        return rewritten.roots().stream()
                .mapToDouble(root -> estimator.rows(root.node()))
                .sum();
    }

    /** Equal for plans that give the same rows: they differ in nothing but column ids, and draw nothing at random. */
    public Object fingerprint() {
        return SubplanForms.fingerprint(rewritten);
    }
}
