package dev.sheaf.physical.runtime;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.physical.pipeline.Step;
import java.util.function.BooleanSupplier;

/** What the workers of a step need from whoever started it. */
interface Supervisor {
    WorkerPool.Lane lane();

    MemoryBudget budget();

    /** Called by the last worker to leave {@code step}. */
    void end(Step step);

    /** Ends a guest that needs no more rows before its hosts end, unless a worker is still in it. */
    void tryEndEarly(Step guest);

    void fail(Step step, Throwable cause);

    /** Whether nothing but rows that the application has not fetched yet waits for {@code step}. */
    boolean isAheadOfApplication(Step step);

    /** Parks the calling worker. {@code blocked} is checked again at each {@link #wakeWorkers}. */
    void pauseWhile(BooleanSupplier blocked);

    void wakeWorkers();
}
