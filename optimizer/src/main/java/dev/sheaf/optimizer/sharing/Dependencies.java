package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.rule.Definitions;
import dev.sheaf.optimizer.shape.Access;
import dev.sheaf.optimizer.shape.JoinShape;
import dev.sheaf.optimizer.shape.RankShape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each leaf of a plan has to wait for before its pipeline can run: the build sides of the joins that it probes or
 * is filtered by, and the branches that precede it in an ordered union. Two scans can be one only if neither waits for
 * the other. A reader of a shared subtree is buffered if what it waits for needs that subtree.
 */
final class Dependencies {
    private static final EarlyStop NEVER = new EarlyStop.Never();

    private final Plan plan;
    private final OperatorCosts operators;
    private final List<Gate> gates = new ArrayList<>();
    private final List<Leaf> scans = new ArrayList<>();
    private final List<Leaf> references = new ArrayList<>();
    private final Map<Integer, Span> subtrees = new LinkedHashMap<>();
    private final Set<Gate> buffered = new HashSet<>();
    /** The ends of scalar subqueries. Their joins stay above all others, so it is often a build side that they filter. */
    private final Set<Gate> scalars = new HashSet<>();

    /** An event that follows others. */
    static final class Gate {
        private final int number;
        private final List<Gate> after;

        private Gate(int number, List<Gate> after) {
            this.number = number;
            this.after = new ArrayList<>(after);
        }
    }

    /**
     * A scan or a reference, with its filter and projection, whose top is {@code node}.
     *
     * @param stop over the columns of {@code node}
     */
    record Leaf(PlanNode node, Access access, EarlyStop stop, Gate gate, List<Gate> blockers) {}

    private record Span(Gate start, Gate end) {}

    /** {@code blockers} stop the pipeline from running at all; {@code filters} only leave its scan less to skip. */
    private record Context(List<Gate> blockers, List<Gate> filters, boolean ordered, EarlyStop stop) {
        static final Context FREE = new Context(List.of(), List.of(), false, NEVER);

        Context stopping(EarlyStop other) {
            return new Context(blockers, filters, ordered, other);
        }
    }

    Dependencies(Plan plan, OperatorCosts operators) {
        this.plan = plan;
        this.operators = operators;
        plan.roots().forEach(root -> walk(root.node(), new Context(List.of(), List.of(), true, NEVER)));
        references.forEach(this::fuseOrBuffer);
    }

    List<Leaf> scans() {
        return scans;
    }

    List<Leaf> references() {
        return references;
    }

    /** The ordinals of the subtrees that the roots reach. */
    Set<Integer> subtrees() {
        return subtrees.keySet();
    }

    boolean isBuffered(Leaf reference) {
        return buffered.contains(reference.gate());
    }

    private Gate gate(List<Gate> after) {
        gates.add(new Gate(gates.size(), after));
        return gates.getLast();
    }

    /** Returns the end of the node's work. */
    private Gate walk(PlanNode node, Context context) {
        Access access = Access.of(node);
        if (access != null) {
            return leaf(node, access, context);
        }
        return switch (node) {
            case PlanNode.Filter filter -> walk(filter.input(), context.stopping(NEVER));
            case PlanNode.Project project ->
                walk(project.input(), context.stopping(context.stop().below(Definitions.of(project))));
            case PlanNode.Expand expand -> walk(expand.input(), context.stopping(NEVER));
            case PlanNode.Unnest unnest -> walk(unnest.input(), context.stopping(NEVER));
            case PlanNode.Transform transform ->
                walk(transform.input(), new Context(context.blockers(), List.of(), context.ordered(), NEVER));
            case PlanNode.Join join -> {
                JoinShape shape = operators.shape(join);
                List<Gate> filters =
                        context.filters().stream().filter(scalars::contains).toList();
                Gate built = walk(shape.build(), new Context(List.of(), filters, false, NEVER));
                if (shape.isScalar()) {
                    scalars.add(built);
                }
                var probing = new Context(
                        with(context.blockers(), built), with(context.filters(), built), context.ordered(), NEVER);
                yield gate(List.of(built, walk(shape.probe(), probing)));
            }
            case PlanNode.Union union -> union(union, context);
            case PlanNode.Limit limit
            when limit.input() instanceof PlanNode.Sort sort ->
                walk(sort.input(), Context.FREE.stopping(EarlyStop.of(RankShape.of(limit))));
            case PlanNode.Limit limit -> {
                var first = new EarlyStop.First((double) limit.offset() + (double) limit.count());
                yield walk(limit.input(), new Context(context.blockers(), List.of(), true, first));
            }
            case PlanNode.Aggregate aggregate -> {
                boolean grouped = !aggregate.keys().isEmpty();
                yield walk(
                        aggregate.input(),
                        new Context(
                                List.of(),
                                grouped ? context.filters() : List.of(),
                                false,
                                EarlyStop.of(RankShape.of(aggregate))));
            }
            default ->
                gate(Nodes.inputs(node).stream()
                        .map(input -> walk(input, Context.FREE))
                        .toList());
        };
    }

