package dev.sheaf.physical.scan;

import dev.sheaf.exec.memory.MemoryReservation;

/**
 * The units of work of one pass. Workers take them in ascending order, which must be the table's own order unless a
 * dynamic filter has a preference.
 */
public interface Morsels extends AutoCloseable {
    int count();

    /** For a pass whose {@link #count} is only a bound: whether the morsels that nobody has taken yet are all empty. */
    default boolean isExhausted() {
        return false;
    }

    /** Requests what the pass is likely to need first, although it may have to wait for a join. It does not block. */
    default void prefetch() {}

    /** Opens the reader of one worker. The engine closes {@code memory} after the reader. */
    Reader open(ScanOutput output, MemoryReservation memory);

    /** Called once, after the last reader is closed, however the pass ended. */
    @Override
    default void close() {}

    @FunctionalInterface
    interface Reader extends AutoCloseable {
        /** Calls {@link ScanOutput#admit}, then {@link ScanOutput#emit} for each batch of the morsel. */
        void read(int morsel);

        @Override
        default void close() {}
    }
}
