package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.RankedAggregate;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Lists of strings, encoded nested values or wide values. All share one vector, where each links to its group's previous. */
final class LinkedValues implements ValueLists {
    private static final int END = -1;

    /** What a boxed value and its place in a sorted list take, besides the bytes of a string. */
    private static final int BYTES_PER_SCALAR = 64;

    private final DataType type;
    private final MemoryReservation memory;
    private final FlatVector values;
    private final NestedWriter writer;
    private int valueCount;
    private int[] previous = {};
    private int[] newest = {};
    private int[] sizes = {};

    LinkedValues(DataType type, MemoryReservation memory) {
        this.type = type;
        this.memory = memory;
        values = type.isBytes() ? new BytesVector(0, memory) : new FixedVector(0, memory);
        writer = new NestedWriter(memory);
    }

    @Override
    public void ensureGroups(int count) {
        newest = memory.grow(newest, count);
        sizes = memory.grow(sizes, count);
    }

    @Override
    public int size(int group) {
        return sizes[group];
    }

    @Override
    public void add(int[] groups, Vector input, Selection selection) {
        if (input.base() instanceof NestedVector nested) {
            values.ensureCapacity((long) valueCount + selection.count());
            for (int i = 0; i < selection.count(); i++) {
                writer.addParts(nested, input.ids()[selection.rows()[i]], type).finish(values, valueCount + i);
            }
        } else {
            values.append(input, selection, valueCount);
        }
        previous = memory.grow(previous, values.capacity());
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            link(groups[rows[i]]);
        }
    }

    private void link(int group) {
        previous[valueCount] = head(group);
        newest[group] = valueCount++;
        sizes[group]++;
    }

    private int head(int group) {
        return sizes[group] == 0 ? END : newest[group];
    }

    @Override
    public Scalar pick(int group, RankedAggregate.Picker picker) {
        try (MemoryReservation scratch = memory.sibling()) {
            scratch.reserve((long) sizes[group] * BYTES_PER_SCALAR + encodedLength(group));
            List<Scalar> scalars = new ArrayList<>(sizes[group]);
            for (int at = head(group); at != END; at = previous[at]) {
                scalars.add(values.get(at, type));
            }
            scalars.sort(null);
            return picker.pick(scalars.size(), scalars::get);
        }
    }

    private long encodedLength(int group) {
        if (!(values instanceof BytesVector strings)) {
            return (long) sizes[group] * Long.BYTES * 2;
        }
        long length = 0;
        for (int at = head(group); at != END; at = previous[at]) {
            length += Integer.BYTES + (long) strings.lengths()[at];
        }
        return length;
    }

    @Override
    public void encode(int group, BytesVector output, int position) {
        // The vector refuses the largest length, with the error for its limit.
        int length = (int) Math.min(encodedLength(group), Integer.MAX_VALUE);
        int start = output.allocate(position, length);
        ByteBuffer buffer = ByteBuffer.wrap(output.data(), start, length);
        for (int at = head(group); at != END; at = previous[at]) {
            if (values instanceof BytesVector strings) {
                buffer.putInt(strings.lengths()[at]).put(strings.data(), strings.starts()[at], strings.lengths()[at]);
            } else if (values instanceof FixedVector fixed) {
                buffer.putLong(fixed.high(at)).putLong(fixed.values()[at]);
            }
        }
    }

    @Override
    public void addEncoded(int group, BytesVector input, int position) {
        ByteBuffer buffer = ByteBuffer.wrap(input.data(), input.starts()[position], input.lengths()[position]);
        while (buffer.hasRemaining()) {
            values.ensureCapacity(valueCount + 1L);
            previous = memory.grow(previous, values.capacity());
            if (values instanceof BytesVector strings) {
                int length = buffer.getInt();
                int start = strings.allocate(valueCount, length);
                buffer.get(strings.data(), start, length);
            } else if (values instanceof FixedVector fixed) {
                fixed.set(valueCount, buffer.getLong(), buffer.getLong());
            }
            link(group);
        }
    }
}
