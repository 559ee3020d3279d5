package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.GroupingSets;
import dev.sheaf.logical.builder.SameValue;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * What a SELECT has beyond a plain {@link Grouping} if it has several grouping sets or calls {@code grouping()}. Its
 * keys can become NULL, so each is a new column, even where it is a bare one.
 */
final class Subtotals {
    private static final int MAX_INDICATED_KEYS = Long.SIZE - 1;

    private final Map<SameValue, Column> keys = new LinkedHashMap<>();
    private final Map<List<SameValue>, Column> indicators = new LinkedHashMap<>();
    private List<List<SameValue>> sets = List.of();

    /** Unless this is called, all keys form one set. */
    void setSets(List<List<SameValue>> written) {
        sets = written;
    }

    boolean isActive() {
        return sets.size() > 1 || !indicators.isEmpty();
    }

    void addKey(String name, SameValue key) {
        keys.computeIfAbsent(key, _ -> Column.fresh(name, key.expr().type()));
    }

    Map<SameValue, Column> keys() {
        return keys;
    }

    /** The column with the value of {@code grouping(arguments)}. */
    Column addIndicator(List<Expr> arguments) {
        if (arguments.isEmpty() || arguments.size() > MAX_INDICATED_KEYS) {
            throw Errors.invalid("Function grouping takes 1 to " + MAX_INDICATED_KEYS + " arguments");
        }
        return indicators.computeIfAbsent(
                arguments.stream().map(SameValue::new).toList(), _ -> Column.fresh("grouping", DataType.BIGINT));
    }

    PlanNode aggregate(PlanNode input, List<AggregateCall> calls) {
        List<Assignment> assignments = keys.entrySet().stream()
                .map(key -> new Assignment(key.getValue(), key.getKey().expr()))
                .toList();
        List<Set<Column>> columnSets = sets.isEmpty()
                ? List.of(Set.copyOf(keys.values()))
                : sets.stream().map(set -> Set.copyOf(columnsOf(set))).toList();
        List<GroupingSets.Indicator> indicated = indicators.entrySet().stream()
                .map(call -> new GroupingSets.Indicator(call.getValue(), columnsOf(call.getKey())))
                .toList();
        return new GroupingSets(assignments, columnSets, indicated).aggregate(input, calls);
    }

    private List<Column> columnsOf(List<SameValue> values) {
        var columns = new ArrayList<Column>();
        for (SameValue value : values) {
            Column column = keys.get(value);
            if (column == null) {
                throw Errors.invalid("The argument " + value.expr() + " of grouping must appear in GROUP BY");
            }
            columns.add(column);
        }
        return columns;
    }

    /** Points the outer references of a subquery, and of the CTEs inside it, at the keys' new columns. */
    Expr readingKeys(Expr.Subquery subquery, List<Plan.Subtree> subtrees) {
        UnaryOperator<Expr> rule = part -> {
            if (part instanceof Expr.OuterRef(CorrelationId id, Column column) && id.equals(subquery.correlation())) {
                return new Expr.OuterRef(id, keys.getOrDefault(new SameValue(column.ref()), column));
            }
            return part;
        };
        subtrees.replaceAll(each -> each.withNode(Nodes.transformExpressions(each.node(), rule)));
        return new Expr.Subquery(
                subquery.form(),
                subquery.correlation(),
                Nodes.transformExpressions(subquery.query(), rule),
                subquery.operands(),
                subquery.comparison());
    }
}
