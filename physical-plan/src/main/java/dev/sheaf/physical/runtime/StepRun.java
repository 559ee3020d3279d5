package dev.sheaf.physical.runtime;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.Network;
import dev.sheaf.exec.stop.Stopped;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A step in progress: hands its morsels to the workers that join it. The last to leave ends it, whatever was thrown, or
 * suspends it if they left because the application has stopped reading.
 */
final class StepRun {
    private final Supervisor supervisor;
    private final Step step;
    private final AtomicInteger nextMorsel = new AtomicInteger();
    private final BitSet finished = new BitSet();

    /** The workers to call in as soon as there is demand. */
    private final AtomicInteger vacancies = new AtomicInteger();

    private volatile int morsels = -1;
    private volatile int firstUnfinished;
    private int workers;

    StepRun(Supervisor supervisor, Step step) {
        this.supervisor = supervisor;
        this.step = step;
    }

    Step step() {
        return step;
    }

    int firstUnfinished() {
        return firstUnfinished;
    }

    /** The task of the first worker, at the start and after a suspension. It calls in the others. */
    void begin() {
        synchronized (this) {
            workers++;
        }
        participate(true);
    }

    private void help() {
        if (tryJoin()) {
            participate(false);
        }
    }

    private synchronized boolean tryJoin() {
        boolean useful = workers > 0 && nextMorsel.get() < morsels;
        workers += useful ? 1 : 0;
        return useful;
    }

    private synchronized boolean leaveAsLast() {
        return --workers == 0;
    }

    void fail(Step failed, Throwable cause) {
        // The queries of a step that was stopped already have the real reason.
        if (failed.isWanted() || !(cause instanceof Stopped)) {
            supervisor.fail(failed, cause);
        }
    }

    private void participate(boolean isFirst) {
        StepWorker worker = null;
        try {
            var context = new WorkerContext(supervisor, this);
            worker = new StepWorker(context, step);
            work(context, worker, isFirst);
        } catch (Throwable e) {
            fail(step, e);
        }
        if (worker != null) {
            Failures.release(worker);
        }
        if (!leaveAsLast()) {
            return;
        }
        if (step.isWanted() && nextMorsel.get() < morsels) {
            supervisor.suspend(this);
        } else {
            supervisor.end(step);
        }
    }

    private void work(WorkerContext context, StepWorker worker, boolean isFirst) {
        if (!step.isWanted()) {
            return;
        }
        Work work = Objects.requireNonNull(step.work());
        Network.during(
                context,
                () -> Checkpoint.during(context::check, () -> {
                    if (isFirst) {
                        morsels = morsels < 0 ? work.begin() : morsels;
                        vacancies.set(
                                Math.min(morsels - nextMorsel.get(), step.isSerial() ? 1 : supervisor.threads()) - 1);
                        callForHelp();
                    }
                    takeMorsels(work, context, worker);
                    return worker;
                }));
        context.settleTime();
    }

    private void callForHelp() {
        for (int left = vacancies.getAndSet(0); left > 0; left--) {
            supervisor.submit(step, this::help);
        }
    }

    private void takeMorsels(Work work, WorkerContext context, StepWorker worker) {
        if (nextMorsel.get() >= morsels || !step.isWanted()) {
            return;
        }
        try (Work.Task task = work.open(worker)) {
            for (int morsel; step.isWanted() && (morsel = nextMorsel.getAndIncrement()) < morsels; ) {
                context.beginMorsel(morsel);
                if (!task.run(morsel)) {
                    nextMorsel.set(morsels);
                }
                worker.endMorsel();
                passTurn(morsel);
                if (context.isLeaving && supervisor.isAheadOfApplication(step)) {
                    vacancies.incrementAndGet();
                    return;
                }
                if (vacancies.get() > 0 && !supervisor.isAheadOfApplication(step)) {
                    callForHelp();
                }
            }
        }
    }

    private void passTurn(int morsel) {
        synchronized (this) {
            finished.set(morsel);
            firstUnfinished = finished.nextClearBit(firstUnfinished);
            step.reportProgress((double) firstUnfinished / morsels);
        }
        supervisor.wakeWorkers();
    }
}
