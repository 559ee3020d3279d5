package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FlatVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/**
 * Reads Arrow's buffers in bulk, by way of one reused array. Views of them as {@code ByteBuffer}s or memory segments
 * would save that copy, but need JVM flags. A range outside its buffer throws {@link IndexOutOfBoundsException}.
 */
final class BufferReader {
    private final MemoryReservation memory;
    private byte[] bytes = {};

    BufferReader(MemoryReservation memory) {
        this.memory = memory;
    }

    /** A copy of the range, from index 0 of a heap buffer, valid until the next call. */
    ByteBuffer bytes(ArrowBuf source, long offset, long length) {
        Objects.checkFromIndexSize(offset, length, source.capacity());
        bytes = memory.grow(bytes, length);
        source.getBytes(offset, bytes, 0, (int) length);
        return ByteBuffer.wrap(bytes, 0, (int) length).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Reads signed integers of {@code width} bytes. */
    void integers(ArrowBuf source, int width, int from, int count, long[] target) {
        ByteBuffer data = bytes(source, (long) from * width, (long) count * width);
        switch (width) {
            case Byte.BYTES -> {
                for (int i = 0; i < count; i++) {
                    target[i] = data.get(i);
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < count; i++) {
                    target[i] = data.getShort(i * Short.BYTES);
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) {
                    target[i] = data.getInt(i * Integer.BYTES);
                }
            }
            default -> data.asLongBuffer().get(target, 0, count);
        }
    }

    /** Reads bits as 0 and 1. */
    void bits(ArrowBuf source, int from, int count, long[] target) {
        byte[] bitmap = bitmap(source, from, count);
        for (int i = 0, bit = from % Byte.SIZE; i < count; i++, bit++) {
            target[i] = (bitmap[bit >> 3] >> (bit & 7)) & 1;
        }
    }

    /** Resets {@code target} to {@code count} positions, which are NULL where those of the range are. */
    void startWithNulls(FieldVector source, int from, int count, FlatVector target) {
        Objects.checkFromIndexSize(from, count, source.getValueCount());
        target.reset();
        target.ensureCapacity(count);
        byte[] bitmap = bitmap(source.getValidityBuffer(), from, count);
        int skipped = from % Byte.SIZE;
        for (int index = 0; index * Byte.SIZE < skipped + count; index++) {
            for (int unset = ~bitmap[index] & 0xFF; unset != 0; unset &= unset - 1) {
                int position = index * Byte.SIZE + Integer.numberOfTrailingZeros(unset) - skipped;
                if (position >= 0 && position < count) {
                    target.setNull(position);
                }
            }
        }
    }

    private byte[] bitmap(ArrowBuf source, int from, int count) {
        bytes(source, from / Byte.SIZE, Math.ceilDiv((long) from % Byte.SIZE + count, Byte.SIZE));
        return bytes;
    }
}
