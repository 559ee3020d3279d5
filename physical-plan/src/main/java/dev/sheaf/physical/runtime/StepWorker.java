package dev.sheaf.physical.runtime;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** One thread's stay at one step. */
final class StepWorker implements Worker, AutoCloseable {
    /** How long a worker keeps its place while another execution waits for one. */
    private static final long TIME_SLICE_NANOS = 2_000_000;

    private final Supervisor supervisor;
    private final StepRun run;
    private final List<MemoryReservation> reservations = new ArrayList<>();
    private final List<Runnable> afterEachMorsel = new ArrayList<>();
    private Metrics client;
    private long clientSince = System.nanoTime();
    private long sliceStart = clientSince;
    private int morsel;

    StepWorker(Supervisor supervisor, StepRun run) {
        this.supervisor = supervisor;
        this.run = run;
        this.client = run.step().metrics();
    }

    void beginMorsel(int number) {
        morsel = number;
        offerPlace();
    }

    void endMorsel() {
        afterEachMorsel.forEach(Runnable::run);
    }

    @Override
    public MemoryReservation memory(String owner) {
        MemoryReservation reservation = supervisor.budget().reservation(owner);
        reservations.add(reservation);
        return reservation;
    }

    @Override
    public int morsel() {
        return morsel;
    }

    @Override
    public boolean hasTurn() {
        return run.firstUnfinished() == morsel;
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
        pauseWhile(() -> supervisor.isAheadOfApplication(run.step()));
    }

    private void pauseWhile(BooleanSupplier blocked) {
        if (blocked.getAsBoolean()) {
            uncounted(() -> supervisor.pauseWhile(() -> run.step().isWanted() && blocked.getAsBoolean()));
        }
    }

    @Override
    public Metrics workFor(Metrics metrics) {
        Metrics previous = client;
        settleTime();
        client = metrics;
        if (clientSince - sliceStart > TIME_SLICE_NANOS) {
            uncounted(supervisor.lane()::yieldToOthers);
        }
        return previous;
    }

    @Override
    public void offerPlace() {
        workFor(client);
    }

    private void settleTime() {
        long now = System.nanoTime();
        client.nanos().add(now - clientSince);
        clientSince = now;
    }

    private void uncounted(Runnable wait) {
        settleTime();
        wait.run();
        clientSince = System.nanoTime();
        sliceStart = clientSince;
    }

    @Override
    public void fail(Step guest, Throwable cause) {
        supervisor.fail(guest, cause);
    }

    @Override
    public void close() {
        settleTime();
        reservations.forEach(MemoryReservation::close);
    }

    @Override
    public boolean isWanted() {
        return run.step().isWanted();
    }

    @Override
    public void runNested(List<Step> steps) {
        // The nested steps count their own time, but it is still this worker's time slice.
        settleTime();
        new NestedRun(supervisor, run.step(), steps).run();
        clientSince = System.nanoTime();
        offerPlace();
    }
}
