package dev.sheaf.physical.runtime;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Pipeline;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Worker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * What one thread holds for one step: the step whose morsels it takes, or a guest that it pushes rows through. A guest
 * has a worker of its own, so that it can be left, and can end, while its host goes on.
 */
final class StepWorker implements Worker {
    private final Shift shift;
    private final Step step;
    private final List<MemoryReservation> reservations = new ArrayList<>();
    private final List<Runnable> afterEachMorsel = new ArrayList<>();
    private final Map<Step, StepWorker> guests = new LinkedHashMap<>();

    StepWorker(Shift shift, Step step) {
        this.shift = shift;
        this.step = step;
    }

    void endMorsel() {
        afterEachMorsel.forEach(Runnable::run);
        for (StepWorker guest : List.copyOf(guests.values())) {
            if (guest.step.needsRows()) {
                guest.endMorselAsGuest();
            } else {
                dismiss(guest.step);
            }
        }
    }

    private void endMorselAsGuest() {
        Step host = shift.serve(step);
        try {
            if (step.isWanted()) {
                endMorsel();
            }
        } catch (RuntimeException e) {
            shift.fail(step, e);
        } finally {
            shift.serve(host);
        }
    }

    @Override
    public BatchConsumer host(Pipeline pipeline) {
        Step guest = pipeline.step();
        if (!guest.admitVisitor()) {
            return _ -> false;
        }
        var worker = new StepWorker(shift, guest);
        guests.put(guest, worker);
        BatchConsumer stages = pipeline.openStages(worker);
        return batch -> {
            Step host = shift.serve(guest);
            try {
                return stages.push(batch);
            } finally {
                shift.serve(host);
            }
        };
    }

    @Override
    public void dismiss(Step guest) {
        StepWorker worker = guests.get(guest);
        if (worker != null) {
            worker.endMorselAsGuest();
            guests.remove(guest);
            worker.leave();
        } else {
            shift.supervisor.tryEndEarly(guest);
        }
    }

    private void leave() {
        close();
        step.dropVisitor();
        if (!step.needsRows()) {
            shift.supervisor.tryEndEarly(step);
        }
    }

    @Override
    public MemoryReservation memory(String owner) {
        MemoryReservation reservation = shift.supervisor.budget().reservation(owner);
        reservations.add(reservation);
        return reservation;
    }

    @Override
    public int morsel() {
        return shift.morsel();
    }

    @Override
    public boolean hasTurn() {
        return shift.run.firstUnfinished() == shift.morsel();
    }

    @Override
    public void awaitTurn() {
        pauseWhile(() -> !hasTurn());
    }

    @Override
    public void afterEachMorsel(Runnable action) {
        afterEachMorsel.add(action);
    }

    @Override
    public void awaitDemand() {
        pauseWhile(() -> shift.supervisor.isAheadOfApplication(shift.run.step()));
    }

    private void pauseWhile(BooleanSupplier blocked) {
        if (blocked.getAsBoolean()) {
            shift.uncounted(
                    () -> shift.supervisor.pauseWhile(() -> isWanted() && step.needsRows() && blocked.getAsBoolean()));
        }
    }

    @Override
    public Metrics workFor(Metrics metrics) {
        return shift.workFor(metrics);
    }

    @Override
    public void offerPlace() {
        shift.offerPlace();
    }

    @Override
    public void fail(Step guest, Throwable cause) {
        shift.fail(guest, cause);
    }

    @Override
    public boolean isWanted() {
        return step.isWanted() && shift.run.step().isWanted();
    }

    @Override
    public void runNested(List<Step> steps) {
        shift.nested(new NestedRun(shift.supervisor, step, steps)::run);
    }

    /** Leaves the guests, and gives the scratch memory back. */
    void close() {
        guests.values().forEach(StepWorker::leave);
        guests.clear();
        reservations.forEach(MemoryReservation::close);
    }
}
