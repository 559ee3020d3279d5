package dev.sheaf.exec.arrow;

import dev.sheaf.exec.column.ArrowLayout;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/**
 * Reads Arrow's buffers by way of one reused array, which {@link ArrowLayout} then decodes. Views of them as
 * {@code ByteBuffer}s or memory segments would save that copy, but need JVM flags. Values arrive packed: the one at
 * {@code positions.get(i)} goes to {@code i}. A position outside its buffer throws {@link IndexOutOfBoundsException}.
 */
final class BufferReader {
    private final MemoryReservation memory;
    private final ArrowLayout layout = new ArrowLayout();
    private byte[] bytes = {};

    BufferReader(MemoryReservation memory) {
        this.memory = memory;
    }

    /** A copy of the range, from index 0 of an array that is valid until the next call. */
    byte[] bytes(ArrowBuf source, long offset, long length) {
        Objects.checkFromIndexSize(offset, length, source.capacity());
        bytes = memory.grow(bytes, length);
        source.getBytes(offset, bytes, 0, (int) length);
        return bytes;
    }

    /** As {@link #bytes}, for values of {@code width} bytes. */
    ByteBuffer values(ArrowBuf source, int width, Positions positions) {
        long length = (long) positions.count() * width;
        if (positions.isRange()) {
            bytes(source, (long) positions.get(0) * width, length);
        } else {
            bytes = memory.grow(bytes, length);
            for (int i = 0; i < positions.count(); i++) {
                source.getBytes(offset(source, width, positions.get(i)), bytes, i * width, width);
            }
        }
        return ByteBuffer.wrap(bytes, 0, (int) length).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Arrow's own checks can be switched off. */
    private static long offset(ArrowBuf source, int width, long position) {
        return Objects.checkFromIndexSize(position * width, width, source.capacity());
    }

    /** Reads signed integers of up to 16 bytes. */
    void integers(ArrowBuf source, int width, Positions positions, FixedVector target) {
        target.ensureCapacity(positions.count());
        if (!positions.isRange() && width >= Integer.BYTES) {
            gather(source, width, positions, target);
        } else {
            layout.readIntegers(
                    MemorySegment.ofArray(values(source, width, positions).array()),
                    width,
                    0,
                    positions.count(),
                    target);
        }
    }

    private static void gather(ArrowBuf source, int width, Positions positions, FixedVector target) {
        long[] values = target.values();
        for (int i = 0; i < positions.count(); i++) {
            long at = offset(source, width, positions.get(i));
            switch (width) {
                case Integer.BYTES -> values[i] = source.getInt(at);
                case Long.BYTES -> values[i] = source.getLong(at);
                default -> target.set(i, source.getLong(at + Long.BYTES), source.getLong(at));
            }
        }
    }

    /** Reads each value's offset into {@code starts}, and that of the next value into {@code ends}. */
    void spans(ArrowBuf offsets, int width, Positions positions, FixedVector starts, FixedVector ends) {
        int count = positions.count();
        if (positions.isRange()) {
            integers(offsets, width, Positions.range(positions.get(0), count + 1), starts);
            ends.ensureCapacity(count);
            System.arraycopy(starts.values(), 1, ends.values(), 0, count);
        } else {
            integers(offsets, width, positions, starts);
            integers(offsets, width, positions.successors(), ends);
        }
    }

    /** Reads bits as 0 and 1. */
    void bits(ArrowBuf source, Positions positions, long[] target) {
        if (!positions.isRange()) {
            for (int i = 0; i < positions.count(); i++) {
                target[i] = bit(source, positions.get(i));
            }
            return;
        }
        byte[] bitmap = bitmap(source, positions);
        for (int i = 0, bit = positions.get(0) % Byte.SIZE; i < positions.count(); i++, bit++) {
            target[i] = (bitmap[bit >> 3] >> (bit & 7)) & 1;
        }
    }

    private static int bit(ArrowBuf source, int position) {
        return (source.getByte(offset(source, 1, position >> 3)) >> (position & 7)) & 1;
    }

    /** Resets {@code target} to as many values as there are positions, which are NULL where those are. */
    void startWithNulls(FieldVector source, Positions positions, FlatVector target) {
        positions.requireBelow(source.getValueCount());
        target.reset();
        target.ensureCapacity(positions.count());
        ArrowBuf validity = source.getValidityBuffer();
        if (positions.isRange()) {
            byte[] bitmap = bitmap(validity, positions);
            int skipped = positions.get(0) % Byte.SIZE;
            if (!areAllSet(bitmap, skipped, positions.count())) {
                layout.readValidity(MemorySegment.ofArray(bitmap), skipped, positions.count(), target);
            }
            return;
        }
        for (int i = 0; i < positions.count(); i++) {
            if (bit(validity, positions.get(i)) == 0) {
                target.setNull(i);
            }
        }
    }

    private static boolean areAllSet(byte[] bitmap, int skipped, int count) {
        int whole = (int) (((long) skipped + count) >> 3);
        int rest = (skipped + count) & 7;
        int ignored = (1 << skipped) - 1;
        int all = -1;
        for (int i = 0; i < whole; i++) {
            all &= bitmap[i] | ignored;
            ignored = 0;
        }
        return (rest == 0 ? all : all & (bitmap[whole] | ignored | (-1 << rest))) == -1;
    }

    private byte[] bitmap(ArrowBuf source, Positions range) {
        int from = range.get(0);
        return bytes(source, from / Byte.SIZE, Math.ceilDiv((long) from % Byte.SIZE + range.count(), Byte.SIZE));
    }
}
