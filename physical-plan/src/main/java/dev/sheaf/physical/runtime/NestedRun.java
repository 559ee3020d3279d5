package dev.sheaf.physical.runtime;

import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.physical.pipeline.Step;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a graph of steps inside a morsel of another step. The calling worker leads the steps one after the other, and
 * others join those that have several morsels. So a small graph involves no second thread, and none waits for a slot.
 */
final class NestedRun implements Supervisor {
    private final Supervisor outer;
    private final Step enclosing;
    private final List<Step> steps;
    private final BitSet ended = new BitSet();
    private volatile @Nullable Throwable failure;
    private volatile boolean running;

    NestedRun(Supervisor outer, Step enclosing, List<Step> steps) {
        this.outer = outer;
        this.enclosing = enclosing;
        this.steps = steps;
        steps.forEach(step -> step.nestIn(enclosing));
    }

    /** Ends every step, and then throws the first failure if there was one. */
    void run() {
        steps.forEach(this::complete);
        Throwable cause = failure;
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
        try {
            if (step.work() != null && step.isWanted()) {
                var run = new StepRun(this, step);
                running = true;
                run.begin();
                awaitHelpers();
            }
        } catch (RuntimeException | Error e) {
            fail(step, e);
        }
        Throwable failedCleanup = step.end();
        if (failedCleanup != null) {
            fail(step, failedCleanup);
        }
    }

    /** The step's state must outlast them, so not even a full heap cuts this short. */
    private void awaitHelpers() {
        while (running) {
            try {
                outer.pauseWhile(enclosing, () -> running, Monitors.FOREVER);
            } catch (OutOfMemoryError e) {
                fail(enclosing, e);
            }
        }
    }

    @Override
    public int threads() {
        return outer.threads();
    }

    @Override
    public void submit(Step step, Runnable task) {
        outer.submit(enclosing, task);
    }

    @Override
    public void yieldSlot(Step step, boolean mayHoldLock) {
        outer.yieldSlot(enclosing, mayHoldLock);
    }

    @Override
    public void awaitStore(Step step, Runnable wait) {
        outer.awaitStore(enclosing, wait);
    }

    @Override
    public MemoryAccount account() {
        return outer.account();
    }

    @Override
    public void end(Step step) {
        running = false;
        wakeWorkers();
    }

    /** Its steps are never ahead of the application, so none has morsels left. */
    @Override
    public void suspend(StepRun run) {
        end(run.step());
    }

    /** Nothing could start any sooner, because the steps run one after the other. */
    @Override
    public void tryEndEarly(Step reader) {}

    @Override
    public void fail(Step step, Throwable cause) {
        synchronized (this) {
            failure = failure == null ? cause : failure;
        }
        for (int i = 0; i < steps.size(); i++) {
            steps.get(i).abandon();
        }
        wakeWorkers();
    }

    @Override
    public boolean isAheadOfApplication(Step step) {
        return false;
    }

    @Override
    public void pauseWhile(Step step, BooleanSupplier blocked, long nanos) {
        outer.pauseWhile(enclosing, blocked, nanos);
    }

    @Override
    public void wakeWorkers() {
        outer.wakeWorkers();
    }
}
