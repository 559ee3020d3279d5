package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode.Join;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A conjunct that is true only where its two operands are equal, or both NULL. */
public record Equality(Expr left, Expr right) {
    public static @Nullable Equality of(Expr conjunct) {
        return conjunct instanceof Call call
                        && call.operation() instanceof Operation.Compare(Comparison comparison)
                        && (comparison == Comparison.EQUAL || comparison == Comparison.NOT_DISTINCT)
                        && !Exprs.isVolatile(conjunct)
                ? new Equality(call.argument(0), call.argument(1))
                : null;
    }

    /** Those of the join's condition whose left operand reads only the left input, and the right only the right. */
    static List<Equality> between(Join join) {
        Set<Column> rightColumns = new HashSet<>(join.right().columns());
        var equalities = new ArrayList<Equality>();
        for (Expr conjunct : Exprs.conjuncts(join.condition())) {
            Equality equality = of(conjunct);
            if (equality != null && equality.separates(rightColumns)) {
                equalities.add(equality);
            } else if (equality != null && equality.flip().separates(rightColumns)) {
                equalities.add(equality.flip());
            }
        }
        return equalities;
    }

    Equality flip() {
        return new Equality(right, left);
    }

    private boolean separates(Set<Column> rightColumns) {
        return Conjuncts.readsOnly(right, rightColumns) && Collections.disjoint(rightColumns, Exprs.columns(left));
    }
}
