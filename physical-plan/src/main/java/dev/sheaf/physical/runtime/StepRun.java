package dev.sheaf.physical.runtime;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/** A step in progress: hands its morsels to the workers that join it. The last to leave ends it. */
final class StepRun {
    private final Supervisor supervisor;
    private final Step step;
    private final AtomicInteger nextMorsel = new AtomicInteger();
    private final BitSet finished = new BitSet();
    private volatile int morsels;
    private volatile int firstUnfinished;
    private int workers = 1;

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

    /** The job of the first worker, which calls in the others. */
    void lead() {
        participate((shift, worker) -> {
            Work work = Objects.requireNonNull(step.work());
            morsels = step.isWanted() ? work.begin() : 0;
            for (int i = 1; i < Math.min(morsels, supervisor.lane().places()); i++) {
                supervisor.lane().submit(step.number(), this::help);
            }
            takeMorsels(work, shift, worker);
        });
    }

    private void help() {
        if (tryJoin()) {
            participate((shift, worker) -> takeMorsels(Objects.requireNonNull(step.work()), shift, worker));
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

    private void participate(BiConsumer<Shift, StepWorker> job) {
        var shift = new Shift(supervisor, this);
        var worker = new StepWorker(shift, step);
        try {
            Checkpoint.during(shift::check, () -> {
                job.accept(shift, worker);
                return worker;
            });
        } catch (RuntimeException | Error e) {
            shift.fail(step, e);
        }
        worker.close();
        shift.settleTime();
        if (leaveAsLast()) {
            supervisor.end(step);
        }
    }

    private void takeMorsels(Work work, Shift shift, StepWorker worker) {
        if (nextMorsel.get() >= morsels || !step.isWanted()) {
            return;
        }
        try (Work.Task task = work.open(worker)) {
            for (int morsel; step.isWanted() && (morsel = nextMorsel.getAndIncrement()) < morsels; ) {
                shift.beginMorsel(morsel);
                if (!task.run(morsel)) {
                    nextMorsel.set(morsels);
                }
                worker.endMorsel();
                passTurn(morsel);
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
