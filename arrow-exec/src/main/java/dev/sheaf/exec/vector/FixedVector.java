package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;

/**
 * Values of every fixed-width type, each a signed 128-bit integer as {@link TypeKind} describes. While the vector is
 * narrow only the low words exist, and the high words are their sign. Only decimals and intervals make it wide, and a
 * wide vector may hold small values, so no result may depend on the width.
 */
public final class FixedVector extends FlatVector {
    private long[] values;
    private long[] highs = {};
    private boolean wide;

    public FixedVector(int capacity, MemoryReservation memory) {
        super(memory);
        values = memory.longs(capacity);
    }

    /** The low words. */
    public long[] values() {
        return values;
    }

    public boolean isWide() {
        return wide;
    }

    /** The high words. Meaningful only if {@link #isWide}. */
    public long[] highs() {
        return highs;
    }

    public long high(int position) {
        return wide ? highs[position] : values[position] >> 63;
    }

    /** Keeps the values written so far, and returns the high words, which every later write must fill in. */
    public long[] widen() {
        if (!wide) {
            highs = memory.grow(highs, values.length);
            for (int i = 0; i < values.length; i++) {
                highs[i] = values[i] >> 63;
            }
            wide = true;
        }
        return highs;
    }

    /** Writes 128 bits, and widens only if they need it. */
    public void set(int position, long high, long low) {
        values[position] = low;
        if (wide || high != low >> 63) {
            widen()[position] = high;
        }
    }

    @Override
    public void set(int position, byte[] source, int offset, int length) {
        throw new UnsupportedOperationException("A value of fixed width has no bytes");
    }

    public double getDouble(int position) {
        return Double.longBitsToDouble(values[position]);
    }

    public void setDouble(int position, double value) {
        values[position] = Double.doubleToRawLongBits(value);
    }

    @Override
    public void reset() {
        super.reset();
        wide = false;
    }

    @Override
    public int capacity() {
        return values.length;
    }

    @Override
    void growValues(long positions) {
        values = memory.grow(values, positions);
        if (wide) {
            highs = memory.grow(highs, values.length);
        }
    }

    @Override
    Scalar getValue(int position, DataType type) {
        return Scalar.ofBits(type, high(position), values[position]);
    }

    @Override
    void setValue(int position, Scalar value) {
        set(position, value.high(), value.low());
    }

    @Override
    void setElement(int position, NestedReader element) {
        set(position, element.high(), element.low());
    }

    @Override
    void borrowValues(Vector source, Selection rows) {
        FixedVector base = (FixedVector) source.base();
        gather(base.values, source.ids(), rows, values);
        if (base.wide) {
            gather(base.highs, source.ids(), rows, widen());
        }
    }

    private static void gather(long[] entries, int[] ids, Selection selection, long[] target) {
        int count = selection.count();
        if (selection.isDense()) {
            for (int row = 0; row < count; row++) {
                target[row] = entries[ids[row]];
            }
            return;
        }
        int[] rows = selection.rows();
        for (int i = 0; i < count; i++) {
            target[rows[i]] = entries[ids[rows[i]]];
        }
    }

    @Override
    void copyValues(Vector source, int[] from, int[] to, int offset, int count) {
        FixedVector base = (FixedVector) source.base();
        int[] ids = source.ids();
        if (wide || base.wide) {
            for (int i = 0; i < count; i++) {
                int id = ids[from[i]];
                set(offset + to[i], base.high(id), base.values[id]);
            }
            return;
        }
        if (source instanceof FlatVector && count > 0 && to[count - 1] == count - 1) {
            pack(base.values, from, count, values, offset);
            return;
        }
        long[] entries = base.values;
        for (int i = 0; i < count; i++) {
            values[offset + to[i]] = entries[ids[from[i]]];
        }
    }

    private static void pack(long[] source, int[] rows, int count, long[] target, int offset) {
        if (rows[count - 1] == count - 1) {
            System.arraycopy(source, 0, target, offset, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            target[offset + i] = source[rows[i]];
        }
    }

    @Override
    void copyRange(FlatVector source, int first, int count, int offset) {
        FixedVector fixed = (FixedVector) source;
        System.arraycopy(fixed.values, first, values, offset, count);
        if (wide || fixed.wide) {
            long[] target = widen();
            for (int i = 0; i < count; i++) {
                target[offset + i] = fixed.high(first + i);
            }
        }
    }

    @Override
    public FixedVector newEmpty(MemoryReservation owner) {
        return new FixedVector(0, owner);
    }

    @Override
    void copyValue(int position, FlatVector source, int at) {
        var fixed = (FixedVector) source;
        set(position, fixed.high(at), fixed.values[at]);
    }
}
