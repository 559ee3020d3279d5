package dev.sheaf.physical.scan;

import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where one worker of a scan puts its rows. It applies each reader's static and dynamic row filters, asks for only the
 * values that survive, and pushes them on, so a format need only prune and decode.
 */
public interface ScanOutput {
    /** Whether the reader still wants rows. */
    boolean isAttached(int reader);

    /**
     * Sets who gets the batches that follow, with one entry for each reader. It may be called again within a morsel.
     *
     * @return the fields that those batches may be asked for, or null if no attached reader is admitted
     */
    @Nullable
    BitSet admit(List<Admission> admissions);

    /** Returns false when no admitted reader wants more, so that the rest of the range can be dropped. */
    boolean emit(LazyBatch batch);

    /**
     * Waits, without a worker's slot, until the morsels before the one in hand are finished, the pass is stopped, or
     * {@code isEnough} holds at the end of some morsel.
     */
    default void awaitEarlierMorsels(BooleanSupplier isEnough) {}
}
