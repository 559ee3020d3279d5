package dev.sheaf.optimizer.sharing;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Offers to {@linkplain RollUps roll aggregates up} from a finer one that no query asks for. It groups the rows of the
 * widest of them by the keys of all, and by whatever the others filter on.
 *
 * <pre>
 * sum(x) by month(day)  WHERE day &gt;= '2024-01-01'
 * sum(x) by city        WHERE day &gt;= '2025-01-01'      all from   sum(x) by day, city  WHERE day &gt;= '2024-01-01'
 * sum(x)                WHERE day &gt;= '2025-06-01'
 * </pre>
 *
 * Aggregates join a cube one by one, each if it adds less to the cube's cost than it costs alone.
 */
final class Cubes implements Candidate.Finder {
    /** Beyond this, groups leave the cache, and are found anew for each of a file's dictionaries too often. */
    private static final double MAX_GROUPS = 8192;

    /** Each cube that is begun tries all the aggregates left, so this keeps planning linear in their number. */
    private static final int MAX_CUBES_PER_SOURCE = 8;

    private final QueryBlocks blocks;
    private final Summaries summaries;
    private final Estimator estimator;

    /** What a cube computes, and its estimated cost. */
    private record Cube(List<Expr> keys, Set<Summary.Measure> measures, double cost) {}

    Cubes(QueryBlocks blocks, Summaries summaries, Estimator estimator) {
        this.blocks = blocks;
        this.summaries = summaries;
        this.estimator = estimator;
    }

    @Override
    public List<Candidate> find(List<PlanNode> nodes) {
        var candidates = new ArrayList<Candidate>();
        for (List<Summary> ofSource : summaries.bySource(nodes)) {
            var left = new ArrayList<>(ofSource);
            left.removeIf(summary -> !suits(summary));
            left.sort(Comparator.comparingDouble(summary -> -rows(summary)));
            for (int begun = 0; begun < MAX_CUBES_PER_SOURCE && left.size() > 1; begun++) {
                grow(left.removeFirst(), left, candidates);
            }
        }
        return candidates;
    }

    /** In a cube, an aggregate's arguments meet rows that its own query excludes. */
    private boolean suits(Summary summary) {
        return estimator.rows(summary.node()) <= MAX_GROUPS
                && summary.node().calls().stream().allMatch(AggregateCall::rollsUp)
                && summary.measures().stream()
                        .flatMap(Summary.Measure::expressions)
                        .allMatch(Exprs::isSafe);
    }

    private double rows(Summary summary) {
        return estimator.rows(summary.node().input());
    }

    /** Takes out of {@code left} those that join a cube over the rows of {@code widest}. */
    private void grow(Summary widest, List<Summary> left, List<Candidate> candidates) {
        List<Summary> within = left.stream()
                .filter(other ->
                        Cover.contains(widest.block().conjuncts(), other.block().conjuncts()))
                .toList();
        if (within.isEmpty()) {
            return;
        }
        var allKeys = new LinkedHashSet<>(widest.keys());
        List<List<Expr>> keysOfEach =
                within.stream().map(other -> keysFor(other, widest)).toList();
        keysOfEach.forEach(allKeys::addAll);
        Map<Expr, Double> distinct = distinctValues(widest.block(), allKeys);
        var members = new ArrayList<>(List.of(widest));
        var cube = new Cube(widest.keys(), Set.copyOf(widest.measures()), costAlone(widest));
        for (int i = 0; i < within.size(); i++) {
            Checkpoint.tick();
            Summary other = within.get(i);
            List<Expr> keys = determining(cube.keys(), keysOfEach.get(i));
            double groups = 1;
            for (Expr key : keys) {
                groups *= Objects.requireNonNull(distinct.get(key));
            }
            var measures = new LinkedHashSet<>(cube.measures());
            measures.addAll(other.measures());
            double cost = cost(rows(widest), keys, measures) + groups * Costs.GROUP * (members.size() + 1);
            if (groups <= MAX_GROUPS && cost < cube.cost() + costAlone(other)) {
                cube = new Cube(keys, measures, cost);
                members.add(other);
            }
        }
        Set<Summary> taken = Collections.newSetFromMap(new IdentityHashMap<>());
        taken.addAll(members);
        left.removeIf(taken::contains);
        if (members.size() > 1 && !cube.keys().isEmpty()) {
            candidates.add(RollUps.candidate(blocks, new RollUps.Grouping(widest.block(), cube.keys()), members));
        }
    }

    /** The keys from which {@code member} can be derived. A conjunct needs its only column, or else is a key itself. */
    private static List<Expr> keysFor(Summary member, Summary widest) {
        var keys = new ArrayList<>(member.keys());
        for (Expr conjunct : member.block().conjuncts()) {
            if (!widest.block().conjuncts().contains(conjunct)) {
                List<Expr> columns =
                        Exprs.columns(conjunct).stream().<Expr>map(Column::ref).toList();
                boolean byColumn = columns.size() == 1 && RollUps.readsOnlyKeys(conjunct, columns);
                keys.add(byColumn ? columns.getFirst() : conjunct);
            }
        }
        return keys;
    }

    /** The keys of both lists, without those that can be computed from the rest. */
    private static List<Expr> determining(List<Expr> first, List<Expr> second) {
        var keys = new ArrayList<>(first);
        keys.addAll(second);
        for (int i = keys.size() - 1; i >= 0; i--) {
            Expr key = keys.remove(i);
            if (!keys.contains(key) && !RollUps.readsOnlyKeys(key, keys)) {
                keys.add(i, key);
            }
        }
        return keys;
    }

    private Map<Expr, Double> distinctValues(QueryBlock rows, Set<Expr> keys) {
        QueryBlocks.Built built = blocks.cover(List.of(rows), keys);
        var assignments = new HashMap<Expr, Assignment>();
        keys.forEach(key -> assignments.put(key, new Assignment(Column.fresh("key", key.type()), built.localize(key))));
        PlanNode node = built.project(List.copyOf(assignments.values()));
        var distinct = new HashMap<Expr, Double>();
        assignments.forEach(
                (key, assignment) -> distinct.put(key, estimator.distinctValues(node, assignment.column())));
        return distinct;
    }

    private double costAlone(Summary summary) {
        return cost(rows(summary), summary.keys(), summary.measures())
                + rows(summary) * Costs.READER_ROW
                + estimator.rows(summary.node()) * Costs.GROUP;
    }

    private static double cost(double rows, List<Expr> keys, Collection<Summary.Measure> measures) {
        var expressions = new ArrayList<>(keys);
        measures.forEach(measure -> expressions.addAll(measure.arguments()));
        return rows * OperatorCosts.aggregateRow(keys.size(), measures.size(), expressions);
    }
}
