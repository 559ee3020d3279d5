package dev.sheaf.optimizer.lower;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Computes DISTINCT aggregates by two plain ones: the lower groups by the arguments too, which removes their
 * duplicates, and the upper aggregates what is left.
 *
 * <p>Calls with the same arguments and filter form a set. Where there are several sets, or calls without DISTINCT, an
 * Expand repeats each row once per set, so that the input is still computed once. For {@code count(DISTINCT a),
 * sum(DISTINCT b), avg(c) GROUP BY k} it emits
 *
 * <pre>
 * k  set  a     b     c
 * k  0    a     NULL  NULL
 * k  1    NULL  b     NULL
 * k  2    NULL  NULL  c
 * </pre>
 *
 * The lower aggregate groups by {@code k, set, a, b} and finishes {@code avg(c)}. In the upper, each call takes the rows
 * of its own set. A row that fails a call's FILTER has NULL for its set.
 */
final class DistinctAggregates {

    /** What a DISTINCT call reads. */
    private record Input(List<Expr> arguments, Expr filter) {}

    private final Aggregate original;
    /** The original under fresh columns, which leaves its own keys free to be defined by the Expand. */
    private final Aggregate source;

    private final Column set = Column.fresh("set", DataType.BIGINT);
    /** For each set, the expanded columns that it fills. */
    private final List<Map<Column, Expr>> sets = new ArrayList<>();

    private final List<Column> expanded = new ArrayList<>();
    private final List<Column> lowerKeys = new ArrayList<>();
    private final List<AggregateCall> lowerCalls = new ArrayList<>();
    private final List<AggregateCall> upperCalls = new ArrayList<>();
    private final Map<Column, Expr> results = new HashMap<>();

    private DistinctAggregates(Aggregate original) {
        this.original = original;
        source = (Aggregate) PlanCopier.copy(original).node();
    }

    static PlanNode split(Aggregate aggregate) {
        if (aggregate.calls().stream().noneMatch(AggregateCall::distinct)) {
            return aggregate;
        }
        Projection filters = Projection.keeping(aggregate.input().columns());
        List<AggregateCall> calls = aggregate.calls().stream()
                .map(call -> call.function().ignoresDuplicates() ? plain(call, call.arguments(), call.filter()) : call)
                .map(call -> call.withFilter(filters.repeatable("filter", call.filter())))
                .toList();
        var needed = new Aggregate(filters.over(aggregate.input()), aggregate.keys(), calls);
        if (calls.stream().noneMatch(AggregateCall::distinct)) {
            return needed;
        }
        List<Expr> arguments = calls.getFirst().arguments();
        boolean oneSet = calls.stream()
                .allMatch(call -> call.distinct()
                        && call.arguments().equals(arguments)
                        && call.filter().equals(Exprs.TRUE));
        // With only constants to group by, the lower aggregate would be keyless, and make a row of no input.
        boolean hasVariable = !arguments.stream().allMatch(Expr.Literal.class::isInstance);
        return oneSet && hasVariable ? groupTwice(needed, arguments) : new DistinctAggregates(needed).expand();
    }

    private static PlanNode groupTwice(Aggregate aggregate, List<Expr> arguments) {
        var computed = new ArrayList<Assignment>();
        var keys = new LinkedHashSet<>(aggregate.keys());
        List<Expr> grouped = replaceVariables(arguments, argument -> {
            Column column = argument instanceof Expr.ColumnRef(Column bare) ? bare : argumentColumn(argument);
            if (!column.ref().equals(argument)) {
                computed.add(new Assignment(column, argument));
            }
            keys.add(column);
            return column;
        });
        return new Aggregate(
                new Aggregate(Projections.extend(aggregate.input(), computed), List.copyOf(keys), List.of()),
                aggregate.keys(),
                aggregate.calls().stream()
                        .map(call -> plain(call, grouped, Exprs.TRUE))
                        .toList());
    }

