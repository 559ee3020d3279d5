package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import java.util.ArrayList;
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
        Sorted rows = Sorted.of(query);
        AggregateCall collect = Calls.ordered(
                calls.aggregate("list", Relations.columnValues(query), false, Exprs.TRUE),
                rows.keys().stream()
                        .map(key -> new Calls.OrderKey(key.column().ref(), key.descending(), key.nullsFirst()))
                        .toList());
        Expr list = scalar(correlation, new PlanNode.Aggregate(rows.node(), List.of(), List.of(collect)));
        // Concatenation takes NULL for an empty list.
        return calls.scalar("list_concat", list, Exprs.nullOf(list.type()));
    }

    /** A query that also outputs the keys of its ORDER BY, if it has one. */
    private record Sorted(PlanNode node, List<SortKey> keys) {
        static Sorted of(PlanNode query) {
            return switch (query) {
                case PlanNode.Sort sort -> new Sorted(sort, sort.keys());
                case PlanNode.Limit limit -> {
                    Sorted input = of(limit.input());
                    yield new Sorted(new PlanNode.Limit(input.node(), limit.offset(), limit.count()), input.keys());
                }
                case PlanNode.Project project -> of(project.input()).under(project);
                default -> new Sorted(query, List.of());
            };
        }

        private Sorted under(PlanNode.Project project) {
            List<Column> dropped = keys.stream()
                    .map(SortKey::column)
                    .distinct()
                    .filter(key -> !project.columns().contains(key))
                    .toList();
            var assignments = new ArrayList<>(project.assignments());
            assignments.addAll(Projections.assign(
                    dropped, dropped.stream().map(Column::ref).toList()));
            return new Sorted(new PlanNode.Project(node, List.copyOf(assignments)), keys);
        }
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
                Conversions.cast(query, types),
                Conversions.cast(operands, types),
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
