package dev.sheaf.logical.plan;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.PartialStates;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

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

    /** Whether merging the states of smaller groups gives the same result as reading their rows, and for less work. */
    public boolean rollsUp() {
        return !distinct && !function.keepsValues() && !function.dependsOnOrder() && !isVolatile();
    }

    public boolean isVolatile() {
        return Exprs.isVolatile(filter) || arguments.stream().anyMatch(Exprs::isVolatile);
    }

    /** The calls that give the columns of this one's partial state. */
    public List<AggregateCall> states() {
        List<DataType> types = function.stateTypes(site());
        return IntStream.range(0, types.size())
                .mapToObj(i -> new AggregateCall(
                        Column.fresh(function.name() + "_state", types.get(i)),
                        PartialStates.column(function, site(), i),
                        arguments,
                        false,
                        filter))
                .toList();
    }

    /** The call that defines the same column by merging such {@link #states}. */
    public AggregateCall merging(List<Column> states) {
        List<Expr> operands = states.stream().<Expr>map(Column::ref).toList();
        return new AggregateCall(column, PartialStates.merge(function, site()), operands, false, Exprs.TRUE);
    }

    public AggregateCall mapExpressions(UnaryOperator<Expr> mapper) {
        return new AggregateCall(column, function, Rewrites.map(arguments, mapper), distinct, mapper.apply(filter));
    }

    public AggregateCall withFilter(Expr condition) {
        return new AggregateCall(column, function, arguments, distinct, condition);
    }
}
