package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.NestedReader;
import java.util.stream.Stream;

/** Structs, as a vector for each field: position {@code p} has its fields at their position {@code p}. */
public final class StructVector extends NestedVector {
    private final FlatVector[] fields;
    private int capacity;

    /** It takes over {@code fields}, and resets them when it is reset. */
    public StructVector(FlatVector[] fields, int capacity, MemoryReservation memory) {
        super(memory);
        this.fields = fields;
        growValues(capacity);
    }

    public int width() {
        return fields.length;
    }

    /** It holds garbage where the struct is NULL. */
    public FlatVector field(int index) {
        return fields[index];
    }

    /** Takes over {@code values} in place of a field's vector. */
    public void setField(int index, FlatVector values) {
        values.ensureCapacity(capacity);
        fields[index] = values;
    }

    /** A field of a column of structs, at the column's own rows. It holds garbage where the struct is NULL. */
    public static Vector fieldOf(Vector structs, int index) {
        FlatVector field = ((StructVector) structs.base()).fields[index];
        return structs instanceof FlatVector ? field : DictionaryVector.view(field, structs.ids());
    }

    @Override
    public void forget(int position) {
        super.forget(position);
        for (FlatVector field : fields) {
            field.forget(position);
        }
    }

    @Override
    void setAbsent(int position) {
        setNull(position);
        for (FlatVector field : fields) {
            field.setAbsent(position);
        }
    }

    @Override
    public void limitTo(TextQuota quota) {
        for (FlatVector field : fields) {
            field.limitTo(quota);
        }
    }

    @Override
    public long textBytes(int first, int count) {
        long bytes = 0;
        for (int from = first, to; from < first + count; from = to + 1) {
            to = nextNull(from, first + count);
            for (FlatVector field : fields) {
                bytes += (long) (to - from) * BYTES_PER_PART + field.textBytes(from, to - from);
            }
        }
        return bytes;
    }

    /** The first NULL position from {@code from}, or else {@code end}. */
    public int nextNull(int from, int end) {
        int position = mayHaveNulls() ? from : end;
        while (position < end && !isNull(position)) {
            position++;
        }
        return position;
    }

    @Override
    public int lengthBound() {
        long bound = 0;
        for (FlatVector field : fields) {
            bound += (long) BYTES_PER_PART + field.lengthBound();
        }
        return (int) Math.min(bound, Integer.MAX_VALUE);
    }

    @Override
    public long usedBytes() {
        return Stream.of(fields).mapToLong(FlatVector::usedBytes).sum();
    }

    @Override
    public void reset() {
        super.reset();
        for (FlatVector field : fields) {
            field.reset();
        }
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public StructVector newEmpty(MemoryReservation owner) {
        return new StructVector(
                Stream.of(fields).map(field -> field.newEmpty(owner)).toArray(FlatVector[]::new), 0, owner);
    }

    @Override
    void growValues(long positions) {
        int least = Integer.MAX_VALUE;
        for (FlatVector field : fields) {
            field.ensureCapacity(positions);
            least = Math.min(least, field.capacity());
        }
        capacity = least;
    }

    @Override
    void setParts(int position, NestedReader unread) {
        for (int field = 0; unread.next(); field++) {
            fields[field].set(position, unread);
        }
    }

    @Override
    void borrowValues(Vector source, Selection rows) {
        for (int field = 0; field < fields.length; field++) {
            fields[field].borrow(fieldOf(source, field), rows);
        }
    }

    @Override
    void copyValue(int position, FlatVector source, int at) {
        FlatVector[] sources = ((StructVector) source).fields;
        for (int field = 0; field < fields.length; field++) {
            fields[field].copy(position, sources[field], at);
        }
    }

    @Override
    void copyValues(Vector source, int[] from, int[] to, int offset, int count) {
        if (source.mayHaveNulls()) {
            for (int i = 0; i < count; i++) {
                copy(offset + to[i], source.base(), source.ids()[from[i]]);
            }
            return;
        }
        for (int field = 0; field < fields.length; field++) {
            fields[field].scatter(fieldOf(source, field), from, to, offset, count);
        }
    }

    @Override
    void copyRange(FlatVector source, int first, int count, int offset) {
        var structs = (StructVector) source;
        int end = first + count;
        for (int from = first, to; from < end; from = to + 1) {
            to = structs.nextNull(from, end);
            for (int field = 0; field < fields.length; field++) {
                fields[field].copyRun(structs.fields[field], from, to - from, offset + from - first);
            }
            if (to < end) {
                setAbsent(offset + to - first);
            }
        }
    }
}
