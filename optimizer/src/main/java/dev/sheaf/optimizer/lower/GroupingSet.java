package dev.sheaf.optimizer.lower;

import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Expand;
import dev.sheaf.logical.plan.PlanNode.Union;
import dev.sheaf.logical.plan.PlanNode.Values;
import dev.sheaf.optimizer.simplify.Simplifier;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an aggregate over an Expand makes of one projection's rows, in terms of the Expand's input.
 *
 * @param keys the value of each of the aggregate's keys
 * @param calls those of its calls that take any of these rows
 * @param isTotal whether it has a row even without input, as the empty set of a ROLLUP does
 */
record GroupingSet(List<Expr> keys, List<AggregateCall> calls, boolean isTotal) {
    /** The input of the Expand, and the sets over it. No two of them have a group in common. */
    record All(PlanNode input, List<GroupingSet> sets) {}

    /** Recognizes what {@code GroupingSets} and {@link DistinctAggregates} build, or returns null. */
    static @Nullable All of(Aggregate aggregate) {
        List<Column> columns = aggregate.input().columns();
        PlanNode rows = aggregate.input();
        List<List<Expr>> placeholders = List.of();
        if (rows instanceof Union(List<PlanNode> inputs, var _)
                && inputs.size() == 2
                && inputs.getLast() instanceof Values values) {
            rows = inputs.getFirst();
            placeholders = values.rows();
        }
        if (!(rows instanceof Expand expand)
                || Stream.of(aggregate, expand)
                        .flatMap(node -> Nodes.expressions(node).stream())
                        .anyMatch(Exprs::isVolatile)) {
            return null;
        }
        List<GroupingSet> sets = expand.projections().stream()
                .map(row -> of(aggregate, columns, row))
                .toList();
        Set<GroupingSet> totals =
                placeholders.stream().map(row -> of(aggregate, columns, row)).collect(Collectors.toSet());
        Set<List<Expr>> totalKeys = totals.stream().map(GroupingSet::keys).collect(Collectors.toSet());
        boolean onlyMakeGroups = totals.stream()
                .allMatch(total -> total.calls().isEmpty() && total.variables().isEmpty());
        if (!onlyMakeGroups
                || !sets.stream()
                        .map(GroupingSet::keys)
                        .collect(Collectors.toSet())
                        .containsAll(totalKeys)
                || IntStream.range(0, aggregate.keys().size()).noneMatch(key -> numbers(key, sets))) {
            return null;
        }
        return new All(
                expand.input(),
                sets.stream()
                        .map(set -> new GroupingSet(set.keys(), set.calls(), totalKeys.contains(set.keys())))
                        .toList());
    }

    private static GroupingSet of(Aggregate aggregate, List<Column> columns, List<Expr> row) {
        var values = new HashMap<Column, Expr>();
        IntStream.range(0, row.size()).forEach(i -> values.put(columns.get(i), row.get(i)));
        return new GroupingSet(
                aggregate.keys().stream()
                        .map(key -> row.get(columns.indexOf(key)))
                        .toList(),
                aggregate.calls().stream()
                        .map(call -> call.mapExpressions(each -> Exprs.substitute(each, values)))
                        .map(call -> call.withFilter(Simplifier.simplify(call.filter())))
                        .filter(call -> !(call.filter() instanceof Expr.Literal)
                                || call.filter().equals(Exprs.TRUE))
                        .toList(),
                false);
    }

    /** Whether a key is another integer constant in each set. */
    private static boolean numbers(int key, List<GroupingSet> sets) {
        return sets.size()
                == sets.stream()
                        .map(set -> set.keys().get(key))
                        .filter(value ->
                                value instanceof Expr.Literal && value.type().isInteger())
                        .distinct()
                        .count();
    }

    /** The keys that tell its groups apart. */
    List<Expr> variables() {
        return keys.stream()
                .filter(key -> !(key instanceof Expr.Literal))
                .distinct()
                .toList();
    }

    /** Whether merging the states of this set's groups gives those of {@code coarser}. */
    boolean rollsUpTo(GroupingSet coarser) {
        return !isTotal
                && calls.equals(coarser.calls)
                && variables().containsAll(coarser.variables())
                && calls.stream().allMatch(AggregateCall::rollsUp);
    }
}
