package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedEncoding;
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
public abstract sealed class FlatVector implements Vector permits FixedVector, BytesVector, NestedVector {
    final MemoryReservation memory;
    private boolean[] nulls = {};
    private boolean mayHaveNulls;

    FlatVector(MemoryReservation memory) {
        this.memory = memory;
    }

    public static FlatVector allocate(DataType type, int capacity, MemoryReservation memory) {
        return switch (type.kind()) {
            case LIST, MAP -> new ListVector(allocate(type.element(), 0, memory), capacity, memory);
            case STRUCT ->
                new StructVector(
                        type.children().stream()
                                .map(field -> allocate(field.type(), capacity, memory))
                                .toArray(FlatVector[]::new),
                        capacity,
                        memory);
            default -> type.isBytes() ? new BytesVector(capacity, memory) : new FixedVector(capacity, memory);
        };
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

    /** Makes a position NULL, and so the fields of a struct there. */
    void setAbsent(int position) {
        setNull(position);
    }

    /** Frees a position that was written, or partly written, for another value. */
    public void forget(int position) {
        if (mayHaveNulls) {
            nulls[position] = false;
        }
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

    /** Stores a string, or the nested value that these bytes are in the {@link NestedEncoding}. */
    public abstract void set(int position, byte[] source, int offset, int length);

    /** Stores the reader's current element. */
    public final void set(int position, NestedReader element) {
        if (element.isNull()) {
            setNull(position);
        } else {
            setElement(position, element);
        }
    }

    /** Copies position {@code at} of {@code source}. */
    public final void copy(int position, FlatVector source, int at) {
        if (source.isNull(at)) {
            setAbsent(position);
        } else {
            copyValue(position, source, at);
        }
    }

    /** {@code source} if it is flat; otherwise this, reset to its live rows. Strings and elements stay borrowed. */
    public final FlatVector flatten(Vector source, Selection rows) {
        if (source instanceof FlatVector flat) {
            return flat;
        }
        reset();
        borrow(source, rows);
        return this;
    }

    /** As {@link #assign}, but strings and elements stay borrowed, so nothing else may be stored here but NULLs. */
    public final void borrow(Vector source, Selection rows) {
        borrowValues(source, rows);
        copyNulls(source, rows.rows(), rows.rows(), 0, rows.count());
    }

    /** Copies the live rows of {@code source} to the same positions here, and leaves the others alone. */
    public final void assign(Vector source, Selection rows) {
        scatter(source, rows.rows(), rows.rows(), 0, rows.count());
    }

    /** Copies row {@code from[i]} to position {@code offset + to[i]}, for {@code i < count}. Both arrays ascend strictly. */
    public final void scatter(Vector source, int[] from, int[] to, int offset, int count) {
        copyValues(source, from, to, offset, count);
        copyNulls(source, from, to, offset, count);
    }

    /** Copies the live rows of {@code source} to consecutive positions from {@code offset}, growing as needed. */
    public final void append(Vector source, Selection rows, int offset) {
        ensureCapacity((long) offset + rows.count());
        scatter(source, rows.rows(), Selection.IDENTITY, offset, rows.count());
    }

    /** Copies {@code count} positions of {@code source} from {@code first}, however many, to those from {@code offset}. */
    public final void appendRange(FlatVector source, int first, int count, int offset) {
        ensureCapacity((long) offset + count);
        copyRange(source, first, count, offset);
        if (source.mayHaveNulls) {
            System.arraycopy(source.nulls, first, writableNulls(), offset, count);
        }
    }

    /** As {@link #appendRange}, for a few values of many: it copies nothing that lies between them. */
    void copyRun(FlatVector source, int first, int count, int offset) {
        if (count > 0) {
            appendRange(source, first, count, offset);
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

    /** From now on, growing strings or elements past {@code quota} throws {@link TextQuota.Exceeded}. */
    public void limitTo(TextQuota quota) {}

    /** The bytes of the strings and of the parts of nested values, at {@code count} positions from {@code first}. */
    public long textBytes(int first, int count) {
        return 0;
    }

    /** The same for entries {@code from} to {@code to - 1} of the selection, where row {@code r} is position {@code ids[r]}. */
    public long textBytes(int[] ids, Selection selection, int from, int to) {
        long bytes = 0;
        for (int i = from; this instanceof NestedVector && i < to; i++) {
            bytes += textBytes(ids[selection.rows()[i]], 1);
        }
        return bytes;
    }

    /** No value has more {@link #textBytes}. */
    public int lengthBound() {
        return 0;
    }

    /** The bytes of its own strings and elements that are in use. */
    public long usedBytes() {
        return 0;
    }

    public abstract int capacity();

    /** A vector for the same type and under the same {@linkplain #limitTo quota}, without room. */
    public abstract FlatVector newEmpty(MemoryReservation owner);

    abstract void copyValue(int position, FlatVector source, int at);

    abstract void growValues(long positions);

    abstract Scalar getValue(int position, DataType type);

    abstract void setValue(int position, Scalar value);

    abstract void setElement(int position, NestedReader element);

    abstract void borrowValues(Vector source, Selection rows);

    /** Copies row {@code from[i]} to position {@code offset + to[i]}. */
    abstract void copyValues(Vector source, int[] from, int[] to, int offset, int count);

    abstract void copyRange(FlatVector source, int first, int count, int offset);
}
