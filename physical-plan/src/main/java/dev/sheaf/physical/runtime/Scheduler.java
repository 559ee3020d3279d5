package dev.sheaf.physical.runtime;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.physical.pipeline.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Runs the steps of one wave, each when its predecessors have ended and only while a live query needs it. A step that
 * fails takes down the queries that need its result, and no others.
 *
 * <p>Every step ends. If the bookkeeping itself fails, as it can in a full heap, the wave is {@linkplain #abort aborted}
 * along a path that allocates nothing and relies on none of the counts.
 *
 * <p>Its monitor guards the schedule, and is what paused workers wait on.
 */
final class Scheduler implements Supervisor {
    /** A stopped query that has not unwound by then is in a call that cannot be cut short. */
    private static final long UNWINDING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final long POLL_MILLIS = 20;

    private final StepGraph graph;
    private final List<ResultQueue> results;
    private final WorkerPool.TaskQueue tasks;
    private final MemoryAccount account;
    private final AutoCloseable onEnd;
    private final Node[] nodes;
    private final BitSet live = new BitSet();

    /** For each query, the steps that it shares with others and that have not ended. */
    private final int[] sharedStepsLeft;

    /** Fused readers that need no more rows, but that a worker has yet to leave. */
    private final BitSet lingering = new BitSet();

    private final List<StepRun> suspended = new ArrayList<>();
    private int unended;
    private int pausedWorkers;
    private boolean isAborted;

    private static final class Node {
        final Step step;
        int predecessorsLeft;

        /** The predecessors that have not ended, apart from those that it is fused into. */
        int othersLeft;

        /** Whether it has a task, queued or running. */
        boolean isRunning;

        boolean hasEnded;

        /** Whether it follows a reader that ended early, and so must not wait for the producer's workers to be free. */
        boolean isUrgent;

        /** When it was abandoned. */
        long unwantedSince;

        Node(Step step) {
            this.step = step;
            this.predecessorsLeft = step.predecessors().size();
            this.othersLeft = predecessorsLeft - step.fusedInto().size();
        }
    }

    /** {@code onEnd} is {@linkplain Failures#release released} when all the steps have ended. */
    Scheduler(
            StepGraph graph,
            List<ResultQueue> results,
            WorkerPool.TaskQueue tasks,
            MemoryAccount account,
            AutoCloseable onEnd) {
        this.graph = graph;
        this.results = results;
        this.tasks = tasks;
        this.account = account;
        this.onEnd = onEnd;
        this.nodes = graph.steps().stream().map(Node::new).toArray(Node[]::new);
        this.sharedStepsLeft = graph.sharedSteps(results.size());
        this.unended = nodes.length;
        live.set(0, results.size());
    }

    @Override
    public int threads() {
        return tasks.threads();
    }

    @Override
    public MemoryAccount account() {
        return account;
    }

    @Override
    public void submit(Step step, Runnable task) {
        tasks.add(step.number(), false, task);
        tasks.dispatch();
    }

    @Override
    public void yieldSlot(Step step, boolean mayHoldLock) {
        tasks.yieldSlot(step.number(), other -> goesBefore(nodes[other].step, step), mayHoldLock);
    }

    @Override
    public void awaitStore(Step step, Runnable wait) {
        tasks.awaitStore(step.number(), wait);
    }

    /**
     * Within the wave, a worker makes way for a stopped step, whose end frees memory, and for a query whose client is
     * waiting. So many clients take turns, while a script runs in the order in which it is read.
     */
    private boolean goesBefore(Step other, Step running) {
        BitSet served = graph.waiters(running);
        return (!other.isWanted() && running.isWanted())
                || graph.waiters(other).stream()
                        .anyMatch(query ->
                                !served.get(query) && results.get(query).isAwaited());
    }

    synchronized void start() {
        try {
            for (Node node : nodes) {
                if (graph.users(node.step).isEmpty()) {
                    abandon(node.step);
                }
                if (node.predecessorsLeft == 0) {
                    enqueue(new StepRun(this, node.step));
                }
            }
        } catch (RuntimeException | Error e) {
            abort(e);
        }
        tasks.dispatch();
    }

    private void enqueue(StepRun run) {
        Node node = nodes[run.step().number()];
        tasks.add(run.step().number(), node.isUrgent, run::begin);
        node.isRunning = true;
    }

    /** The calling worker's task is about to end, and its thread then takes over a successor. */
    @Override
    public synchronized void end(Step step) {
        nodes[step.number()].isRunning = false;
        try {
            finish(nodes[step.number()]);
        } catch (RuntimeException | Error e) {
            abort(e);
        }
        wakeWorkers();
    }

    @Override
    public synchronized void suspend(StepRun run) {
        nodes[run.step().number()].isRunning = false;
        try {
            suspended.add(run);
        } catch (OutOfMemoryError e) {
            abort(e);
        }
        wakeWorkers();
    }

    @Override
    public synchronized void tryEndEarly(Step reader) {
        try {
            endEarly(reader);
        } catch (RuntimeException | Error e) {
            abort(e);
        }
        wakeWorkers();
    }

    private void endEarly(Step reader) {
        Node node = nodes[reader.number()];
        // Its cleanups may free the state of its other predecessors, such as a join's table.
        if (node.hasEnded || reader.fusedInto().isEmpty() || node.othersLeft > 0) {
            return;
        }
        if (reader.tryClose()) {
            node.isUrgent = true;
            finish(node);
            tasks.dispatch();
        } else {
            lingering.set(reader.number());
        }
    }

    private void finish(Node first) {
        if (isAborted) {
            return;
        }
        first.hasEnded = true;
        var ending = new ArrayDeque<>(List.of(first));
        while (!ending.isEmpty()) {
            Node node = ending.remove();
            lingering.clear(node.step.number());
            Throwable failedCleanup = node.step.end();
            if (failedCleanup != null) {
                spoil(node.step, failedCleanup);
            }
            releaseResults(node.step);
            for (Step next : graph.successors(node.step)) {
                Node successor = nodes[next.number()];
                successor.othersLeft -= next.fusedInto().contains(node.step) ? 0 : 1;
                if (--successor.predecessorsLeft > 0 || successor.hasEnded) {
                    continue;
                }
                successor.isUrgent = node.isUrgent;
                if (next.work() == null || !next.isWanted()) {
                    successor.hasEnded = true;
                    ending.add(successor);
                } else {
                    enqueue(new StepRun(this, next));
                }
            }
            if (--unended == 0) {
                Failures.release(onEnd);
            }
        }
        notifyAll();
    }

    /** Once its last shared step has ended, no other query's fault can reach a query. */
    private void releaseResults(Step ended) {
        if (graph.isShared(ended)) {
            graph.users(ended).stream()
                    .filter(query -> --sharedStepsLeft[query] == 0)
                    .forEach(query -> results.get(query).release());
        }
    }

    @Override
    public synchronized void fail(Step step, Throwable cause) {
        try {
            spoil(step, cause);
        } catch (RuntimeException | Error _) {
            abort(cause);
        }
        wakeWorkers();
    }

    private void spoil(Step step, Throwable cause) {
        SheafException error = Failures.describe(cause);
        Set<Step> spoiled = graph.spoiledBy(step);
        spoiled.forEach(this::abandon);
        graph.users(step).stream()
                .filter(query ->
                        !Collections.disjoint(spoiled, results.get(query).steps()))
                .forEach(query -> drop(query, error));
        spoiled.forEach(this::endEarly);
    }

    /** Ends a query before its time, and abandons the steps that were only for it. It never throws. */
    synchronized void stop(int query, SheafException reason) {
        try {
            drop(query, reason);
        } catch (RuntimeException | Error e) {
            abort(e);
        }
        wakeWorkers();
    }

    private void drop(int query, SheafException reason) {
        if (!live.get(query)) {
            return;
        }
        live.clear(query);
        results.get(query).fail(reason);
        if (unended == 0) {
            return;
        }
        List<Step> unwanted = Arrays.stream(nodes)
                .filter(node -> !node.hasEnded)
                .map(node -> node.step)
                .filter(step ->
                        graph.users(step).get(query) && !graph.users(step).intersects(live))
                .toList();
        unwanted.forEach(this::abandon);
        unwanted.forEach(this::endEarly);
    }

    private void abandon(Step step) {
        step.abandon();
        nodes[step.number()].unwantedSince = System.nanoTime();
    }

    /** Fails every query that lacks rows. The steps are all ended at once, when the last task has returned. */
    private void abort(Throwable cause) {
        isAborted = true;
        SheafException error = Failures.describe(cause);
        for (int query = 0; query < results.size(); query++) {
            if (!results.get(query).isComplete()) {
                results.get(query).fail(error);
            }
        }
        for (Node node : nodes) {
            abandon(node.step);
        }
    }

    private void endAllIfIdle() {
        for (Node node : nodes) {
            if (node.isRunning) {
                return;
            }
        }
        suspended.clear();
        for (Node node : nodes) {
            node.hasEnded = true;
            var _ = node.step.end();
        }
        unended = 0;
        Failures.release(onEnd);
        notifyAll();
    }

    /**
     * Whether some query waits for {@code step}, and each that does has a full queue of rows that nobody has fetched.
     * Workers do not pause while a reader lingers, since they would keep its memory.
     */
    @Override
    public synchronized boolean isAheadOfApplication(Step step) {
        BitSet waiters = graph.waiters(step);
        boolean isAhead = false;
        for (int query = waiters.nextSetBit(0); query >= 0; query = waiters.nextSetBit(query + 1)) {
            ResultQueue result = results.get(query);
            if (live.get(query) && !result.isComplete()) {
                if (!result.isFull()) {
                    return false;
                }
                isAhead = true;
            }
        }
        return isAhead && lingering.isEmpty();
    }

    @Override
    public void pauseWhile(Step step, BooleanSupplier blocked, long nanos) {
        tasks.withoutSlot(step.number(), () -> {
            synchronized (this) {
                pausedWorkers++;
                try {
                    Monitors.waitWhile(this, blocked, nanos);
                } finally {
                    pausedWorkers--;
                }
            }
        });
    }

    /** Has paused workers and suspended steps look again at what they wait for. It never throws. */
    @Override
    public synchronized void wakeWorkers() {
        try {
            resumeSteps();
        } catch (RuntimeException | Error e) {
            abort(e);
        }
        if (isAborted && unended > 0) {
            endAllIfIdle();
        }
        if (pausedWorkers > 0) {
            notifyAll();
        }
    }

    private void resumeSteps() {
        for (int i = suspended.size() - 1; i >= 0 && !isAborted; i--) {
            Step step = suspended.get(i).step();
            if (!step.isWanted()) {
                suspended.remove(i);
                finish(nodes[step.number()]);
                tasks.dispatch();
                // Its end may have changed what the others wait for.
                i = suspended.size();
            } else if (!isAheadOfApplication(step)) {
                enqueue(suspended.remove(i));
                tasks.dispatch();
            }
        }
    }

    /** Whether some step can go on without the application. */
    synchronized boolean isBusy() {
        return Arrays.stream(nodes)
                .anyMatch(node -> node.isRunning && !(node.step.isWanted() && isAheadOfApplication(node.step)));
    }

    /** Whether workers are leaving steps that were stopped a moment ago. */
    synchronized boolean isUnwinding() {
        return Arrays.stream(nodes)
                .anyMatch(node -> (node.isRunning || lingering.get(node.step.number()))
                        && !node.step.isWanted()
                        && System.nanoTime() - node.unwantedSince <= UNWINDING_NANOS);
    }

    /** Call when all queries are stopped. It allocates nothing, and keeps an interrupt for later. */
    synchronized void awaitEnd(boolean unlessAnotherIsStuck, int query) {
        boolean interrupted = false;
        while (unended > 0 && !(unlessAnotherIsStuck && isStuckApartFrom(query))) {
            try {
                wait(POLL_MILLIS);
            } catch (InterruptedException | OutOfMemoryError _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** {@code query} is negative if it is none of this wave's. */
    private boolean isStuckApartFrom(int query) {
        for (Node node : nodes) {
            BitSet users = graph.users(node.step);
            if (!node.hasEnded
                    && !users.isEmpty()
                    && (query < 0 || !users.get(query))
                    && System.nanoTime() - node.unwantedSince > UNWINDING_NANOS) {
                return true;
            }
        }
        return false;
    }
}
