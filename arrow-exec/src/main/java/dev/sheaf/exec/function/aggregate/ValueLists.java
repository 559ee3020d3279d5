package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * An unordered list of values for each group. All values share one vector, where each links to its group's previous.
 *
 * <p>An encoded list is its values end to end, big-endian: a 64-bit word if the type always fits one, two words for any
 * other fixed-width type, and for a string a 32-bit length and then the bytes.
 */
final class ValueLists {
    private static final int END = -1;

    private final DataType type;
    private final boolean narrow;
    private final MemoryReservation memory;
    private final FlatVector values;
    private int valueCount;
    private int[] previous = {};
    private int[] newest = {};
    private int[] sizes = {};

    ValueLists(DataType type, MemoryReservation memory) {
        this.type = type;
        this.memory = memory;
        narrow = NarrowExtremes.supports(type);
        values = FlatVector.allocate(type, 0, memory);
    }

    void ensureGroups(int count) {
        newest = memory.grow(newest, count);
        sizes = memory.grow(sizes, count);
    }

    int size(int group) {
        return sizes[group];
    }

    /** The rows hold no NULL. */
    void add(int[] groups, Vector input, Selection selection) {
        values.append(input, selection, valueCount);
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

    long[] lowWords(int group, MemoryReservation scratch) {
        long[] source = ((FixedVector) values).values();
        long[] words = scratch.longs(sizes[group]);
        int count = 0;
        for (int at = head(group); at != END; at = previous[at]) {
            words[count++] = source[at];
            Checkpoint.at(count);
        }
        return words;
    }

    List<Scalar> scalars(int group) {
        List<Scalar> scalars = new ArrayList<>(sizes[group]);
        for (int at = head(group); at != END; at = previous[at]) {
            scalars.add(values.get(at, type));
        }
        return scalars;
    }

    long encodedLength(int group) {
        if (!(values instanceof BytesVector strings)) {
            return (long) sizes[group] * Long.BYTES * (narrow ? 1 : 2);
        }
        long length = 0;
        for (int at = head(group); at != END; at = previous[at]) {
            length += Integer.BYTES + (long) strings.lengths()[at];
        }
        return length;
    }

    void encode(int group, BytesVector output, int position) {
        // The vector refuses the largest length, with the error for its limit.
        int length = (int) Math.min(encodedLength(group), Integer.MAX_VALUE);
        int start = output.allocate(position, length);
        ByteBuffer buffer = ByteBuffer.wrap(output.data(), start, length);
        for (int at = head(group); at != END; at = previous[at]) {
            switch (values) {
                case BytesVector strings ->
                    buffer.putInt(strings.lengths()[at])
                            .put(strings.data(), strings.starts()[at], strings.lengths()[at]);
                case FixedVector fixed when narrow -> buffer.putLong(fixed.values()[at]);
                case FixedVector fixed -> buffer.putLong(fixed.high(at)).putLong(fixed.values()[at]);
            }
        }
    }

    void addEncoded(int group, BytesVector input, int position) {
        ByteBuffer buffer = ByteBuffer.wrap(input.data(), input.starts()[position], input.lengths()[position]);
        while (buffer.hasRemaining()) {
            values.ensureCapacity(valueCount + 1L);
            previous = memory.grow(previous, values.capacity());
            switch (values) {
                case BytesVector strings -> {
                    int length = buffer.getInt();
                    int start = strings.allocate(valueCount, length);
                    buffer.get(strings.data(), start, length);
                }
                case FixedVector fixed when narrow -> fixed.values()[valueCount] = buffer.getLong();
                case FixedVector fixed -> fixed.set(valueCount, buffer.getLong(), buffer.getLong());
            }
            link(group);
        }
    }
}
