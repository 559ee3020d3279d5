package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** An accumulator that has nothing to gain from knowing that all rows go to one group. */
public interface RowAccumulator extends Accumulator {
    /** Never written. */
    @SuppressWarnings("MutablePublicArray")
    int[] GROUP_ZERO = new int[Batch.CAPACITY];

    @Override
    default void addUngrouped(Vector[] arguments, Selection rows) {
        add(GROUP_ZERO, arguments, rows);
    }
}
