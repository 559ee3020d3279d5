package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;

/**
 * Lists, maps or structs, in Arrow's layout: their parts lie in child vectors, where ordinary kernels can work on them.
 *
 * <p>Only the parts of live values that are not NULL are valid, and the other positions of a child hold garbage. But a vector that
 * was filled by {@link #append} or {@link #appendRange} alone is <i>compact</i>: its lists lie end to end from the first
 * element, and the fields of a NULL struct are NULL.
 */
public abstract sealed class NestedVector extends FlatVector permits ListVector, StructVector {
    /** What a part counts as in {@link #textBytes}, besides its own text. */
    static final int BYTES_PER_PART = Long.BYTES;

    private final NestedReader parts = new NestedReader();

    NestedVector(MemoryReservation memory) {
        super(memory);
    }

    @Override
    public final void set(int position, byte[] encoded, int offset, int length) {
        setParts(position, parts.open(encoded, offset, length));
    }

    @Override
    final Scalar getValue(int position, DataType type) {
        return new NestedWriter(MemoryReservation.unbudgeted())
                .addParts(this, position, type)
                .toScalar(type);
    }

    @Override
    final void setValue(int position, Scalar value) {
        set(position, value.bytes(), 0, value.bytes().length);
    }

    @Override
    final void setElement(int position, NestedReader element) {
        setParts(position, parts.openChildren(element));
    }

    abstract void setParts(int position, NestedReader unread);
}
