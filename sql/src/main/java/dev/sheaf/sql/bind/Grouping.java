package dev.sheaf.sql.bind;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.logical.builder.Lambdas;
import dev.sheaf.logical.builder.SameValue;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The keys and aggregates of one SELECT.
 *
 * <p>Every clause is first bound against the columns of FROM, with each aggregate replaced by the column that it will
 * define. Once all are bound, {@link #above} restates them for the rows after grouping: with {@code GROUP BY a + 1},
 * {@code (a + 1) * sum(b)} becomes {@code key * sum}, and a remaining {@code a} is an error. A key that is a bare column
 * passes through the Aggregate, so outer references to it inside subqueries stay valid as they are.
 */
final class Grouping {
    private record Computation(AggregateFunction function, List<Expr> arguments, boolean distinct, Expr filter) {}

    private final Map<SameValue, Column> keys = new LinkedHashMap<>();
    private final Set<Column> columnsInKeys = new HashSet<>();
    private final Map<Computation, AggregateCall> aggregates = new LinkedHashMap<>();

    /** The columns that the Aggregate gives. */
    private final Set<Column> outputs = new HashSet<>();

    private final Subtotals subtotals = new Subtotals();
    private boolean required;

    /** Groups even without keys or aggregates, as HAVING does. */
    void require() {
        required = true;
    }

    boolean isActive() {
        return required || !outputs.isEmpty();
    }

    SameValue addKey(String name, Expr key) {
        var value = new SameValue(key);
        outputs.add(keys.computeIfAbsent(
                value, _ -> key instanceof Expr.ColumnRef(Column column) ? column : Column.fresh(name, key.type())));
        subtotals.addKey(name, value);
        columnsInKeys.addAll(Exprs.columns(key));
        return value;
    }

    /** Groups by each of these sets of the keys in turn. */
    void setSets(List<List<SameValue>> sets) {
        subtotals.setSets(sets);
    }

    /** The column with the value of {@code grouping(arguments)}. */
    Column addIndicator(List<Expr> arguments) {
        Column column = subtotals.addIndicator(arguments);
        outputs.add(column);
        return column;
    }

    /** The column with the call's value. Equal calls share one. */
    Column addAggregate(String name, AggregateCall call) {
        var computation = new Computation(call.function(), call.arguments(), call.distinct(), call.filter());
        Column column = aggregates
                .computeIfAbsent(
                        computation,
                        _ -> new AggregateCall(
                                Column.fresh(name, call.column().type()),
                                call.function(),
                                call.arguments(),
                                call.distinct(),
                                call.filter()))
                .column();
        outputs.add(column);
        return column;
    }

    List<AggregateCall> aggregates() {
        return List.copyOf(aggregates.values());
    }

    boolean isAggregate(Column column) {
        return outputs.contains(column) && !keys.containsValue(column);
    }

    /** Whether a column of FROM can no longer be used outside an aggregate, not even as part of a key. */
    boolean hides(Column column) {
        return isActive() && !columnsInKeys.contains(column);
    }

    PlanNode over(PlanNode input) {
        if (!isActive()) {
            return input;
        }
        if (subtotals.isActive()) {
            return subtotals.aggregate(input, aggregates());
        }
        var assignments = new ArrayList<Assignment>();
        keys.forEach((key, column) -> {
            if (!(key.expr() instanceof Expr.ColumnRef)) {
                assignments.add(new Assignment(column, key.expr()));
            }
        });
        PlanNode keyed = input;
        if (!assignments.isEmpty()) {
            input.columns().forEach(column -> assignments.add(Assignment.passing(column)));
            keyed = Unnests.extract(new PlanNode.Project(input, List.copyOf(assignments)));
        }
        return new PlanNode.Aggregate(keyed, List.copyOf(keys.values()), aggregates());
    }

    /** Restates an expression of {@code scope} in terms of the keys, aggregates and window functions. */
    Expr above(Expr expr, Scope scope) {
        if (!isActive()) {
            return expr;
        }
        Expr restated = replaceKeys(expr, scope);
        for (Column column : ColumnReads.inputsOf(restated, scope.binding().subtrees())) {
            if (!outputs.contains(column)
                    && !subtotals.keys().containsValue(column)
                    && !scope.windows().defines(column)) {
                throw Errors.invalid(
                        "The column " + Errors.quote(scope.namespace().nameOf(column))
                                + " must appear in GROUP BY or be used in an aggregate function");
            }
        }
        return restated;
    }

    private Expr replaceKeys(Expr expr, Scope scope) {
        Column key = (subtotals.isActive() ? subtotals.keys() : keys).get(new SameValue(expr));
        if (key != null && (!(expr instanceof Expr.Literal) || isRolledUp(expr))) {
            return key.ref();
        }
        Expr replaced = Lambdas.mapChildren(expr, child -> replaceKeys(child, scope));
        return subtotals.isActive() && replaced instanceof Expr.Subquery subquery
                ? subtotals.readingKeys(subquery, scope.binding().subtrees())
                : replaced;
    }

    /**
     * Whether the literal is the very select item that a grouping set points at. Any other stays even if it equals a key,
     * since a function may have been resolved for its value.
     */
    @SuppressWarnings("ReferenceEquality")
    private boolean isRolledUp(Expr literal) {
        return subtotals.isActive()
                && literal != Exprs.TRUE
                && keys.keySet().stream().anyMatch(key -> key.expr() == literal);
    }
}
