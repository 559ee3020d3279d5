package dev.sheaf.physical.runtime;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Pipeline;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * What one thread holds for one step: the step whose morsels it takes, or a fused reader that it pushes rows through. A
 * reader has a worker of its own, so that it can be left, and can end, while its producer goes on.
 */
final class StepWorker implements Worker, AutoCloseable {
    private final WorkerContext context;
    private final Step step;
    private final List<MemoryReservation> reservations = new ArrayList<>();
    private final List<Runnable> afterEachMorsel = new ArrayList<>();
    private final ArrayList<StepWorker> readers = new ArrayList<>();

    StepWorker(WorkerContext context, Step step) {
        this.context = context;
        this.step = step;
    }

    void endMorsel() {
        afterEachMorsel.forEach(Runnable::run);
        for (StepWorker reader : List.copyOf(readers)) {
            if (reader.step.needsRows()) {
                reader.endMorselAsReader();
            } else {
                leaveReader(reader.step);
            }
        }
    }

    private void endMorselAsReader() {
        Step producer = context.serve(step);
        try {
            if (step.isWanted()) {
                endMorsel();
            }
        } catch (RuntimeException e) {
            fail(step, e);
        } finally {
            context.serve(producer);
        }
    }

    @Override
    public BatchConsumer enterReader(Pipeline pipeline) {
        Step reader = pipeline.step();
        var worker = new StepWorker(context, reader);
        readers.ensureCapacity(readers.size() + 1);
        if (!reader.tryEnter()) {
            return _ -> false;
        }
        readers.add(worker);
        BatchConsumer stages = pipeline.openStages(worker);
        return batch -> {
            Step producer = context.serve(reader);
            try {
                return stages.push(batch);
            } finally {
                context.serve(producer);
            }
        };
    }

    @Override
    public void leaveReader(Step reader) {
        for (int i = 0; i < readers.size(); i++) {
            if (readers.get(i).step.equals(reader)) {
                readers.get(i).endMorselAsReader();
                readers.remove(i).leave();
                return;
            }
        }
        context.supervisor.tryEndEarly(reader);
    }

    private void leave() {
        Failures.release(this);
        step.leave();
        if (!step.needsRows()) {
            context.supervisor.tryEndEarly(step);
        }
    }

    @Override
    public MemoryReservation memory(String owner) {
        MemoryReservation reservation = context.supervisor.account().reservation(owner);
        reservations.add(reservation);
        return reservation;
    }

    @Override
    public int morsel() {
        return context.morsel();
    }

    @Override
    public boolean hasTurn() {
        return context.run.firstUnfinished() == context.morsel();
    }

    @Override
    public void awaitTurnUnless(BooleanSupplier isEnough) {
        if (!hasTurn()) {
            pauseWhile(() -> !hasTurn() && !isEnough.getAsBoolean(), Monitors.FOREVER);
        }
    }

    @Override
    public void afterEachMorsel(Runnable action) {
        afterEachMorsel.add(action);
    }

    @Override
    public boolean awaitDemand(long nanos) {
        if (nanos > 0 && lacksDemand()) {
            pauseWhile(this::lacksDemand, nanos);
        }
        return !lacksDemand();
    }

    private boolean lacksDemand() {
        return needsRows() && context.supervisor.isAheadOfApplication(context.run.step());
    }

    private boolean needsRows() {
        return isWanted() && step.needsRows();
    }

    private void pauseWhile(BooleanSupplier blocked, long nanos) {
        context.uncounted(() ->
                context.supervisor.pauseWhile(context.run.step(), () -> needsRows() && blocked.getAsBoolean(), nanos));
    }

    @Override
    public void leaveAfterMorsel() {
        context.isLeaving = true;
    }

    @Override
    public Metrics workFor(Metrics metrics) {
        return context.workFor(metrics);
    }

    @Override
    public void offerSlot() {
        context.offerSlot();
    }

    @Override
    public void fail(Step reader, Throwable cause) {
        context.run.fail(reader, cause);
    }

    @Override
    public boolean isWanted() {
        return step.isWanted() && context.run.step().isWanted();
    }

    @Override
    public void runNested(List<Step> steps) {
        context.nested(new NestedRun(context.supervisor, step, steps)::run);
    }

    /** Leaves the readers, and gives the scratch memory back. It allocates nothing, and can be repeated. */
    @Override
    public void close() {
        while (!readers.isEmpty()) {
            readers.removeLast().leave();
        }
        for (int i = 0; i < reservations.size(); i++) {
            reservations.get(i).close();
        }
    }
}
