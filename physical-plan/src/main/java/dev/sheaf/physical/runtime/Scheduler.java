package dev.sheaf.physical.runtime;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.physical.pipeline.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Runs the steps of one execution, each when its predecessors have ended and only while a live query needs it. A step
 * that fails takes down the queries that need its result, and no others.
 *
 * <p>Its monitor guards the schedule, and is what paused workers wait on.
 */
final class Scheduler implements Supervisor {
    private final WorkerPool.Lane lane;
    private final MemoryBudget budget;
    private final List<ResultQueue> results;
    private final Node[] nodes;
    private final BitSet live = new BitSet();
    private final Runnable onEnd;

    /** Guests that need no more rows, but that a worker has yet to leave. */
    private final BitSet lingering = new BitSet();

    private int unended;
    private int pausedWorkers;
    private boolean heedsDemand = true;

    private static final class Node {
        final Step step;
        final Set<Step> hosts;
        final List<Node> successors = new ArrayList<>();
        /** The queries that use its result. */
        final BitSet users = new BitSet();
        /** Those, and the queries that merely wait for it. */
        final BitSet waiters = new BitSet();

        int predecessorsLeft;

        /** The predecessors that have not ended, its hosts aside. */
        int othersLeft;

        boolean isRunning;
        boolean hasEnded;

        /** Whether it follows a guest that ended early, and so must not wait for the hosts' workers to be free. */
        boolean isUrgent;

        Node(Step step) {
            this.step = step;
            this.hosts = new HashSet<>(step.hosts());
            this.predecessorsLeft = step.predecessors().size();
            this.othersLeft = predecessorsLeft - hosts.size();
        }
    }

    /** {@code onEnd} runs when all the steps have ended. */
    Scheduler(List<Step> steps, List<ResultQueue> results, WorkerPool.Lane lane, MemoryBudget budget, Runnable onEnd) {
        this.onEnd = onEnd;
        this.lane = lane;
        this.budget = budget;
        this.results = results;
        this.nodes = steps.stream().map(Node::new).toArray(Node[]::new);
        this.unended = nodes.length;
        for (Node node : nodes) {
            node.step.predecessors().forEach(step -> nodes[step.number()].successors.add(node));
        }
        for (int query = 0; query < results.size(); query++) {
            markUpstream(query, node -> node.users, Step::inputs);
            markUpstream(query, node -> node.waiters, Step::predecessors);
        }
        live.set(0, results.size());
    }

    private void markUpstream(int query, Function<Node, BitSet> marks, Function<Step, Collection<Step>> edges) {
        var pending = new ArrayDeque<>(results.get(query).steps());
        while (!pending.isEmpty()) {
            Step step = pending.pop();
            BitSet marked = marks.apply(nodes[step.number()]);
            if (!marked.get(query)) {
                marked.set(query);
                pending.addAll(edges.apply(step));
            }
        }
    }

    @Override
    public WorkerPool.Lane lane() {
        return lane;
    }

    @Override
    public MemoryBudget budget() {
        return budget;
    }

    synchronized void start() {
        for (Node node : nodes) {
            if (node.users.isEmpty()) {
                node.step.abandon();
            }
            if (node.predecessorsLeft == 0) {
                node.isRunning = true;
                lane.submit(node.step.number(), new StepRun(this, node.step)::lead);
            }
        }
    }

    @Override
    public synchronized void end(Step step) {
        finish(nodes[step.number()]);
    }

    @Override
    public synchronized void tryEndEarly(Step guest) {
        Node node = nodes[guest.number()];
        // Its cleanups may free the state of its other predecessors, such as a join's table.
        if (node.hasEnded || guest.hosts().isEmpty() || node.othersLeft > 0) {
            return;
        }
        if (guest.tryCloseToVisitors()) {
            node.isUrgent = true;
            finish(node);
            lane.dispatch();
        } else {
            lingering.set(guest.number());
            wakeWorkers();
        }
    }

