package dev.sheaf.optimizer.shape;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A conjunct that compares a value of one side of a join with a value of the other: {@code first comparison second}. */
public record SideComparison(Expr first, Comparison comparison, Expr second) {
    /** Null unless one operand reads only {@code firstSide}, the other only {@code secondSide}, and neither is volatile. */
    public static @Nullable SideComparison of(Expr conjunct, Set<Column> firstSide, Set<Column> secondSide) {
        if (!(conjunct instanceof Expr.Call call
                        && call.operation() instanceof Operation.Compare(Comparison comparison))
                || Exprs.isVolatile(conjunct)) {
            return null;
        }
        if (readsOnly(call.argument(0), firstSide) && readsOnly(call.argument(1), secondSide)) {
            return new SideComparison(call.argument(0), comparison, call.argument(1));
        }
        return readsOnly(call.argument(1), firstSide) && readsOnly(call.argument(0), secondSide)
                ? new SideComparison(call.argument(1), comparison.flip(), call.argument(0))
                : null;
    }

    /** Those among the conjuncts of {@code condition}. */
    public static List<SideComparison> in(Expr condition, PlanNode firstSide, PlanNode secondSide) {
        if (condition.equals(Exprs.TRUE)) {
            return List.of();
        }
        Set<Column> first = Set.copyOf(firstSide.columns());
        Set<Column> second = Set.copyOf(secondSide.columns());
        return Exprs.conjuncts(condition).stream()
                .map(conjunct -> of(conjunct, first, second))
                .filter(Objects::nonNull)
                .toList();
    }

    private static boolean readsOnly(Expr expr, Set<Column> side) {
        Set<Column> columns = Exprs.columns(expr);
        return !columns.isEmpty() && side.containsAll(columns);
    }

    public boolean isEquality() {
        return comparison == Comparison.EQUAL || comparison == Comparison.NOT_DISTINCT;
    }

    /** Whether it is one of the four order comparisons, of values that an index can sort. */
    public boolean isRange() {
        return comparison.holds(-1) != comparison.holds(1)
                && !first.type().isNested()
                && !first.type().equals(DataType.NULL);
    }
}
