package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings as views: position {@code p} is {@code lengths()[p]} bytes of {@code data()} from {@code starts()[p]}.
 * Views may overlap and come in any order. The data is either the vector's own, which {@link #set} appends to, or
 * {@linkplain #borrow borrowed} from a page or another vector; one filling never mixes the two.
 */
public final class BytesVector extends FlatVector {
    private int[] starts;
    private int[] lengths;
    private byte[] owned = {};
    private byte[] data = owned;
    private int used;
    private int longestOwned;
    private @Nullable TextQuota quota;
    private boolean sharesEntries;
    private long sharedGeneration = DictionaryVector.TRANSIENT;

    /** Where each entry of that generation was first copied to, or -1. */
    private int[] positionOfEntry = {};

    public BytesVector(int capacity, MemoryReservation memory) {
        super(memory);
        starts = memory.ints(capacity);
        lengths = memory.ints(capacity);
    }

    public byte[] data() {
        return data;
    }

    public int[] starts() {
        return starts;
    }

    public int[] lengths() {
        return lengths;
    }

    /**
     * From now on, copies of one entry of a small dictionary share its bytes, which then stay in cache. No position may be
     * written twice.
     */
    public void shareEntries() {
        sharesEntries = true;
    }

    /** Makes the views point into {@code bytes}. The caller then writes the starts and lengths. */
    public void borrow(byte[] bytes) {
        data = bytes;
    }

    /** Gives {@code position} room for {@code length} bytes, and returns their offset in the new {@link #data}. */
    public int allocate(int position, int length) {
        int start = used;
        reserveBytes(length);
        used += length;
        longestOwned = Math.max(longestOwned, length);
        starts[position] = start;
        lengths[position] = length;
        return start;
    }

    @Override
    public void set(int position, byte[] source, int offset, int length) {
        int start = allocate(position, length);
        System.arraycopy(source, offset, data, start, length);
    }

    public void set(int position, byte[] value) {
        set(position, value, 0, value.length);
    }

    public String getText(int position) {
        return new String(data, starts[position], lengths[position], StandardCharsets.UTF_8);
    }

    @Override
    public void limitTo(TextQuota textQuota) {
        quota = textQuota;
    }

    @Override
    public long textBytes(int[] ids, Selection selection, int from, int to) {
        int[] rows = selection.rows();
        long bytes = 0;
        for (int i = from; i < to; i++) {
            int id = ids[rows[i]];
            bytes += isNull(id) ? 0 : lengths[id];
        }
        return bytes;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public int lengthBound() {
        return data == owned ? longestOwned : data.length;
    }

    int longestOfFirst(int positions) {
        int longest = 0;
        for (int position = 0; position < positions; position++) {
            longest = Math.max(longest, lengths[position]);
        }
        return longest;
    }

    @Override
    public long usedBytes() {
        return used;
    }

    /** Makes room for values of this total length, so that adding them does not grow the array step by step. */
    public void reserveBytes(long length) {
        if (length > owned.length - used) {
            if (quota != null) {
                quota.check(used + length);
            }
            owned = memory.grow(owned, used + length);
            data = owned;
        }
    }

    @Override
    public void reset() {
        super.reset();
        data = owned;
        used = 0;
        longestOwned = 0;
        sharedGeneration = DictionaryVector.TRANSIENT;
    }

    @Override
    public int capacity() {
        return starts.length;
    }

    @Override
    void growValues(long positions) {
        starts = memory.grow(starts, positions);
        lengths = memory.grow(lengths, positions);
    }

    @Override
    Scalar getValue(int position, DataType type) {
        return Scalar.ofBytes(type, Arrays.copyOfRange(data, starts[position], starts[position] + lengths[position]));
    }

    @Override
    void setValue(int position, Scalar value) {
        set(position, value.bytes());
    }

    @Override
    void setElement(int position, NestedReader element) {
        int length = element.valueLength();
        int start = allocate(position, length);
        element.copyValue(data, start, length);
    }

    @Override
    void borrowValues(Vector source, Selection selection) {
        BytesVector base = (BytesVector) source.base();
        int[] ids = source.ids();
        int[] rows = selection.rows();
        data = base.data;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            starts[row] = base.starts[ids[row]];
            lengths[row] = base.lengths[ids[row]];
        }
    }

    @Override
    void copyValues(Vector source, int[] from, int[] to, int offset, int count) {
        BytesVector base = (BytesVector) source.base();
        int[] ids = source.ids();
        if (sharesEntries
                && source instanceof DictionaryVector dictionary
                && dictionary.generation() != DictionaryVector.TRANSIENT
                && dictionary.size() <= Batch.CAPACITY) {
            copyEntriesOnce(dictionary, from, to, offset, count);
            return;
        }
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += base.isNull(ids[from[i]]) ? 0 : base.lengths[ids[from[i]]];
        }
        reserveBytes(total);
        for (int i = 0; i < count; i++) {
            int id = ids[from[i]];
            if (!base.isNull(id)) {
                set(offset + to[i], base.data, base.starts[id], base.lengths[id]);
            }
        }
    }

    private void copyEntriesOnce(DictionaryVector source, int[] from, int[] to, int offset, int count) {
        if (source.generation() != sharedGeneration) {
            positionOfEntry = memory.grow(positionOfEntry, source.size());
            Arrays.fill(positionOfEntry, 0, source.size(), -1);
            sharedGeneration = source.generation();
        }
        BytesVector base = (BytesVector) source.base();
        int[] ids = source.ids();
        for (int i = 0; i < count; i++) {
            int id = ids[from[i]];
            int position = offset + to[i];
            if (positionOfEntry[id] >= 0) {
                starts[position] = starts[positionOfEntry[id]];
                lengths[position] = base.lengths[id];
            } else if (!base.isNull(id)) {
                set(position, base.data, base.starts[id], base.lengths[id]);
                positionOfEntry[id] = position;
            }
        }
    }

    /** Copies the bytes from the first of these strings to the last in one piece, with whatever lies between them. */
    @Override
    void copyRange(FlatVector source, int first, int count, int offset) {
        BytesVector bytes = (BytesVector) source;
        int start = Integer.MAX_VALUE;
        int end = 0;
        for (int position = first; position < first + count; position++) {
            if (!bytes.isNull(position)) {
                start = Math.min(start, bytes.starts[position]);
                end = Math.max(end, bytes.starts[position] + bytes.lengths[position]);
            }
        }
        start = Math.min(start, end);
        reserveBytes(end - start);
        System.arraycopy(bytes.data, start, owned, used, end - start);
        System.arraycopy(bytes.lengths, first, lengths, offset, count);
        int shift = used - start;
        for (int i = 0; i < count; i++) {
            starts[offset + i] = bytes.starts[first + i] + shift;
        }
        used += end - start;
        longestOwned = Math.max(longestOwned, Math.min(bytes.lengthBound(), end - start));
    }

    @Override
    void copyRun(FlatVector source, int first, int count, int offset) {
        for (int i = 0; i < count; i++) {
            copy(offset + i, source, first + i);
        }
    }

    @Override
    void copyValue(int position, FlatVector source, int at) {
        var bytes = (BytesVector) source;
        set(position, bytes.data, bytes.starts[at], bytes.lengths[at]);
    }

    @Override
    public BytesVector newEmpty(MemoryReservation owner) {
        var empty = new BytesVector(0, owner);
        empty.quota = quota;
        return empty;
    }

    @Override
    public long textBytes(int first, int count) {
        long bytes = 0;
        for (int position = first; position < first + count; position++) {
            bytes += isNull(position) ? 0 : lengths[position];
        }
        return bytes;
    }
}
