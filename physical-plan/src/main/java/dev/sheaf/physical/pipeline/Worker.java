package dev.sheaf.physical.pipeline;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.metrics.Metrics;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A thread at work on one step. While it waits in any method here, another thread has its slot in the pool. */
public interface Worker {
    /** Scratch memory, which is given back when the worker leaves the step. */
    MemoryReservation memory(String owner);

    /** The morsel in hand. */
    int morsel();

    /** Whether all earlier morsels are finished. */
    boolean hasTurn();

    /** Waits for {@link #hasTurn}, or until the step needs no more rows. */
    default void awaitTurn() {
        awaitTurnUnless(() -> false);
    }

    /** As {@link #awaitTurn}, but it also returns if {@code isEnough} holds at the end of some morsel. */
    void awaitTurnUnless(BooleanSupplier isEnough);

    /** Runs {@code action} at the end of each morsel, before its turn passes on. */
    void afterEachMorsel(Runnable action);

    /**
     * Waits for as long as every query that depends on the step is waiting for the application to fetch rows.
     *
     * @return false if that is still so after {@code nanos}
     */
    boolean awaitDemand(long nanos);

    /** Frees the thread at the end of the morsel in hand, unless there is demand by then. The step goes on when there is. */
    void leaveAfterMorsel();

    /** Counts the worker's time toward {@code metrics} from now on, and returns those that it counted toward so far. */
    Metrics workFor(Metrics metrics);

    /** Lets other executions run if this one has had its time slice. Every push does so too. */
    void offerSlot();

    /** Opens a reader that is fused into this step. What its operators take from their worker lasts until it is left. */
    BatchConsumer enterReader(Pipeline reader);

    /** Says that this worker will push no more rows to a reader that needs none. When all have, the reader ends. */
    void leaveReader(Step reader);

    /** Fails the queries of a step that this worker runs on behalf of, and leaves its own step going. */
    void fail(Step reader, Throwable cause);

    /** Whether some query still needs the step. A long loop that pushes no rows checks this. */
    boolean isWanted();

    /** Runs the steps of another graph to their end, as part of the morsel in hand, and throws if one fails. */
    void runNested(List<Step> steps);
}
