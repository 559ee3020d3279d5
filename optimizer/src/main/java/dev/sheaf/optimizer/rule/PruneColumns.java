package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Mark;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.DependentJoin;
import dev.sheaf.logical.plan.PlanNode.Expand;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Recursion;
import dev.sheaf.logical.plan.PlanNode.Reference;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.PlanNode.SetOperation;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Transform;
import dev.sheaf.logical.plan.PlanNode.Union;
import dev.sheaf.logical.plan.PlanNode.Unnest;
import dev.sheaf.logical.plan.PlanNode.Values;
import dev.sheaf.logical.plan.PlanNode.Window;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.WindowCall;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/**
 * Removes the columns that nothing reads, with the work that only they needed, from queries and shared subtrees alike.
 * It drops subtrees that nothing reads, and keeps a projection that computes nothing only where positions matter.
 */
public final class PruneColumns {
    private final Uniqueness uniqueness;
    /** By ordinal, the positions that the readers seen so far need. A subtree without readers has no entry. */
    private final TreeMap<Integer, BitSet> positionsRead = new TreeMap<>();
    /** One set serves the whole plan, because a column's readers all lie above the node that defines it. */
    private final Set<Column> needed = new HashSet<>();

    private PruneColumns(Plan plan) {
        this.uniqueness = new Uniqueness(plan);
    }

    public static Plan apply(Plan plan) {
        return new PruneColumns(plan).prunePlan(plan);
    }

    private Plan prunePlan(Plan plan) {
        List<Plan.Root> roots = plan.roots().stream()
                .map(root -> new Plan.Root(exactly(root.node(), root.node().columns()), root.names()))
                .toList();
        var subtrees = new ArrayList<Plan.Subtree>();
        for (int ordinal = plan.subtrees().size() - 1; ordinal >= 0; ordinal--) {
            BitSet positions = positionsRead.get(ordinal);
            if (positions != null) {
                Plan.Subtree subtree = plan.subtrees().get(ordinal);
                PlanNode node =
                        exactly(subtree.node(), at(positions, subtree.node().columns()));
                subtrees.add(new Plan.Subtree(subtree.name(), node, subtree.materialization()));
            }
        }
        var pruned = new Plan(List.copyOf(subtrees.reversed()), roots);
        return subtrees.isEmpty() ? pruned : pruned.mapNodes(top -> Nodes.transformUp(top, this::narrowReference));
    }

    private PlanNode narrowReference(PlanNode node) {
        return node instanceof Reference(int ordinal, List<Column> columns)
                ? new Reference(positionsRead.headMap(ordinal).size(), at(positionsReadOf(ordinal), columns))
                : node;
    }

    private BitSet positionsReadOf(int ordinal) {
        return positionsRead.computeIfAbsent(ordinal, _ -> new BitSet());
    }

    private PlanNode exactly(PlanNode node, List<Column> columns) {
        needed.addAll(columns);
        return Projections.select(prune(node), columns);
    }

    /** A node with at least the needed columns of {@code node}. */
    private PlanNode prune(PlanNode node) {
        return switch (node) {
            case Scan(Table table, List<Integer> fields, List<Column> columns) ->
                new Scan(table, at(neededOf(columns), fields), at(neededOf(columns), columns));
            case Values(List<Column> columns, List<List<Expr>> rows) ->
                new Values(at(neededOf(columns), columns), eachAt(neededOf(columns), rows));
            case Reference reference -> {
                positionsReadOf(reference.ordinal()).or(neededOf(reference.columns()));
                yield reference;
            }
            case Project project -> pruneProject(project);
            case Aggregate aggregate -> pruneAggregate(aggregate);
            case Expand(PlanNode input, List<Column> columns, List<List<Expr>> projections) ->
                pruneInputs(new Expand(input, at(neededOf(columns), columns), eachAt(neededOf(columns), projections)));
            case Window window -> pruneWindow(window);
            case Sort sort -> {
                sort.keys().forEach(key -> needed.add(key.column()));
                yield pruneInputs(sort);
            }
            case Join join -> addsNothing(join) ? prune(join.left()) : pruneInputs(join);
            case Union union -> pruneUnion(union);
            case Recursion _ -> Nodes.mapInputs(node, input -> exactly(input, input.columns()));
            case Filter _, Limit _, Unnest _, Transform _ -> pruneInputs(node);
            case DependentJoin _, SetOperation _ ->
                throw new IllegalArgumentException(
                        "Not lowered: " + node.getClass().getSimpleName());
        };
    }

    private PlanNode pruneInputs(PlanNode node) {
        Nodes.expressions(node).forEach(expr -> needed.addAll(Exprs.columns(expr)));
        return Nodes.mapInputs(node, this::prune);
    }

    private PlanNode pruneProject(Project project) {
        List<Assignment> kept = at(neededOf(project.columns()), project.assignments());
        return kept.stream().allMatch(Assignment::isPassThrough)
                ? prune(project.input())
                : pruneInputs(new Project(project.input(), kept));
    }

    private PlanNode pruneAggregate(Aggregate aggregate) {
        List<AggregateCall> calls = aggregate.calls().stream()
                .filter(call -> needed.contains(call.column()))
                .toList();
        if (calls.isEmpty() && aggregate.keys().isEmpty()) {
            return Projections.ONE_ROW;
        }
        needed.addAll(aggregate.keys());
        return pruneInputs(new Aggregate(aggregate.input(), aggregate.keys(), calls));
    }

    private PlanNode pruneWindow(Window window) {
        List<WindowCall> calls = window.calls().stream()
                .filter(call -> needed.contains(call.column()))
                .toList();
        if (calls.isEmpty()) {
            return prune(window.input());
        }
        needed.addAll(window.partitionBy());
        window.orderBy().forEach(key -> needed.add(key.column()));
        return pruneInputs(new Window(window.input(), window.partitionBy(), window.orderBy(), calls));
    }

    private PlanNode pruneUnion(Union union) {
        BitSet positions = neededOf(union.columns());
        return new Union(
                union.inputs().stream()
                        .map(input -> exactly(input, at(positions, input.columns())))
                        .toList(),
                at(positions, union.columns()));
    }

    /** Whether the join gives each left row once, and nothing else that is needed. */
    private boolean addsNothing(Join join) {
        return switch (join.kind()) {
            case Mark mark -> !needed.contains(mark.column());
            case Plain.LEFT -> neededOf(join.right().columns()).isEmpty() && uniqueness.matchesAtMostOnce(join);
            case Plain _ -> false;
        };
    }

    private BitSet neededOf(List<Column> columns) {
        var positions = new BitSet();
        for (int i = 0; i < columns.size(); i++) {
            positions.set(i, needed.contains(columns.get(i)));
        }
        return positions;
    }

    private static <T> List<T> at(BitSet positions, List<T> items) {
        return positions.cardinality() == items.size()
                ? items
                : positions.stream().mapToObj(items::get).toList();
    }

    private static List<List<Expr>> eachAt(BitSet positions, List<List<Expr>> rows) {
        return rows.stream().map(row -> at(positions, row)).toList();
    }
}
