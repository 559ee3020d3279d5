package dev.sheaf.physical.runtime;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.Network;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.Step;

/** What a thread knows during one task: its morsel, its time slice, and whose time it is spending. */
final class WorkerContext implements Network.Client {
    /** How long a worker keeps its slot while another query waits for one. */
    private static final long TIME_SLICE_NANOS = 2_000_000;

    final Supervisor supervisor;
    final StepRun run;
    private final MemoryAccount account;
    private Step serving;
    private Metrics client;
    private long clientSince = System.nanoTime();
    private long sliceStart = clientSince;
    private int morsel;
    private boolean isAwaitingStore;

    /** Whether the task should end with the morsel in hand, if the step is still ahead of the application then. */
    boolean isLeaving;

    WorkerContext(Supervisor supervisor, StepRun run) {
        this.supervisor = supervisor;
        this.run = run;
        this.account = supervisor.account();
        this.serving = run.step();
        this.client = serving.metrics();
    }

    void beginMorsel(int number) {
        morsel = number;
        isLeaving = false;
        offerSlot();
    }

    int morsel() {
        return morsel;
    }

    /** Notes whose operators the thread is in, its own step's or a fused reader's, and returns whose it was in before. */
    Step serve(Step step) {
        Step previous = serving;
        serving = step;
        return previous;
    }

    /** What a {@link Checkpoint} does on this thread. */
    void check() {
        long now = System.nanoTime();
        account.noteProgress(now);
        if (!isAwaitingStore && now - sliceStart > TIME_SLICE_NANOS) {
            uncounted(() -> supervisor.yieldSlot(run.step(), true));
        }
        if (!serving.isWanted()) {
            throw new SheafException(ErrorKind.CANCELLED, "The query was stopped");
        }
    }

    @Override
    public void count(long bytes) {
        Metrics scan = run.step().metrics();
        scan.counter("bytes_read").add(bytes);
        scan.counter("requests").increment();
    }

    /** The wait has this worker's own checkpoints, even amid work that has turned them off to keep its slot. */
    @Override
    public void await(Runnable wait) {
        if (isAwaitingStore) {
            wait.run();
            return;
        }
        isAwaitingStore = true;
        try {
            uncounted(() -> supervisor.awaitStore(
                    run.step(),
                    () -> Checkpoint.during(this::check, () -> {
                        wait.run();
                        return this;
                    })));
        } finally {
            isAwaitingStore = false;
        }
    }

    Metrics workFor(Metrics metrics) {
        Metrics previous = client;
        settleTime();
        client = metrics;
        if (clientSince - sliceStart > TIME_SLICE_NANOS) {
            uncounted(() -> supervisor.yieldSlot(run.step(), false));
        }
        return previous;
    }

    void offerSlot() {
        workFor(client);
    }

    void settleTime() {
        long now = System.nanoTime();
        client.nanos().add(now - clientSince);
        clientSince = now;
        account.noteProgress(now);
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
        offerSlot();
    }
}
