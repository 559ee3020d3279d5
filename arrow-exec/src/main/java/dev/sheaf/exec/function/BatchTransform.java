package dev.sheaf.exec.function;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;

/**
 * Makes rows of rows, in a way of which the engine knows nothing. It may give rows for no input, fail on any row, and
 * answer differently each time.
 */
public interface BatchTransform {
    /** What plans and errors call it. */
    String name();

    /** An instance has given {@code memory} back once it is closed, or if this throws. */
    Instance open(Output output, MemoryReservation memory);

    /** Where an instance puts its rows during a call. */
    interface Output {
        /** Takes a borrowed batch, and returns whether more rows are wanted. */
        boolean push(Batch batch);

        boolean isWanted();
    }

    /** The state for a share of the input. One thread calls it at a time. */
    interface Instance extends AutoCloseable {
        void push(Batch batch);

        void finish();

        @Override
        void close();
    }
}
