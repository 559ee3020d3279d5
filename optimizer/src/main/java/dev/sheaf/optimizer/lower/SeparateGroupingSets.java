package dev.sheaf.optimizer.lower;

import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Union;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.subtree.SubtreeList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces an aggregate over an Expand, which hashes every row once for each set and with the keys of all sets, by a union
 * of one aggregate for each set. A set that a finer one covers merges that one's partial states, of which there are never
 * more than rows. {@code sum(x)} by {@code ROLLUP (a, b)} becomes the union of
 *
 * <pre>
 * #0: sum(x), s := sum_state0(x)                  by a, b  of the input
 * #1: sum_merge(s), t := sum_merge_state0(s)      by a     of #0
 *     sum_merge(t)                                         of #1
 * </pre>
 *
 * It runs late, because predicates and columns move more freely through an Expand than into shared subtrees.
 */
public final class SeparateGroupingSets {
    /** Each set takes operators of its own. */
    private static final int MAX_SETS = 128;

    private static final int INPUT = -1;

    private final Estimator estimator;
    private final SubtreeList subtrees;
    private boolean hasSeparated;

    private SeparateGroupingSets(Plan plan) {
        estimator = new Estimator(plan);
        subtrees = new SubtreeList(plan.subtrees());
    }

    public static Plan apply(Plan plan) {
        var rule = new SeparateGroupingSets(plan);
        Plan rewritten = plan.mapNodes(rule::rewrite);
        if (!rule.hasSeparated) {
            return plan;
        }
        IntStream.range(0, plan.subtrees().size())
                .forEach(ordinal -> rule.subtrees.replace(
                        ordinal, rewritten.subtrees().get(ordinal).node()));
        return rule.subtrees.toPlan(rewritten.roots());
    }

    /** Sets are estimated before their input is rewritten, since the estimator knows only the subtrees that there were. */
    private PlanNode rewrite(PlanNode node) {
        GroupingSet.All all = node instanceof Aggregate aggregate ? GroupingSet.of(aggregate) : null;
        return all == null || all.sets().size() > MAX_SETS
                ? Nodes.mapInputs(node, this::rewrite)
                : separate((Aggregate) node, all);
    }

    private PlanNode separate(Aggregate aggregate, GroupingSet.All all) {
        hasSeparated = true;
        List<GroupingSet> sets = all.sets().stream()
                .sorted(Comparator.comparingInt(set -> -set.variables().size()))
                .toList();
        List<Integer> parents = chooseParents(all.input(), sets);
        Supplier<Rows> input = readers(Rows.of(rewrite(all.input())), Collections.frequency(parents, INPUT));
        var groups = new ArrayList<Supplier<Rows>>();
        for (int i = 0; i < sets.size(); i++) {
            int parent = parents.get(i);
            int children = Collections.frequency(parents, i);
            Rows source = (parent == INPUT ? input : groups.get(parent)).get();
            groups.add(readers(group(sets.get(i), source, children > 0), children + 1));
        }
        return new Union(
                IntStream.range(0, sets.size())
                        .mapToObj(i ->
                                output(aggregate, sets.get(i), groups.get(i).get()))
                        .toList(),
                aggregate.columns());
    }

    /** For each set, the earlier one with the fewest groups that covers it, or {@link #INPUT}. */
    private List<Integer> chooseParents(PlanNode input, List<GroupingSet> sets) {
        double[] sizes = sets.stream()
                .mapToDouble(set -> estimator.rows(new Aggregate(input, columnsOf(set.variables()), List.of())))
                .toArray();
        Comparator<Integer> bySize =
                Comparator.<Integer>comparingDouble(set -> sizes[set]).thenComparing(Comparator.reverseOrder());
        return IntStream.range(0, sets.size())
                .mapToObj(set -> IntStream.range(0, set)
                        .filter(finer -> sets.get(finer).rollsUpTo(sets.get(set)))
                        .boxed()
                        .min(bySize)
                        .orElse(INPUT))
                .toList();
    }

