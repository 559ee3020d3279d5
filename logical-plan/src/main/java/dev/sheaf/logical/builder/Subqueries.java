package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.stream.IntStream;

/** Queries as expressions. Inside each query, outer references to {@code correlation} read the enclosing row. */
public final class Subqueries {
    private Subqueries() {}

    public static Expr scalar(CorrelationId correlation, PlanNode query) {
        requireWidth(query, 1);
        return new Expr.Subquery(Expr.Subquery.Form.SCALAR, correlation, query, List.of(), Comparison.EQUAL);
    }

    /** The values of the query's one column as a list, in the query's order. No rows give an empty list. */
    public static Expr list(CorrelationId correlation, PlanNode query, Calls calls) {
        requireWidth(query, 1);
        AggregateCall collect = calls.aggregate("list", Relations.columnValues(query), false, Exprs.TRUE);
        RowOrder order = RowOrder.of(query);
        Expr list = scalar(
                correlation,
                new PlanNode.Aggregate(
                        order.node(), List.of(), List.of(Calls.ordered(collect, order.aggregateKeys()))));
        // Concatenation takes NULL for an empty list.
        return calls.scalar("list_concat", list, Exprs.nullOf(list.type()));
    }

    public static Expr exists(CorrelationId correlation, PlanNode query) {
        return new Expr.Subquery(Expr.Subquery.Form.EXISTS, correlation, query, List.of(), Comparison.EQUAL);
    }

    /** Whether the comparison holds between the row of {@code operands} and some row of the query. */
    public static Expr any(List<Expr> operands, Comparison comparison, CorrelationId correlation, PlanNode query) {
        requireWidth(query, operands.size());
        if (operands.size() > 1 && comparison != Comparison.EQUAL) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED, "Comparing a row with a subquery is not supported, except by [NOT] IN");
        }
        List<Expr> values = Relations.columnValues(query);
        List<DataType> types = IntStream.range(0, operands.size())
                .mapToObj(i -> Conversions.commonType(
                        List.of(operands.get(i), values.get(i)), "the comparison with a subquery"))
                .toList();
        return new Expr.Subquery(
                Expr.Subquery.Form.ANY,
                correlation,
                Collations.keys(Conversions.cast(query, types)),
                Collations.keys(Conversions.cast(operands, types)),
                comparison);
    }

    /** Whether the comparison holds between the row of {@code operands} and every row of the query. */
    public static Expr all(List<Expr> operands, Comparison comparison, CorrelationId correlation, PlanNode query) {
        return Exprs.not(any(operands, comparison.negate(), correlation, query));
    }

    public static boolean occurIn(Expr expr) {
        return Exprs.anyMatch(expr, Expr.Subquery.class::isInstance);
    }

    private static void requireWidth(PlanNode query, int expected) {
        int width = query.columns().size();
        if (width != expected) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The subquery must return " + (expected == 1 ? "one column" : expected + " columns") + ", not "
                            + width);
        }
    }
}
