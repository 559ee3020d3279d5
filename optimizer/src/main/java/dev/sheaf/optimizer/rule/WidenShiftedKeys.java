package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.simplify.Simplifier;
import java.util.List;
import java.util.Set;

/**
 * Lets {@code a.n = b.n + 1} in a WHERE clause become a join key, as it pairs each row with its neighbour. The sum can
 * overflow, so as written it stays above the joins, and tests every pair that their other keys match. Computed in more
 * digits it cannot fail, and a sum that does not fit its type equals nothing.
 */
public final class WidenShiftedKeys {
    private static final Set<String> SHIFTS = Set.of("+", "-");
    private static final DataType ANY_INTEGER = DataType.decimal(19, 0);
    private static final DataType ANY_SUM = DataType.decimal(20, 0);

    private WidenShiftedKeys() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, WidenShiftedKeys::rewrite));
    }

    private static PlanNode rewrite(PlanNode node) {
        if (!(node instanceof PlanNode.Filter(PlanNode.Join join, Expr predicate))) {
            return node;
        }
        List<Expr> conjuncts = Exprs.conjuncts(predicate);
        List<Expr> widened =
                conjuncts.stream().map(WidenShiftedKeys::widenEquality).toList();
        return widened.equals(conjuncts) ? node : new PlanNode.Filter(join, Exprs.and(widened));
    }

    private static Expr widenEquality(Expr conjunct) {
        return conjunct instanceof Expr.Call call
                        && call.operation().equals(new Operation.Compare(Comparison.EQUAL))
                        && Exprs.columns(call).size() > 1
                ? Exprs.mapChildren(call, WidenShiftedKeys::widen)
                : conjunct;
    }

    private static Expr widen(Expr operand) {
        if (!(operand instanceof Expr.Call(Operation.Invoke(ScalarFunction function), List<Expr> terms, DataType type))
                || !SHIFTS.contains(function.name())
                || !type.isInteger()
                || terms.size() != 2
                || !terms.stream().allMatch(term -> term.type().isInteger() && Exprs.isSafe(term))
                || terms.stream().noneMatch(Expr.Literal.class::isInstance)) {
            return operand;
        }
        List<Expr> widened =
                terms.stream().map(term -> Exprs.cast(term, ANY_INTEGER)).toList();
        Expr sum = new Expr.Call(new Operation.Invoke(function), widened, ANY_SUM);
        return new Expr.Call(new Operation.Cast(true), List.of(Simplifier.simplify(sum)), type);
    }
}
