package dev.sheaf.datasource.parquet.write;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.bytes.BytesInput;

/** Parquet's hybrid of repeated and bit-packed runs, in which levels and dictionary ids are stored. */
final class RunEncoder {
    /** Packed values come in groups of this many. */
    private static final int GROUP = 8;

    /** A shorter repetition saves little, and ends a packed run, which is quicker to read. */
    private static final int MIN_REPEATS = 2 * GROUP;

    private static final int MAX_HEADER_BYTES = 5;

    private final int[] values;
    private final int width;
    private final ByteBuffer out;

    private RunEncoder(int[] values, int width) {
        this.values = values;
        this.width = width;
        long packed = (long) Math.ceilDiv(values.length, GROUP) * width;
        long headers = (values.length / MIN_REPEATS + 1L) * 2 * MAX_HEADER_BYTES;
        out = ByteBuffer.allocate(Math.toIntExact(packed + headers + Long.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The runs of values from 0 to {@code max}, after a byte that gives their width. */
    static BytesInput ids(int[] values, int max) {
        var encoder = new RunEncoder(values, widthOf(max));
        return BytesInput.concat(BytesInput.from(new byte[] {(byte) encoder.width}), encoder.encode());
    }

    /** The runs of levels from 0 to {@code max}, after their length. Levels that can only be 0 are not stored. */
    static BytesInput levels(byte[] levels, int from, int to, int max) {
        if (max == 0) {
            return BytesInput.empty();
        }
        var values = new int[to - from];
        for (int i = 0; i < values.length; i++) {
            values[i] = Byte.toUnsignedInt(levels[from + i]);
        }
        BytesInput runs = new RunEncoder(values, widthOf(max)).encode();
        return BytesInput.concat(BytesInput.fromInt(Math.toIntExact(runs.size())), runs);
    }

    /** At least 1, since some readers refuse ids of no width. */
    private static int widthOf(int max) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(max | 1);
    }

    /** Only the last packed run may be padded, so a repetition is sought only where a group starts. */
    private BytesInput encode() {
        int packedFrom = 0;
        int at = 0;
        while (at < values.length) {
            int end = endOfRepeats(at);
            if (end - at >= MIN_REPEATS) {
                putPacked(packedFrom, at);
                putRepeated(values[at], end - at);
                packedFrom = end;
                at = end;
            } else {
                at += GROUP;
            }
        }
        putPacked(packedFrom, values.length);
        return BytesInput.from(out.array(), 0, out.position());
    }

    private int endOfRepeats(int start) {
        int end = start + 1;
        while (end < values.length && values[end] == values[start]) {
            end++;
        }
        return end;
    }

    private void putRepeated(int value, int count) {
        putHeader((long) count << 1);
        out.putInt(out.position(), value).position(out.position() + Math.ceilDiv(width, Byte.SIZE));
    }

    private void putPacked(int from, int to) {
        if (from == to) {
            return;
        }
        int groups = Math.ceilDiv(to - from, GROUP);
        putHeader((long) groups << 1 | 1);
        int next = out.position();
        long bits = 0;
        int held = 0;
        for (int i = from; i < to; i++) {
            bits |= (long) values[i] << held;
            held += width;
            if (held >= Integer.SIZE) {
                out.putInt(next, (int) bits);
                next += Integer.BYTES;
                bits >>>= Integer.SIZE;
                held -= Integer.SIZE;
            }
        }
        out.putInt(next, (int) bits).position(out.position() + groups * width);
    }

    /** Seven bits to a byte, lowest first. */
    private void putHeader(long header) {
        long rest = header;
        for (; rest >= 0x80; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }
}
