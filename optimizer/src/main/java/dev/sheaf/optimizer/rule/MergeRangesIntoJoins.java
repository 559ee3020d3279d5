package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.shape.SideComparison;
import java.util.List;
import java.util.Set;

/**
 * Moves a band such as {@code a.t BETWEEN b.t - 5 AND b.t + 5} into the inner join below it, which can search for the pairs
 * in it. Pushdown leaves it above because it can fail. At the end of the join's condition it meets the same rows as there.
 */
public final class MergeRangesIntoJoins {
    private MergeRangesIntoJoins() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, MergeRangesIntoJoins::merge));
    }

    private static PlanNode merge(PlanNode node) {
        if (!(node instanceof PlanNode.Filter(PlanNode.Join join, Expr predicate))
                || join.kind() != JoinKind.Plain.INNER) {
            return node;
        }
        Set<Column> left = Set.copyOf(join.left().columns());
        Set<Column> right = Set.copyOf(join.right().columns());
        List<Expr> conjuncts = Exprs.conjuncts(predicate);
        int moved = 0;
        // An equality would become a key, and be computed for all rows.
        for (int i = 0; i < conjuncts.size() && !Exprs.isVolatile(conjuncts.get(i)); i++) {
            SideComparison sides = SideComparison.of(conjuncts.get(i), left, right);
            if (sides != null && sides.isEquality()) {
                break;
            }
            moved = sides != null && sides.isRange() ? i + 1 : moved;
        }
        if (moved == 0) {
            return node;
        }
        Expr condition = Exprs.and(Conjuncts.concat(List.of(join.condition()), conjuncts.subList(0, moved)));
        return Conjuncts.filter(
                new PlanNode.Join(join.kind(), join.left(), join.right(), condition),
                conjuncts.subList(moved, conjuncts.size()));
    }
}
