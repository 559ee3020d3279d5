package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.function.Supplier;

/**
 * The distinct outer values for which a dependent join's right input is computed.
 *
 * @param values what the right input reads of the outer row: expressions whose only variables are outer references
 * @param rows gives a new node of the distinct values, with one column for each
 */
record Domain(CorrelationId binder, List<Expr> values, Supplier<PlanNode> rows) {
    /** Replaces value {@code i} by {@code replacements.get(i)}. */
    Expr replace(Expr expr, List<? extends Expr> replacements) {
        int index = values.indexOf(expr);
        return index >= 0 ? replacements.get(index) : Exprs.mapChildren(expr, child -> replace(child, replacements));
    }

    /** An expression of the right input, as one of a join that has the outer row's columns at hand. */
    static Expr readOuterRow(Expr expr, CorrelationId binder) {
        return Exprs.transformUp(
                expr,
                part -> part instanceof Expr.OuterRef(CorrelationId id, Column column) && id.equals(binder)
                        ? column.ref()
                        : part);
    }

    /** A new column to hold {@code value}. */
    static Column columnFor(Expr value) {
        return value instanceof Expr.OuterRef outer ? outer.column().copy() : Column.fresh("key", value.type());
    }
}
