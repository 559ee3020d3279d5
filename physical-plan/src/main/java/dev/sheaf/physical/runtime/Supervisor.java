package dev.sheaf.physical.runtime;

import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.physical.pipeline.Step;
import java.util.function.BooleanSupplier;

/**
 * What the workers of a step need from whoever started it. The methods that report how a step went never throw, not even
 * when the heap is full.
 */
interface Supervisor {
    int threads();

    MemoryAccount account();

    /** Has one more worker run {@code task} for {@code step}. */
    void submit(Step step, Runnable task);

    /** Lets others have the calling worker's slot for a while, if any are waiting. */
    void yieldSlot(Step step, boolean mayHoldLock);

    /** Runs a wait on the network without the calling worker's slot. */
    void awaitStore(Step step, Runnable wait);

    /** Reports that the last worker has left {@code step}. */
    void end(Step step);

    /** Reports that the last worker has left a step that has morsels left, because it is ahead of the application. */
    void suspend(StepRun run);

    /** Reports that a fused reader needs no more rows. It ends before its producers, unless a worker is still in it. */
    void tryEndEarly(Step reader);

    /** Reports that {@code step} has failed. */
    void fail(Step step, Throwable cause);

    /** Whether nothing but rows that the application has not fetched yet waits for {@code step}. */
    boolean isAheadOfApplication(Step step);

    /** Parks the calling worker for at most {@code nanos}. {@code blocked} is checked again at each {@link #wakeWorkers}. */
    void pauseWhile(Step step, BooleanSupplier blocked, long nanos);

    void wakeWorkers();
}