    private PlanNode expand() {
        expanded.addAll(original.keys());
        expanded.add(set);
        lowerKeys.addAll(expanded);
        var distinct = new LinkedHashMap<Input, List<AggregateCall>>();
        var others = new ArrayList<AggregateCall>();
        for (int i = 0; i < source.calls().size(); i++) {
            AggregateCall call =
                    source.calls().get(i).defining(original.calls().get(i).column());
            if (call.distinct()) {
                distinct.computeIfAbsent(new Input(call.arguments(), call.filter()), _ -> new ArrayList<>())
                        .add(call);
            } else {
                others.add(call);
            }
        }
        distinct.forEach(this::addDistinctSet);
        if (!others.isEmpty()) {
            addPlainSet(others);
        }
        PlanNode rows = new PlanNode.Expand(
                source.input(),
                List.copyOf(expanded),
                sets.stream().map(this::projection).toList());
        var lower = new Aggregate(rows, List.copyOf(lowerKeys), List.copyOf(lowerCalls));
        var upper = new Aggregate(lower, original.keys(), List.copyOf(upperCalls));
        return Projections.select(upper, original.columns(), results);
    }

    private void addDistinctSet(Input input, List<AggregateCall> calls) {
        Expr member = openSet(input.filter());
        List<Expr> arguments = replaceVariables(input.arguments(), argument -> {
            Column column = fill(Exprs.when(input.filter(), argument));
            lowerKeys.add(column);
            return column;
        });
        calls.forEach(call -> upperCalls.add(plain(call, arguments, member)));
    }

    /** This set has one lower group for each upper group, so the upper aggregate only picks its results up. */
    private void addPlainSet(List<AggregateCall> calls) {
        Expr member = openSet(Exprs.TRUE);
        for (AggregateCall call : calls) {
            Expr filter = call.filter().equals(Exprs.TRUE)
                    ? member
                    : fill(call.filter()).ref();
            List<Expr> arguments =
                    replaceVariables(call.arguments(), argument -> fill(Exprs.when(call.filter(), argument)));
            Column finished = call.column().copy();
            Column picked = call.column().copy();
            lowerCalls.add(plain(call, arguments, filter).defining(finished));
            upperCalls.add(new AggregateCall(picked, Aggregates.ANY_VALUE, List.of(finished.ref()), false, member));
            results.put(call.column(), call.orEmptyResult(picked));
        }
    }

    /** Starts the set of the rows that pass {@code filter}, and returns the test for its rows. */
    private Expr openSet(Expr filter) {
        Expr number = Exprs.bigint(sets.size());
        var values = new HashMap<Column, Expr>();
        values.put(set, Exprs.when(filter, number));
        for (int i = 0; i < source.keys().size(); i++) {
            values.put(original.keys().get(i), source.keys().get(i).ref());
        }
        sets.add(values);
        return Exprs.compare(Comparison.EQUAL, set.ref(), number);
    }

    /** A new expanded column, which holds {@code value} in the latest set and NULL in the others. */
    private Column fill(Expr value) {
        Column column = argumentColumn(value);
        expanded.add(column);
        sets.getLast().put(column, value);
        return column;
    }

    private List<Expr> projection(Map<Column, Expr> values) {
        return expanded.stream()
                .map(column -> values.getOrDefault(column, Exprs.nullOf(column.type())))
                .toList();
    }

    /** Literals stay, because a function may require an argument to be constant. */
    private static List<Expr> replaceVariables(List<Expr> arguments, Function<Expr, Column> toColumn) {
        var replaced = new ArrayList<Expr>();
        for (Expr argument : arguments) {
            replaced.add(
                    argument instanceof Expr.Literal
                            ? argument
                            : toColumn.apply(argument).ref());
        }
        return List.copyOf(replaced);
    }

    private static Column argumentColumn(Expr value) {
        return value instanceof Expr.ColumnRef(Column column) ? column.copy() : Column.fresh("argument", value.type());
    }

    private static AggregateCall plain(AggregateCall call, List<Expr> arguments, Expr filter) {
        return new AggregateCall(call.column(), call.function(), arguments, false, filter);
    }
}
