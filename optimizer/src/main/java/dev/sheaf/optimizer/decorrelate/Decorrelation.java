package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import java.util.BitSet;
import java.util.List;

/**
 * Removes every subquery, dependent join and outer reference from a plan, after Neumann and Kemper, "Unnesting
 * Arbitrary Queries".
 *
 * <p>Dependent joins go outermost first. The one at hand therefore has an uncorrelated left input, and hands the outer
 * values on to those nested in its right input as columns of their own left inputs.
 */
public final class Decorrelation {
    private final Correlations correlations;
    private final BitSet finished = new BitSet();

    private Decorrelation(Correlations correlations) {
        this.correlations = correlations;
    }

    public static Plan apply(Plan plan) {
        var correlations = new Correlations(plan.subtrees());
        var subqueries = new SubqueryJoins(correlations);
        for (int ordinal = 0; ordinal < plan.subtrees().size(); ordinal++) {
            correlations.rewrite(ordinal, subqueries::rewrite);
        }
        List<Plan.Root> joined =
                correlations.inlineSingleReads(Correlations.mapRoots(plan.roots(), subqueries::rewrite));
        return correlations.toPlan(Correlations.mapRoots(joined, new Decorrelation(correlations)::unnest));
    }

    private PlanNode unnest(PlanNode node) {
        if (node instanceof PlanNode.DependentJoin join) {
            var outermost = new PlanNode.DependentJoin(
                    join.kind(), join.correlation(), unnest(join.left()), join.right(), join.condition());
            PlanNode.DependentJoin separated = correlations.reads(join.right(), join.correlation())
                    ? Draws.separate(outermost, correlations)
                    : outermost;
            return unnest(
                    Projections.select(new DependentJoinRemoval(separated, correlations).toJoin(), join.columns()));
        }
        if (node instanceof PlanNode.Reference reference && !finished.get(reference.ordinal())) {
            finished.set(reference.ordinal());
            correlations.rewrite(reference.ordinal(), this::unnest);
        }
        return Nodes.mapInputs(node, this::unnest);
    }
}
