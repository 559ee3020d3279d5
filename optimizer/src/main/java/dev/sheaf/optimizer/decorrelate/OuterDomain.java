package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Assignment;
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
record OuterDomain(CorrelationId binder, List<Expr> values, Supplier<PlanNode> rows) {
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

    /** Whether equal values can be told apart, as {@code 0.0} from {@code -0.0}, and one month from 30 days. */
    static boolean hasTwoForms(DataType type) {
        return type.isFloating() || type.equals(DataType.INTERVAL);
    }

    /** A further value for the domain, which keeps the forms of {@code value} apart. */
    static Assignment formOf(Expr value) {
        Expr mayDiffer = value.type().isFloating()
                ? Exprs.compare(Comparison.EQUAL, value, new Expr.Literal(Scalar.ofDouble(value.type(), 0)))
                : Exprs.TRUE;
        return new Assignment(
                Column.fresh("form", DataType.VARCHAR), Exprs.when(mayDiffer, Exprs.cast(value, DataType.VARCHAR)));
    }

    /** A new column to hold {@code value}. */
    static Column columnFor(Expr value) {
        return value instanceof Expr.OuterRef outer ? outer.column().copy() : Column.fresh("key", value.type());
    }
}
