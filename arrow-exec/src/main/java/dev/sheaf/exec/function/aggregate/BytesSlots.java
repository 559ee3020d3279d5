package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Arrays;

/**
 * Slots of byte strings in one array. A value overwrites its predecessor if it is no longer, and is appended otherwise.
 * A full array is compacted if it is mostly garbage, so its size follows the live bytes, whatever the input's order.
 */
final class BytesSlots extends ValueSlots {
    private int[] starts = {};
    private int[] lengths = {};
    private byte[] data = {};
    private int used;
    private int live;

    BytesSlots(MemoryReservation memory) {
        super(memory);
    }

    @Override
    void growValues(int count) {
        starts = memory.grow(starts, count);
        lengths = memory.grow(lengths, count);
    }

    @Override
    void setValue(int group, FlatVector source, int position) {
        BytesVector bytes = (BytesVector) source;
        setBytes(group, bytes.data(), bytes.starts()[position], bytes.lengths()[position]);
    }

    void setBytes(int group, byte[] source, int offset, int length) {
        live -= lengths[group];
        if (length > lengths[group]) {
            lengths[group] = 0;
            starts[group] = append(length);
        }
        System.arraycopy(source, offset, data, starts[group], length);
        lengths[group] = length;
        live += length;
    }

    private int append(int length) {
        // Compaction visits every group, so it must win back at least a byte for each.
        if (length > data.length - used && used - live > Math.max(live, starts.length)) {
            compact();
        }
        data = memory.grow(data, (long) used + length);
        used += length;
        return used - length;
    }

    private void compact() {
        byte[] compacted = memory.bytes(data.length);
        used = 0;
        for (int group = 0; group < starts.length; group++) {
            System.arraycopy(data, starts[group], compacted, used, lengths[group]);
            starts[group] = used;
            used += lengths[group];
        }
        memory.releaseArray(data.length, 1);
        data = compacted;
    }

    @Override
    int compareToSlot(FlatVector source, int position, int group) {
        BytesVector bytes = (BytesVector) source;
        int start = bytes.starts()[position];
        int end = start + bytes.lengths()[position];
        return Arrays.compareUnsigned(bytes.data(), start, end, data, starts[group], starts[group] + lengths[group]);
    }

    @Override
    void writeValue(int group, FlatVector output, int position) {
        output.set(position, data, starts[group], lengths[group]);
    }
}