    private void finish(Node first) {
        first.hasEnded = true;
        var ending = new ArrayDeque<>(List.of(first));
        while (!ending.isEmpty()) {
            Node node = ending.remove();
            node.isRunning = false;
            lingering.clear(node.step.number());
            cleanUp(node.step);
            for (Node successor : node.successors) {
                successor.othersLeft -= successor.hosts.contains(node.step) ? 0 : 1;
                if (--successor.predecessorsLeft > 0 || successor.hasEnded) {
                    continue;
                }
                successor.isUrgent = node.isUrgent;
                if (successor.step.work() == null || !successor.step.isWanted()) {
                    successor.hasEnded = true;
                    ending.add(successor);
                } else {
                    successor.isRunning = true;
                    int rank = successor.isUrgent ? WorkerPool.URGENT : successor.step.number();
                    lane.submitNext(rank, new StepRun(this, successor.step)::lead);
                }
            }
            if (--unended == 0) {
                onEnd.run();
            }
        }
        notifyAll();
    }

    private void cleanUp(Step step) {
        try {
            step.end();
        } catch (RuntimeException e) {
            fail(step, e);
        }
    }

    @Override
    public synchronized void fail(Step step, Throwable cause) {
        BitSet users = nodes[step.number()].users;
        SheafException error = Failures.describe(cause);
        boolean othersMayBeToBlame =
                users.cardinality() > 1 || (results.size() > 1 && error.kind() == ErrorKind.RESOURCE);
        Set<Step> spoiled = spoiledBy(step);
        spoiled.forEach(Step::abandon);
        users.stream()
                .filter(query ->
                        !Collections.disjoint(spoiled, results.get(query).steps()))
                .forEach(query -> stop(query, error, othersMayBeToBlame));
        spoiled.forEach(this::tryEndEarly);
        notifyAll();
    }

    /** The failed step and all that use its result, short of readers that already had enough, as under a LIMIT. */
    private Set<Step> spoiledBy(Step failed) {
        var spoiled = new HashSet<Step>();
        var pending = new ArrayDeque<>(List.of(failed));
        while (!pending.isEmpty()) {
            Step step = pending.pop();
            if (spoiled.add(step)) {
                nodes[step.number()].successors.stream()
                        .map(node -> node.step)
                        .filter(successor -> successor.inputs().contains(step) && !successor.isSatisfied())
                        .forEach(pending::push);
            }
        }
        return spoiled;
    }

    /** Ends a query before its time, and abandons the steps that were only for it. */
    synchronized void stop(int query, SheafException reason, boolean othersMayBeToBlame) {
        if (!live.get(query)) {
            return;
        }
        live.clear(query);
        results.get(query).fail(reason, othersMayBeToBlame);
        List<Step> unwanted = Arrays.stream(nodes)
                .filter(node -> !node.hasEnded && node.users.get(query) && !node.users.intersects(live))
                .map(node -> node.step)
                .toList();
        unwanted.forEach(Step::abandon);
        unwanted.forEach(this::tryEndEarly);
        notifyAll();
    }

    /**
     * Whether every live query that waits for {@code step} has a full queue of rows that nobody has fetched. Workers do not
     * pause while a guest lingers, since they would keep its memory.
     */
    @Override
    public synchronized boolean isAheadOfApplication(Step step) {
        return heedsDemand
                && lingering.isEmpty()
                && nodes[step.number()].waiters.stream()
                        .allMatch(
                                query -> !live.get(query) || results.get(query).needsNoRows());
    }

    /** From now on the steps run to their end, whether or not their rows are fetched. */
    synchronized void ignoreDemand() {
        heedsDemand = false;
        notifyAll();
    }

    @Override
    public void pauseWhile(BooleanSupplier blocked) {
        lane.withoutPlace(() -> {
            synchronized (this) {
                pausedWorkers++;
                Monitors.waitWhile(this, blocked);
                pausedWorkers--;
            }
        });
    }

    @Override
    public synchronized void wakeWorkers() {
        if (pausedWorkers > 0) {
            notifyAll();
        }
    }

    /** Waits until every step has ended or is waiting for the application. A {@link Checkpoint} can stop the wait. */
    void awaitLull() {
        while (isBusy()) {
            Monitors.pause();
        }
    }

    private synchronized boolean isBusy() {
        return Arrays.stream(nodes)
                .anyMatch(node -> node.isRunning && !(node.step.isWanted() && isAheadOfApplication(node.step)));
    }

    synchronized void awaitEnd() {
        Monitors.waitWhile(this, () -> unended > 0);
    }
}
