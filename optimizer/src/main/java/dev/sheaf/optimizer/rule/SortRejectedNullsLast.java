package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.optimizer.shape.Access;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Puts NULLs last in a top-k's first key if its filter leaves none, as in {@code WHERE x IS NOT NULL ORDER BY x DESC}.
 * While they come first, the dynamic filter wants every row group that holds one.
 */
public final class SortRejectedNullsLast {
    private SortRejectedNullsLast() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, SortRejectedNullsLast::rewrite));
    }

    private static PlanNode rewrite(PlanNode node) {
        if (!(node instanceof Limit(Sort(PlanNode rows, List<SortKey> keys), long offset, long count))
                || keys.isEmpty()
                || !keys.getFirst().nullsFirst()
                || !rejectsNulls(rows, keys.getFirst().column())) {
            return node;
        }
        var changed = new ArrayList<>(keys);
        changed.set(0, new SortKey(keys.getFirst().column(), keys.getFirst().descending(), false));
        return new Limit(new Sort(rows, List.copyOf(changed)), offset, count);
    }

    private static boolean rejectsNulls(PlanNode rows, Column key) {
        Access access = Access.of(rows);
        return access != null
                && access.definitions().get(key) instanceof Expr.ColumnRef(Column stored)
                && access.conjuncts().stream().anyMatch(conjunct -> Conjuncts.rejectsNulls(conjunct, Set.of(stored)));
    }
}
