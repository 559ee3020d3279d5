package dev.sheaf.physical.runtime;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.physical.pipeline.Step;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a graph of steps inside a morsel of another step. The calling worker leads the steps one after the other, and
 * others join those that have several morsels. So a small graph involves no second thread, and none waits for a place.
 */
final class NestedRun implements Supervisor {
    private final Supervisor outer;
    private final List<Step> steps;
    private final BitSet ended = new BitSet();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean running;

    NestedRun(Supervisor outer, Step host, List<Step> steps) {
        this.outer = outer;
        this.steps = steps;
        steps.forEach(step -> step.nestIn(host));
    }

    /** Ends every step, and then throws the first failure if there was one. */
    void run() {
        steps.forEach(this::complete);
        Throwable cause = failure.get();
        if (cause != null) {
            throw Failures.describe(cause);
        }
    }

    private void complete(Step step) {
        if (ended.get(step.number())) {
            return;
        }
        ended.set(step.number());
        step.predecessors().forEach(this::complete);
        if (step.work() != null && step.isWanted()) {
            running = true;
            new StepRun(this, step).lead();
            if (running) {
                pauseWhile(() -> running);
            }
        }
        try {
            step.end();
        } catch (RuntimeException e) {
            fail(step, e);
        }
    }

    @Override
    public WorkerPool.Lane lane() {
        return outer.lane();
    }

    @Override
    public MemoryBudget budget() {
        return outer.budget();
    }

    @Override
    public void end(Step step) {
        running = false;
        wakeWorkers();
    }

    /** Nothing could start any sooner, because the steps run one after the other. */
    @Override
    public void tryEndEarly(Step guest) {}

    @Override
    public void fail(Step step, Throwable cause) {
        failure.compareAndSet(null, cause);
        steps.forEach(Step::abandon);
        wakeWorkers();
    }

    @Override
    public boolean isAheadOfApplication(Step step) {
        return false;
    }

    @Override
    public void pauseWhile(BooleanSupplier blocked) {
        outer.pauseWhile(blocked);
    }

    @Override
    public void wakeWorkers() {
        outer.wakeWorkers();
    }
}
