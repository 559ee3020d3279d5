package dev.sheaf.logical.builder;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Several groupings of the same rows, as one Aggregate over an Expand. For {@code sum(x)} by {@code ROLLUP (a, b)} the
 * Aggregate groups by {@code set, a, b}, and reads
 *
 * <pre>
 * set  a     b     present  x
 * 0    a     b     TRUE     x      for each input row
 * 1    a     NULL  TRUE     x      for each input row
 * 2    NULL  NULL  TRUE     x      for each input row
 * 2    NULL  NULL  FALSE    NULL   once
 * </pre>
 *
 * No call takes the last row. It makes the empty set's group exist even without input, so the Aggregate is an ordinary
 * one, and rewrites need to know nothing of grouping sets.
 *
 * @param keys each defines a new column, which is NULL in the groups of the sets that leave it out
 * @param sets each is the columns of some keys
 */
public record GroupingSets(List<Assignment> keys, List<Set<Column>> sets, List<Indicator> indicators) {

    /** Defines the BIGINT {@code grouping(keys)}: a bit for each key, the last lowest, set where it is left out. */
    public record Indicator(Column column, List<Column> keys) {
        private Expr valueIn(Set<Column> set) {
            long bits = 0;
            for (Column key : keys) {
                bits = bits << 1 | (set.contains(key) ? 0 : 1);
            }
            return Exprs.bigint(bits);
        }
    }

    /** Gives the keys, the indicators and the calls, and the number of each row's set. */
    public PlanNode aggregate(PlanNode input, List<AggregateCall> calls) {
        var computed = new Projection();
        var groupBy = new LinkedHashMap<Column, IntFunction<Expr>>();
        groupBy.put(Column.fresh("set", DataType.BIGINT), Exprs::bigint);
        for (Assignment key : keys) {
            Expr value = computed.columnFor(key.column().name(), key.value()).ref();
            groupBy.put(key.column(), set -> sets.get(set).contains(key.column()) ? value : Exprs.nullOf(value.type()));
        }
        indicators.forEach(each -> groupBy.put(each.column(), set -> each.valueIn(sets.get(set))));

        var operands = new Operands(computed);
        Expr present = sets.contains(Set.of()) ? operands.carrying(Exprs.TRUE) : Exprs.TRUE;
        Projection filters = Projection.keeping(input.columns());
        List<AggregateCall> restated = calls.stream()
                .map(call -> operands.restate(call.withFilter(filters.repeatable("filter", call.filter())), present))
                .toList();
        PlanNode source = computed.over(filters.over(input));

        var repeated = new ArrayList<List<Expr>>();
        var placeholders = new ArrayList<List<Expr>>();
        for (int set = 0; set < sets.size(); set++) {
            int number = set;
            List<Expr> group =
                    groupBy.values().stream().map(value -> value.apply(number)).toList();
            repeated.add(concat(group, operands.columns.keySet()));
            if (sets.get(set).isEmpty()) {
                placeholders.add(concat(group, operands.absent()));
            }
        }
        List<Column> columns = concat(groupBy.keySet(), operands.columns.values());
        PlanNode rows = placeholders.isEmpty()
                ? new PlanNode.Expand(source, columns, repeated)
                : new PlanNode.Union(
                        List.of(
                                new PlanNode.Expand(source, copies(columns), repeated),
                                new PlanNode.Values(copies(columns), placeholders)),
                        columns);
        return new PlanNode.Aggregate(rows, List.copyOf(groupBy.keySet()), restated);
    }

    /** What the calls read. It is computed once, below the Expand, which carries it into every set. */
    private static final class Operands {
        private final Projection computed;
        private final Map<Expr, Column> columns = new LinkedHashMap<>();

        Operands(Projection computed) {
            this.computed = computed;
        }

        AggregateCall restate(AggregateCall call, Expr present) {
            List<Expr> arguments = call.arguments().stream()
                    .map(each -> each instanceof Expr.Literal ? each : compute(Exprs.when(call.filter(), each)))
                    .toList();
            Expr filter = call.filter().equals(Exprs.TRUE) ? present : compute(call.filter());
            return new AggregateCall(call.column(), call.function(), arguments, call.distinct(), filter);
        }

        private Expr compute(Expr value) {
            return carrying(computed.columnFor("argument", value).ref());
        }

        Expr carrying(Expr value) {
            String name = value instanceof Expr.ColumnRef(Column column) ? column.name() : "present";
            return columns.computeIfAbsent(value, _ -> Column.fresh(name, value.type()))
                    .ref();
        }

        /** Their values in a row that passes no call's filter. */
        List<Expr> absent() {
            return columns.keySet().stream()
                    .<Expr>map(value -> value.equals(Exprs.TRUE) ? Exprs.FALSE : Exprs.nullOf(value.type()))
                    .toList();
        }
    }

    private static List<Column> copies(List<Column> columns) {
        return columns.stream().map(Column::copy).toList();
    }

    private static <T> List<T> concat(Collection<T> first, Collection<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
