package dev.sheaf.logical.plan;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import java.util.function.UnaryOperator;

/** Defines {@code column} as an aggregate of the rows for which {@code filter} is true. */
public record AggregateCall(
        Column column, AggregateFunction function, List<Expr> arguments, boolean distinct, Expr filter) {
    public CallSite site() {
        return Exprs.site(arguments, column.type());
    }

    /** The same aggregate, as the definition of another column. */
    public AggregateCall defining(Column other) {
        return new AggregateCall(other, function, arguments, distinct, filter);
    }

    /** This aggregate's value, from a column that holds it for a group of rows and is NULL if there was no group. */
    public Expr orEmptyResult(Column grouped) {
        Scalar empty = function.emptyResult(site());
        return empty.isNull() ? grouped.ref() : Exprs.coalesce(grouped.ref(), new Expr.Literal(empty));
    }

    public AggregateCall mapExpressions(UnaryOperator<Expr> mapper) {
        return new AggregateCall(column, function, Rewrites.map(arguments, mapper), distinct, mapper.apply(filter));
    }

    public AggregateCall withFilter(Expr condition) {
        return new AggregateCall(column, function, arguments, distinct, condition);
    }
}
