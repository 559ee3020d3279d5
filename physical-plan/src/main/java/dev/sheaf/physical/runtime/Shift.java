package dev.sheaf.physical.runtime;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.Stopped;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.Step;

/** One thread's stay at one step: its morsel, its time slice, and whose time it is spending. */
final class Shift {
    /** How long a worker keeps its place while another execution waits for one. */
    private static final long TIME_SLICE_NANOS = 2_000_000;

    final Supervisor supervisor;
    final StepRun run;
    private Step serving;
    private Metrics client;
    private long clientSince = System.nanoTime();
    private long sliceStart = clientSince;
    private int morsel;

    Shift(Supervisor supervisor, StepRun run) {
        this.supervisor = supervisor;
        this.run = run;
        this.serving = run.step();
        this.client = serving.metrics();
    }

    void beginMorsel(int number) {
        morsel = number;
        offerPlace();
    }

    int morsel() {
        return morsel;
    }

    /** Notes whose operators the thread is in, its own step's or a guest's, and returns whose it was in before. */
    Step serve(Step step) {
        Step previous = serving;
        serving = step;
        return previous;
    }

    /** What a {@link Checkpoint} does on this thread. */
    void check() {
        if (System.nanoTime() - sliceStart > TIME_SLICE_NANOS) {
            uncounted(supervisor.lane()::yieldBriefly);
        }
        if (!serving.isWanted()) {
            throw new SheafException(ErrorKind.CANCELLED, "The query was stopped");
        }
    }

    void fail(Step step, Throwable cause) {
        // The queries of a step that was stopped already have the real reason.
        if (!(cause instanceof Stopped) || step.isWanted()) {
            supervisor.fail(step, cause);
        }
    }

    Metrics workFor(Metrics metrics) {
        Metrics previous = client;
        settleTime();
        client = metrics;
        if (clientSince - sliceStart > TIME_SLICE_NANOS) {
            uncounted(supervisor.lane()::yieldToOthers);
        }
        return previous;
    }

    void offerPlace() {
        workFor(client);
    }

    void settleTime() {
        long now = System.nanoTime();
        client.nanos().add(now - clientSince);
        clientSince = now;
    }

    /** Waits, and starts a new time slice afterwards. */
    void uncounted(Runnable wait) {
        settleTime();
        wait.run();
        clientSince = System.nanoTime();
        sliceStart = clientSince;
    }

    /** Runs steps that count their own time, but in this thread's time slice. */
    void nested(Runnable steps) {
        settleTime();
        steps.run();
        clientSince = System.nanoTime();
        offerPlace();
    }
}
