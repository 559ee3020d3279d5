package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** An accumulator whose state is {@link GroupBytes}, so that merging is appending. */
public abstract class BytesAccumulator implements RowAccumulator {

    protected final GroupBytes bytes;

    protected BytesAccumulator(MemoryReservation memory) {
        bytes = new GroupBytes(memory);
    }

    @Override
    public final void ensureGroups(int count) {
        bytes.ensureGroups(count);
    }

    @Override
    public final void merge(int[] groups, Vector[] states, Selection rows) {
        bytes.merge(groups, states[0], rows);
    }

    @Override
    public final void writeStates(int[] groups, int count, FlatVector[] states) {
        bytes.write(groups, count, 0, states[0]);
    }
}
