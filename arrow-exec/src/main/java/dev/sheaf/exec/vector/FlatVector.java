package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import java.util.Arrays;
import java.util.List;

/**
 * Values stored by position: a column of a batch, a dictionary, or a growing column of a {@link RowBuffer}.
 *
 * <p>A writer calls {@link #reset}, then writes each position at most once. The arrays are exposed for kernels, and
 * move when the vector grows. The value at a NULL position is garbage.
 */
public abstract sealed class FlatVector implements Vector permits FixedVector, BytesVector {
    final MemoryReservation memory;
    private boolean[] nulls = {};
    private boolean mayHaveNulls;

    FlatVector(MemoryReservation memory) {
        this.memory = memory;
    }

    public static FlatVector allocate(DataType type, int capacity, MemoryReservation memory) {
        return type.isBytes() ? new BytesVector(capacity, memory) : new FixedVector(capacity, memory);
    }

    /** One vector of a batch's capacity for each type. */
    public static FlatVector[] allocate(List<DataType> types, MemoryReservation memory) {
        return types.stream()
                .map(type -> allocate(type, Batch.CAPACITY, memory))
                .toArray(FlatVector[]::new);
    }

    @Override
    public final FlatVector base() {
        return this;
    }

    @Override
    public final int[] ids() {
        return Selection.IDENTITY;
    }

    @Override
    public final boolean mayHaveNulls() {
        return mayHaveNulls;
    }

    @Override
    public final boolean isNull(int position) {
        return mayHaveNulls && nulls[position];
    }

    /** The NULL flags. Meaningful only if {@link #mayHaveNulls}. */
    public final boolean[] nulls() {
        return nulls;
    }

    /** The NULL flags, for writing. */
    public final boolean[] writableNulls() {
        if (!mayHaveNulls) {
            nulls = memory.grow(nulls, capacity());
            mayHaveNulls = true;
        }
        return nulls;
    }

    public final void setNull(int position) {
        writableNulls()[position] = true;
    }

    /** Forgets the contents: no position is NULL, and none is valid. */
    public void reset() {
        if (mayHaveNulls) {
            Arrays.fill(nulls, false);
            mayHaveNulls = false;
        }
    }

    public final void ensureCapacity(long positions) {
        if (positions > capacity()) {
            growValues(positions);
            if (mayHaveNulls) {
                nulls = memory.grow(nulls, capacity());
            }
        }
    }

    @Override
    public final Scalar get(int position, DataType type) {
        return isNull(position) ? Scalar.nullOf(type) : getValue(position, type);
    }

    public final void set(int position, Scalar value) {
        if (value.isNull()) {
            setNull(position);
        } else {
            setValue(position, value);
        }
    }

    /** Stores the reader's current element. */
    public final void set(int position, NestedReader element) {
        if (element.isNull()) {
            setNull(position);
        } else {
            setElement(position, element);
        }
    }

    /** {@code source} if it is flat; otherwise this, reset to its live rows. Strings stay borrowed. */
    public final FlatVector flatten(Vector source, Selection rows) {
        if (source instanceof FlatVector flat) {
            return flat;
        }
        reset();
        borrowValues(source, rows);
        copyNulls(source, rows.rows(), rows.rows(), 0, rows.count());
        return this;
    }

    /** Copies the live rows of {@code source} to the same positions here, and leaves the others alone. */
    public final void assign(Vector source, Selection rows) {
        copyValues(source, rows.rows(), rows.rows(), 0, rows.count());
        copyNulls(source, rows.rows(), rows.rows(), 0, rows.count());
    }

    /** Copies the live rows of {@code source} to consecutive positions from {@code offset}, growing as needed. */
    public final void append(Vector source, Selection rows, int offset) {
        ensureCapacity((long) offset + rows.count());
        copyValues(source, rows.rows(), Selection.IDENTITY, offset, rows.count());
        copyNulls(source, rows.rows(), Selection.IDENTITY, offset, rows.count());
    }

    /** Copies {@code count} positions of {@code source} from {@code first}, however many, to those from {@code offset}. */
    public final void appendRange(FlatVector source, int first, int count, int offset) {
        ensureCapacity((long) offset + count);
        copyRange(source, first, count, offset);
        if (source.mayHaveNulls) {
            System.arraycopy(source.nulls, first, writableNulls(), offset, count);
        }
    }

    private void copyNulls(Vector source, int[] from, int[] to, int offset, int count) {
        if (source.mayHaveNulls()) {
            boolean[] sourceNulls = source.base().nulls;
            int[] ids = source.ids();
            for (int i = 0; i < count; i++) {
                if (sourceNulls[ids[from[i]]]) {
                    setNull(offset + to[i]);
                }
            }
        }
    }

    public abstract int capacity();

    abstract void growValues(long positions);

    abstract Scalar getValue(int position, DataType type);

    abstract void setValue(int position, Scalar value);

    abstract void setElement(int position, NestedReader element);

    abstract void borrowValues(Vector source, Selection rows);

    /** Copies row {@code from[i]} to position {@code offset + to[i]}. */
    abstract void copyValues(Vector source, int[] from, int[] to, int offset, int count);

    abstract void copyRange(FlatVector source, int first, int count, int offset);
}
