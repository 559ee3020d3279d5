package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;

/** The same value in every row. */
public final class ConstantVector implements Vector {
    private static final int[] ZEROS = new int[Batch.CAPACITY];

    private final FlatVector base;

    public ConstantVector(Scalar value) {
        base = FlatVector.allocate(value.type(), 1, MemoryReservation.unbudgeted());
        base.set(0, value);
    }

    /** Repeats the first position of {@code base}. */
    public ConstantVector(FlatVector base) {
        this.base = base;
    }

    @Override
    public FlatVector base() {
        return base;
    }

    @Override
    public int[] ids() {
        return ZEROS;
    }
}