    private Gate union(PlanNode.Union union, Context context) {
        var ends = new ArrayList<Gate>();
        for (PlanNode branch : union.inputs()) {
            List<Gate> blockers = context.ordered() && !ends.isEmpty()
                    ? with(context.blockers(), ends.getLast())
                    : context.blockers();
            EarlyStop stop = context.stop().below(Definitions.byPosition(union.columns(), branch.columns()));
            ends.add(walk(branch, new Context(blockers, context.filters(), context.ordered(), stop)));
        }
        return gate(ends);
    }

    private static List<Gate> with(List<Gate> gates, Gate added) {
        return Stream.concat(gates.stream(), Stream.of(added)).toList();
    }

    private Gate leaf(PlanNode node, Access access, Context context) {
        var leaf = new Leaf(node, access, context.stop(), gate(context.blockers()), context.blockers());
        if (access.leaf() instanceof PlanNode.Reference reference) {
            leaf.gate().after.add(span(reference.ordinal()).end());
            references.add(leaf);
        } else {
            leaf.gate().after.addAll(context.filters());
            scans.add(leaf);
        }
        return leaf.gate();
    }

    private Span span(int ordinal) {
        Span span = subtrees.get(ordinal);
        if (span == null) {
            Gate start = gate(List.of());
            Gate body = walk(plan.subtrees().get(ordinal).node(), new Context(List.of(start), List.of(), false, NEVER));
            span = new Span(start, gate(List.of(start, body)));
            subtrees.put(ordinal, span);
        }
        return span;
    }

    private void fuseOrBuffer(Leaf reference) {
        Gate start =
                span(((PlanNode.Reference) reference.access().leaf()).ordinal()).start();
        if (reaches(reference.blockers(), start)) {
            buffered.add(reference.gate());
        } else {
            start.after.addAll(reference.blockers());
        }
    }

    private static boolean reaches(List<Gate> from, Gate target) {
        var seen = new BitSet();
        var pending = new ArrayDeque<>(from);
        while (!pending.isEmpty() && !seen.get(target.number)) {
            Gate gate = pending.pop();
            if (!seen.get(gate.number)) {
                seen.set(gate.number);
                pending.addAll(gate.after);
            }
        }
        return seen.get(target.number);
    }

    /**
     * Splits the scans of each table into stages, such that running each stage as one scan makes no cycle. A table goes
     * when all its scans can; failing that the smallest goes, which leaves the large tables the fewest stages.
     */
    Map<Table, List<List<Leaf>>> stages() {
        return new Staging().run();
    }

    private final class Staging {
        private final int[] waiting =
                gates.stream().mapToInt(gate -> gate.after.size()).toArray();
        private final List<List<Gate>> followers =
                gates.stream().<List<Gate>>map(_ -> new ArrayList<>(2)).toList();
        private final @Nullable Leaf[] scanAt = new Leaf[gates.size()];
        private final Map<Table, Integer> unstaged = new HashMap<>();
        private final Map<Table, List<Leaf>> ready = new LinkedHashMap<>();

        Map<Table, List<List<Leaf>>> run() {
            gates.forEach(gate ->
                    gate.after.forEach(earlier -> followers.get(earlier.number).add(gate)));
            for (Leaf scan : scans) {
                scanAt[scan.gate().number] = scan;
                unstaged.merge(tableOf(scan), 1, Integer::sum);
            }
            gates.stream().filter(gate -> gate.after.isEmpty()).forEach(this::open);
            var stages = new LinkedHashMap<Table, List<List<Leaf>>>();
            while (!ready.isEmpty()) {
                Map.Entry<Table, List<Leaf>> next =
                        Collections.min(ready.entrySet(), Comparator.comparingDouble(this::delay));
                List<Leaf> stage = next.getValue();
                ready.remove(next.getKey());
                unstaged.merge(next.getKey(), -stage.size(), Integer::sum);
                stages.computeIfAbsent(next.getKey(), _ -> new ArrayList<>()).add(stage);
                stage.forEach(scan -> pass(scan.gate()));
            }
            return stages;
        }

        private double delay(Map.Entry<Table, List<Leaf>> entry) {
            return entry.getValue().size() == unstaged.getOrDefault(entry.getKey(), 0)
                    ? -1
                    : entry.getKey().rowCount();
        }

        private void open(Gate gate) {
            Leaf scan = scanAt[gate.number];
            if (scan == null) {
                pass(gate);
            } else {
                ready.computeIfAbsent(tableOf(scan), _ -> new ArrayList<>()).add(scan);
            }
        }

        private void pass(Gate gate) {
            for (Gate follower : followers.get(gate.number)) {
                if (--waiting[follower.number] == 0) {
                    open(follower);
                }
            }
        }

        private static Table tableOf(Leaf scan) {
            return ((PlanNode.Scan) scan.access().leaf()).table();
        }
    }
}
