package dev.sheaf.optimizer.joinorder;

import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.rule.Conjuncts;
import org.jspecify.annotations.Nullable;

/**
 * Finds each tree of joins that may be taken in any order, and rebuilds it in the cheapest one. Predicates must have
 * been pushed down, and columns pruned, before.
 */
public final class ReorderJoins {
    private final Plan plan;
    private @Nullable Estimator estimator;

    private ReorderJoins(Plan plan) {
        this.plan = plan;
    }

    public static Plan apply(Plan plan) {
        return plan.mapNodes(new ReorderJoins(plan)::reorder);
    }

    private PlanNode reorder(PlanNode node) {
        PlanNode top = node instanceof Filter filter ? filter.input() : node;
        if (!JoinGraphBuilder.isReorderable(top)) {
            return Nodes.mapInputs(node, this::reorder);
        }
        JoinGraph graph = JoinGraphBuilder.build(node, this::reorder);
        PlanNode joined = new JoinSearch(graph, estimator()).cheapest();
        return Projections.select(Conjuncts.filter(joined, graph.finalConjuncts()), node.columns());
    }

    /** Made on first use, so that a plan without joins gathers no statistics. */
    private Estimator estimator() {
        if (estimator == null) {
            estimator = new Estimator(plan);
        }
        return estimator;
    }
}
