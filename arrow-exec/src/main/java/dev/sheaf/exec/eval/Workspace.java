package dev.sheaf.exec.eval;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;

/** Allocates the buffers of a compiled expression, for batches of up to {@code capacity} positions. */
record Workspace(MemoryReservation memory, int capacity) {
    FlatVector vector(DataType type) {
        return FlatVector.allocate(type, capacity, memory);
    }

    FixedVector fixedVector() {
        return new FixedVector(capacity, memory);
    }

    int[] ids() {
        return memory.ints(capacity);
    }

    Selection selection() {
        memory.reserve((long) Batch.CAPACITY * Integer.BYTES);
        return new Selection();
    }
}
