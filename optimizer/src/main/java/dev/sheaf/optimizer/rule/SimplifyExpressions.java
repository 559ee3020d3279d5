package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.optimizer.simplify.Simplifier;
import java.util.List;

/** Simplifies every expression of a plan, and drops the filters that turn out to be true. */
public final class SimplifyExpressions {
    private SimplifyExpressions() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformDeep(top, SimplifyExpressions::simplify));
    }

    private static PlanNode simplify(PlanNode node) {
        return switch (node) {
            case Filter(PlanNode input, Expr predicate) ->
                Projections.filter(input, List.of(Simplifier.simplifyCondition(predicate)));
            case Join(JoinKind kind, PlanNode left, PlanNode right, Expr condition) ->
                new Join(
                        kind.mapExpressions(Simplifier::simplify),
                        left,
                        right,
                        Simplifier.simplifyCondition(condition));
            default -> Nodes.mapExpressions(node, Simplifier::simplify);
        };
    }
}
