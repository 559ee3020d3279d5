package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds an Aggregate, and the projection above it. With the key {@code a + 1}, the item {@code (a + 1) * sum(b)}
 * becomes {@code key * sum}, and a remaining {@code a} is an error.
 */
final class Aggregation {
    private final PlanBuilder input;
    private final Projection below;
    private final Projection above = new Projection();
    private final Map<SameValue, Column> keys = new LinkedHashMap<>();
    private final List<NamedColumn> outputs = new ArrayList<>();

    Aggregation(PlanBuilder input) {
        this.input = input;
        this.below = Projection.keeping(input.outputs().columns());
    }

    PlanBuilder build(List<Item> keyItems, List<Item> items) {
        Map<Column, NamedColumn> inputs = input.outputs().byColumn();
        RowScope keyScope = input.scope("a grouping key", RowScope.Extras.NONE);
        for (Item item : keyItems) {
            Expr value = item.value().apply(keyScope);
            Column key = keys.computeIfAbsent(new SameValue(value), _ -> below.columnFor(item.label(), value));
            outputs.add(item.addTo(above, key.ref(), inputs));
        }
        var scope = new RowScope(keyScope.subtrees(), input.outputs(), "aggregate()", RowScope.Extras.AGGREGATES);
        for (Item item : items) {
            Expr value = replaceKeys(item.value().apply(scope));
            requireGrouped(value, scope);
            outputs.add(item.addTo(above, value, inputs));
        }
        if (keys.isEmpty() && scope.aggregates().isEmpty()) {
            throw new SheafException(ErrorKind.INVALID, "aggregate() needs an aggregate function, or a groupBy()");
        }
        var aggregate =
                new PlanNode.Aggregate(below.over(input.node()), List.copyOf(keys.values()), scope.aggregates());
        return new PlanBuilder(new Fragment(scope.subtrees(), above.over(aggregate)), new Outputs(outputs));
    }

    /** A literal stays even if it is a key, since a function may have been resolved for its value. */
    private Expr replaceKeys(Expr expr) {
        Column key = expr instanceof Expr.Literal ? null : keys.get(new SameValue(expr));
        return key == null ? Exprs.mapChildren(expr, this::replaceKeys) : key.ref();
    }

    private void requireGrouped(Expr value, RowScope scope) {
        for (Column column : new OuterReferences(scope.subtrees()).inputsOf(value)) {
            NamedColumn loose = input.outputs().find(column);
            if (loose != null && !keys.containsValue(column)) {
                throw new SheafException(
                        ErrorKind.INVALID,
                        "The column \"" + loose.name()
                                + "\" must be a key of groupBy() or be used in an aggregate function");
            }
        }
    }
}
