package dev.sheaf.exec.eval;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.TextQuota;
import org.jspecify.annotations.Nullable;

/** Allocates the buffers of a compiled expression, for batches of up to {@code capacity} positions. */
record Workspace(
        MemoryReservation memory, int capacity, @Nullable TextQuota quota) {
    Workspace(MemoryReservation memory, int capacity) {
        this(memory, capacity, null);
    }

    FlatVector vector(DataType type) {
        return vector(type, capacity);
    }

    FlatVector vector(DataType type, int positions) {
        FlatVector vector = FlatVector.allocate(type, positions, memory);
        if (quota != null) {
            vector.limitTo(quota);
        }
        return vector;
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