    private static List<Column> columnsOf(List<Expr> keys) {
        return keys.stream()
                .flatMap(key -> Exprs.columns(key).stream())
                .distinct()
                .toList();
    }

    /**
     * The input's rows, or a set's groups.
     *
     * @param values the column that holds each column of the input, or each key and result of the set
     * @param states of groups that others merge: the state's columns for each call
     */
    private record Rows(
            PlanNode node,
            Map<Expr, Column> values,
            @Nullable List<List<Column>> states) {
        static Rows of(PlanNode input) {
            return new Rows(
                    input, input.columns().stream().collect(Collectors.toMap(Column::ref, column -> column)), null);
        }

        Expr localize(Expr expr) {
            Column column = values.get(expr);
            return column == null ? Exprs.mapChildren(expr, this::localize) : column.ref();
        }

        Rows readFrom(int ordinal) {
            List<Column> own = node.columns();
            List<Column> copies = own.stream().map(Column::copy).toList();
            UnaryOperator<Column> copyOf = column -> copies.get(own.indexOf(column));
            return new Rows(
                    new PlanNode.Reference(ordinal, copies),
                    values.entrySet().stream()
                            .collect(Collectors.toMap(Map.Entry::getKey, each -> copyOf.apply(each.getValue()))),
                    states == null
                            ? null
                            : states.stream()
                                    .map(state -> state.stream().map(copyOf).toList())
                                    .toList());
        }
    }

    /** Gives {@code rows} to each of {@code count} readers, through a shared subtree if they are several. */
    private Supplier<Rows> readers(Rows rows, int count) {
        if (count == 1) {
            return () -> rows;
        }
        int ordinal = subtrees.add(new Plan.Subtree("grouping set", rows.node(), Plan.Materialization.ALWAYS));
        return () -> rows.readFrom(ordinal);
    }

    private static Rows group(GroupingSet set, Rows source, boolean keepsStates) {
        Projection computed = Projection.keeping(source.node().columns());
        var values = new HashMap<Expr, Column>();
        var keys = new LinkedHashSet<Column>();
        // Without any key there would be a group even of no rows.
        List<Expr> groupBy = set.variables().isEmpty() && !set.isTotal() ? List.of(Exprs.bigint(0)) : set.variables();
        for (Expr key : groupBy) {
            Column column = computed.columnFor("key", source.localize(key));
            keys.add(column);
            values.put(key, column);
        }
        var calls = new ArrayList<AggregateCall>();
        var states = new ArrayList<List<Column>>();
        for (int i = 0; i < set.calls().size(); i++) {
            AggregateCall wanted = set.calls().get(i);
            AggregateCall call = (source.states() == null
                            ? wanted.mapExpressions(source::localize)
                            : wanted.merging(source.states().get(i)))
                    .defining(wanted.column().copy());
            values.put(wanted.column().ref(), call.column());
            List<AggregateCall> state = keepsStates ? call.states() : List.of();
            calls.add(call);
            calls.addAll(state);
            states.add(state.stream().map(AggregateCall::column).toList());
        }
        return new Rows(
                new Aggregate(computed.over(source.node()), List.copyOf(keys), List.copyOf(calls)), values, states);
    }

    private static PlanNode output(Aggregate aggregate, GroupingSet set, Rows groups) {
        Stream<Expr> keys = set.keys().stream().map(key -> key instanceof Expr.Literal ? key : groups.localize(key));
        Stream<Expr> results = aggregate.calls().stream()
                .map(call -> groups.values().containsKey(call.column().ref())
                        ? groups.localize(call.column().ref())
                        : new Expr.Literal(call.function().emptyResult(call.site())));
        return new Project(
                groups.node(),
                Projections.assign(
                        aggregate.columns().stream().map(Column::copy).toList(),
                        Stream.concat(keys, results).toList()));
    }
}
