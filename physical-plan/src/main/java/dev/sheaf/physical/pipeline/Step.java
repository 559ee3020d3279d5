package dev.sheaf.physical.pipeline;

import dev.sheaf.physical.metrics.Metrics;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/**
 * A node of an execution's schedule. It starts when all its predecessors have ended, and every step ends exactly once:
 * done, failed, or skipped because no query wants it any more.
 */
public final class Step {
    private final int number;
    private final Metrics metrics;
    private final boolean isScan;
    private final List<Step> inputs = new ArrayList<>();
    private final Set<Step> predecessors = new LinkedHashSet<>();
    private final Set<Metrics> scans = new CopyOnWriteArraySet<>();
    private final List<Runnable> cleanups = new ArrayList<>();
    private List<Step> fusedInto = List.of();
    private @Nullable Work work;
    private @Nullable Step enclosing;
    private volatile boolean wanted = true;
    private volatile boolean satisfied;
    private volatile double progress;
    private boolean isSerial;
    private int workersInside;
    private boolean isOpen = true;

    Step(int number, Metrics metrics, Work work, boolean isScan) {
        this.number = number;
        this.metrics = metrics;
        this.work = work;
        this.isScan = isScan;
        if (isScan) {
            scans.add(metrics);
        }
    }

    /** Its position in its graph. Among steps that can start, the lowest goes first. */
    public int number() {
        return number;
    }

    public Metrics metrics() {
        return metrics;
    }

    /** Whether its rows come from outside the plan. */
    public boolean isScan() {
        return isScan;
    }

    /** The metrics of the scans that it runs: its own, and those of the steps nested in it. */
    public Set<Metrics> scans() {
        return scans;
    }

    /** Whether one worker must take all its morsels. */
    public boolean isSerial() {
        return isSerial;
    }

    void makeSerial() {
        isSerial = true;
    }

    /** Null if other steps do its work, and once it has ended. */
    public @Nullable Work work() {
        return work;
    }

    /** The steps whose results it uses. */
    public List<Step> inputs() {
        return inputs;
    }

    /** Its inputs, and the steps that it merely waits for. */
    public Set<Step> predecessors() {
        return predecessors;
    }

    public void needs(Step input) {
        inputs.add(input);
        predecessors.add(input);
    }

    /** Whether this is one of {@code others} or waits for one, directly or not. */
    private boolean follows(List<Step> others) {
        var seen = new BitSet();
        var pending = new ArrayDeque<>(List.of(this));
        while (!pending.isEmpty()) {
            Step step = pending.pop();
            if (others.contains(step)) {
                return true;
            }
            if (!seen.get(step.number)) {
                seen.set(step.number);
                pending.addAll(step.predecessors);
            }
        }
        return false;
    }

    /**
     * Hands its work to {@code producers}, its inputs, which then wait for whatever else it waits for.
     *
     * @return false, having changed nothing, if it is serial, or if some of that waits for the producers
     */
    public boolean fuseInto(List<Step> producers) {
        List<Step> others =
                predecessors.stream().filter(step -> !producers.contains(step)).toList();
        if (isSerial || others.stream().anyMatch(step -> step.follows(producers))) {
            return false;
        }
        producers.forEach(producer -> producer.predecessors.addAll(others));
        fusedInto = producers;
        work = null;
        return true;
    }

    /** Delays its work until {@code earlier} has ended, unless that would make a cycle. */
    public void preferAfter(Step earlier) {
        if (!fusedInto.isEmpty()) {
            fusedInto.forEach(producer -> producer.preferAfter(earlier));
        } else if (!predecessors.contains(earlier) && !earlier.follows(List.of(this))) {
            predecessors.add(earlier);
        }
    }

    /** Whether some query still needs it. Long loops check this. */
    public boolean isWanted() {
        return wanted && (enclosing == null || enclosing.isWanted());
    }

    /** Makes it part of the work of {@code outer}, a step of another graph, with which it is abandoned. */
    public void nestIn(Step outer) {
        enclosing = outer;
        for (Step step = outer; step != null; step = step.enclosing) {
            step.scans.addAll(scans);
        }
    }

    public void abandon() {
        wanted = false;
    }

    /** The share of its morsels that are finished, and 1 once it has ended. */
    public double progress() {
        return progress;
    }

    public void reportProgress(double share) {
        progress = share;
    }

    /** Whether it has all that it wants of its inputs, so that their failure is no longer its own. */
    public boolean isSatisfied() {
        return satisfied;
    }

    public void satisfy() {
        satisfied = true;
    }

    /** Whether it is wanted and not yet satisfied. Once false, it stays false. */
    public boolean needsRows() {
        return !satisfied && isWanted();
    }

    /** The producers that it is {@linkplain #fuseInto fused into}, whose workers push rows through it. */
    public List<Step> fusedInto() {
        return fusedInto;
    }

    /** Lets one of a producer's workers into its operators, unless it has ended early. */
    public synchronized boolean tryEnter() {
        workersInside += isOpen ? 1 : 0;
        return isOpen;
    }

    public synchronized void leave() {
        workersInside--;
    }

    /** Returns true, and lets no worker in again, if none is inside. */
    public synchronized boolean tryClose() {
        isOpen &= workersInside > 0;
        return !isOpen;
    }

    /** Runs {@code cleanup} when the step ends, in whichever way. */
    public void onEnd(Runnable cleanup) {
        cleanups.add(cleanup);
    }

    /** Lets go of the step's state, and allocates nothing. Every cleanup runs, and the first failure is returned. */
    public @Nullable Throwable end() {
        work = null;
        progress = 1;
        Throwable failure = null;
        for (int i = 0; i < cleanups.size(); i++) {
            try {
                cleanups.get(i).run();
            } catch (Throwable e) {
                failure = failure == null ? e : failure;
            }
        }
        cleanups.clear();
        return failure;
    }
}
