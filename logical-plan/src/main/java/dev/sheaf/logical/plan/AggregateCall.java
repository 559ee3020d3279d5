package dev.sheaf.logical.plan;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.CallSite;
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

    public AggregateCall mapExpressions(UnaryOperator<Expr> mapper) {
        return new AggregateCall(column, function, Rewrites.map(arguments, mapper), distinct, mapper.apply(filter));
    }
}
