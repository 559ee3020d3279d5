package dev.sheaf.exec.type;

import dev.sheaf.exec.stop.Checkpoint;
import java.util.Arrays;

/**
 * A reusable cursor over the elements of one value in the {@link NestedEncoding}. It allocates nothing.
 *
 * <pre>
 * for (vector.elements(row, reader); reader.next(); ) {
 *     sum += reader.isNull() ? 0 : reader.low();
 * }
 * </pre>
 */
public final class NestedReader {
    private byte[] data = {};
    private int limit;
    private int start;
    private int end;
    private int moves;

    /** Moves before the first element of the value that is {@code length} bytes from {@code offset}. */
    public NestedReader open(byte[] bytes, int offset, int length) {
        data = bytes;
        start = offset;
        end = offset;
        limit = offset + length;
        return this;
    }

    /** Moves before the first element of {@code parent}'s current element. The parent may be this reader. */
    public NestedReader openChildren(NestedReader parent) {
        return open(parent.data, parent.start + 1, parent.end - parent.start - 2);
    }

    public boolean hasNext() {
        return end < limit;
    }

    /** Moves to the next element, and returns false if there is none. */
    public boolean next() {
        Checkpoint.at(moves++);
        start = end;
        if (end == limit) {
            return false;
        }
        end = NestedEncoding.endOf(data, start);
        return true;
    }

    /** Moves {@code steps} elements on, and returns false if there are fewer. */
    public boolean advance(long steps) {
        for (long i = 0; i < steps; i++) {
            if (!next()) {
                return false;
            }
        }
        return true;
    }

    /** How many elements come after the current one. */
    public int remaining() {
        int count = 0;
        for (int at = end; at < limit; at = NestedEncoding.endOf(data, at)) {
            Checkpoint.at(count);
            count++;
        }
        return count;
    }

    public byte[] data() {
        return data;
    }

    /** Where the current element's encoding starts in {@link #data}. */
    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    public boolean isNull() {
        return data[start] == NestedEncoding.NULL;
    }

    /** Whether the current element is encoded as the first {@code length} bytes of {@code encoded}. */
    public boolean matches(byte[] encoded, int length) {
        return Arrays.equals(data, start, end, encoded, 0, length);
    }

    /** The low word of a fixed-width element, as {@link TypeKind} describes it. */
    public long low() {
        return switch (data[start]) {
            case NestedEncoding.FLOAT -> {
                long key = orderKey(0);
                yield key ^ ((key >> 63) >>> 1);
            }
            case NestedEncoding.INTERVAL ->
                (orderKey(0) - OrderKeys.highOfInterval(high(), 0)) * Interval.MICROS_PER_DAY + orderKey(1);
            default -> word(Math.max(start + 1, end - Long.BYTES), end, integerSign());
        };
    }

    public long high() {
        return switch (data[start]) {
            case NestedEncoding.FLOAT -> low() >> 63;
            case NestedEncoding.INTERVAL -> orderKey(2);
            default -> word(start + 1, end - Long.BYTES, integerSign());
        };
    }

    private long integerSign() {
        return data[start] < NestedEncoding.ZERO ? -1 : 0;
    }

    private long orderKey(int index) {
        int from = start + 1 + index * Long.BYTES;
        return word(from, from + Long.BYTES, 0) ^ NestedEncoding.SIGN_BIT;
    }

    private long word(int from, int to, long sign) {
        long word = sign;
        for (int at = from; at < to; at++) {
            word = word << Byte.SIZE | Byte.toUnsignedInt(data[at]);
        }
        return word;
    }

    /** The length of a text, blob or nested element as a value of its own. */
    public int valueLength() {
        int length = end - start - 2;
        if (data[start] == NestedEncoding.BYTES) {
            for (int at = start + 1; at < end - 1; at++) {
                if (data[at] == NestedEncoding.ESCAPE) {
                    length--;
                    at++;
                }
            }
        }
        return length;
    }

    /** Copies the {@code length} bytes that {@link #valueLength} counted. */
    public void copyValue(byte[] target, int offset, int length) {
        if (length == end - start - 2) {
            System.arraycopy(data, start + 1, target, offset, length);
            return;
        }
        int at = start + 1;
        for (int i = 0; i < length; i++) {
            byte stored = data[at++];
            target[offset + i] = stored == NestedEncoding.ESCAPE ? (byte) (data[at++] - 1) : stored;
        }
    }

    /** The current element, boxed: not for inner loops. */
    public Scalar get(DataType type) {
        if (isNull()) {
            return Scalar.nullOf(type);
        }
        if (!type.isBytes()) {
            return Scalar.ofBits(type, high(), low());
        }
        byte[] value = new byte[valueLength()];
        copyValue(value, 0, value.length);
        return Scalar.ofBytes(type, value);
    }
}
