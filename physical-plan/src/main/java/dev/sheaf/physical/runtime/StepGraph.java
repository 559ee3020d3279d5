package dev.sheaf.physical.runtime;

import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** How the steps of a wave depend on each other, and which of its queries each one serves. Immutable. */
final class StepGraph {
    private final List<Step> steps;
    private final List<List<Step>> successors;
    private final BitSet[] users;
    private final BitSet[] waiters;

    /** {@code lastSteps} has, for each query, the steps that put out its rows. */
    StepGraph(List<Step> steps, List<List<Step>> lastSteps) {
        this.steps = steps;
        this.successors = steps.stream().<List<Step>>map(_ -> new ArrayList<>()).toList();
        steps.forEach(
                step -> step.predecessors().forEach(before -> successors(before).add(step)));
        this.users = markUpstream(lastSteps, Step::inputs);
        this.waiters = markUpstream(lastSteps, Step::predecessors);
    }

    private BitSet[] markUpstream(List<List<Step>> lastSteps, Function<Step, Collection<Step>> edges) {
        BitSet[] marks = steps.stream().map(_ -> new BitSet()).toArray(BitSet[]::new);
        for (int query = 0; query < lastSteps.size(); query++) {
            var pending = new ArrayDeque<>(lastSteps.get(query));
            while (!pending.isEmpty()) {
                Step step = pending.pop();
                if (!marks[step.number()].get(query)) {
                    marks[step.number()].set(query);
                    pending.addAll(edges.apply(step));
                }
            }
        }
        return marks;
    }

    /** In the order of their numbers. */
    List<Step> steps() {
        return steps;
    }

    List<Step> successors(Step step) {
        return successors.get(step.number());
    }

    /** The queries that use its result. */
    BitSet users(Step step) {
        return users[step.number()];
    }

    /** Its users, and the queries that merely wait for it. */
    BitSet waiters(Step step) {
        return waiters[step.number()];
    }

    boolean isShared(Step step) {
        return users(step).cardinality() > 1;
    }

    /** For each of the first {@code queries}, the number of steps that it uses together with another. */
    int[] sharedSteps(int queries) {
        var counts = new int[queries];
        steps.stream()
                .filter(this::isShared)
                .forEach(step -> users(step).stream().forEach(query -> counts[query]++));
        return counts;
    }

    /** The failed step and all that use its result, short of readers that already had enough, as under a LIMIT. */
    Set<Step> spoiledBy(Step failed) {
        var spoiled = new HashSet<Step>();
        var pending = new ArrayDeque<>(List.of(failed));
        while (!pending.isEmpty()) {
            Step step = pending.pop();
            if (spoiled.add(step)) {
                successors(step).stream()
                        .filter(successor -> successor.inputs().contains(step) && !successor.isSatisfied())
                        .forEach(pending::push);
            }
        }
        return spoiled;
    }

    /** The sum of a counter over the scans that feed {@code query}. */
    ScanTotal scanTotal(int query, String counter) {
        // A scan with one reader has the same metrics in two steps.
        var stepByScan = new HashMap<Metrics, Step>();
        for (Step step : steps) {
            if (users(step).get(query)) {
                step.scans().forEach(scan -> stepByScan.put(scan, step));
            }
        }
        return stepByScan.entrySet().stream()
                .map(scan -> ScanTotal.of(
                        scan.getKey().total(counter),
                        isShared(scan.getValue()),
                        users(scan.getValue()).nextSetBit(0) < query))
                .reduce(ScanTotal.ZERO, ScanTotal::plus);
    }
}
