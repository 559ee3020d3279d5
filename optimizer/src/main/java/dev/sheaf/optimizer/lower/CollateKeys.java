package dev.sheaf.optimizer.lower;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Collations;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Recursion;
import dev.sheaf.logical.plan.PlanNode.SetOperation;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Window;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes the operators that sort, group or match whole columns heed their collations, as {@link Collations} has done for
 * expressions. It runs before any rule adds such an operator of its own, since those must tell every spelling apart.
 */
public final class CollateKeys {
    private final Plan plan;

    private CollateKeys(Plan plan) {
        this.plan = plan;
    }

    public static Plan apply(Plan plan) {
        var rule = new CollateKeys(plan);
        return plan.mapNodes(top -> occursUnder(top) ? Nodes.transformDeep(top, rule::rewrite) : top);
    }

    /** A loop, since this pass also sees the long chains of unions that the next one flattens. */
    private static boolean occursUnder(PlanNode top) {
        var ahead = new ArrayDeque<>(List.of(top));
        while (!ahead.isEmpty()) {
            PlanNode node = ahead.removeLast();
            if (hasCollatedKey(node)) {
                return true;
            }
            ahead.addAll(Nodes.inputs(node));
            for (Expr expr : Nodes.expressions(node)) {
                Exprs.forEach(expr, part -> {
                    if (part instanceof Expr.Subquery subquery) {
                        ahead.add(subquery.query());
                    }
                });
            }
        }
        return false;
    }

    private static boolean hasCollatedKey(PlanNode node) {
        Stream<Column> keys = switch (node) {
            case Sort sort -> sort.keys().stream().map(SortKey::column);
            case Window window ->
                Stream.concat(
                        window.partitionBy().stream(), window.orderBy().stream().map(SortKey::column));
            case Aggregate aggregate -> aggregate.keys().stream();
            case SetOperation set -> set.columns().stream();
            case Recursion recursion when recursion.distinct() -> recursion.columns().stream();
            default -> Stream.empty();
        };
        return keys.anyMatch(key -> Collations.needsKey(key.type()));
    }

    private PlanNode rewrite(PlanNode node) {
        if (!hasCollatedKey(node)) {
            return node;
        }
        return switch (node) {
            case Sort(PlanNode input, List<SortKey> order) -> {
                Projection keyed = Projection.keeping(input.columns());
                List<SortKey> keys = sortKeys(order, keyed);
                yield Projections.select(new Sort(keyed.over(input), keys), node.columns());
            }
            case Window window -> {
                Projection keyed = Projection.keeping(window.input().columns());
                List<Column> partition = window.partitionBy().stream()
                        .map(column -> key(column, keyed))
                        .distinct()
                        .toList();
                List<SortKey> order = sortKeys(window.orderBy(), keyed);
                yield Projections.select(
                        new Window(keyed.over(window.input()), partition, order, window.calls()), node.columns());
            }
            case Aggregate aggregate -> group(aggregate);
            case SetOperation set -> match(set);
            default -> throw Collations.unsupported("A recursive UNION without ALL");
        };
    }

    private static Column key(Column column, Projection keyed) {
        return Collations.needsKey(column.type())
                ? keyed.columnFor(column.name() + "_key", Collations.key(column.ref()))
                : column;
    }

    private static List<SortKey> sortKeys(List<SortKey> order, Projection keyed) {
        var keys = new LinkedHashMap<Column, SortKey>();
        for (SortKey each : order) {
            keys.computeIfAbsent(
                    key(each.column(), keyed), key -> new SortKey(key, each.descending(), each.nullsFirst()));
        }
        return List.copyOf(keys.values());
    }

    /**
     * A group goes by the least of its spellings, which no plan or timing changes. The key's column no longer passes
     * through, so the input is copied, and the column defined above.
     */
    private PlanNode group(Aggregate original) {
        var copier = new PlanCopier();
        var copy = (Aggregate) copier.node(original);
        requireNoCorrelatedSubtree(copier);
        Projection keyed = Projection.keeping(copy.input().columns());
        var keys = new LinkedHashSet<Column>();
        var calls = new ArrayList<>(copy.calls());
        var outputs = new ArrayList<Assignment>();
        for (int i = 0; i < original.columns().size(); i++) {
            Column column = copy.columns().get(i);
            Expr value = column.ref();
            if (i < copy.keys().size()) {
                keys.add(key(column, keyed));
                if (Collations.needsKey(column.type())) {
                    calls.add(new Calls(FunctionRegistry.builtIn())
                            .aggregate("min", List.of(Exprs.cast(value, DataType.VARCHAR)), false, Exprs.TRUE));
                    value = Exprs.cast(calls.getLast().column().ref(), column.type());
                }
            }
            outputs.add(new Assignment(original.columns().get(i), value));
        }
        return new PlanNode.Project(
                new Aggregate(keyed.over(copy.input()), List.copyOf(keys), List.copyOf(calls)), List.copyOf(outputs));
    }

    private void requireNoCorrelatedSubtree(PlanCopier copier) {
        for (Plan.Subtree subtree : copier.hasCopiedBinders() ? plan.subtrees() : List.<Plan.Subtree>of()) {
            var _ = Nodes.transformExpressions(subtree.node(), part -> {
                if (part instanceof Expr.OuterRef reference && copier.hasCopiedBinderOf(reference)) {
                    throw Collations.unsupported("Grouping the rows of a query whose subquery has a correlated CTE");
                }
                return part;
            });
        }
    }

    private PlanNode match(SetOperation set) {
        if (set.all()) {
            throw Collations.unsupported(set.kind() + " ALL");
        }
        List<Expr> equalities = IntStream.range(0, set.columns().size())
                .mapToObj(i -> Predicates.compare(
                        Comparison.NOT_DISTINCT,
                        set.left().columns().get(i).ref(),
                        set.right().columns().get(i).ref()))
                .toList();
        JoinKind kind = set.kind() == SetOperation.Kind.INTERSECT ? JoinKind.Plain.SEMI : JoinKind.Plain.ANTI;
        return rewrite(Relations.distinct(new PlanNode.Join(kind, set.left(), set.right(), Exprs.and(equalities))));
    }
}
