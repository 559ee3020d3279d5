package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LittleEndian;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Numbers of 4 or 8 bytes, one after another from {@code offset}. */
final class PlainNumbers implements PageValues {
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final byte[] data;
    private final int offset;
    private final int width;

    PlainNumbers(byte[] data, int offset, int width) {
        this.data = data;
        this.offset = offset;
        this.width = width;
    }

    @Override
    public void readRange(int first, int count, FlatVector target, int position) {
        long[] values = ((FixedVector) target).values();
        int start = offset + first * width;
        if (width == Long.BYTES) {
            MemorySegment.copy(MemorySegment.ofArray(data), LONG, start, values, position, count);
        } else {
            copyInts(data, start, values, position, count);
        }
    }

    private static void copyInts(byte[] data, int start, long[] values, int position, int count) {
        for (int i = 0; i < count; i++) {
            values[position + i] = LittleEndian.getInt(data, start + i * Integer.BYTES);
        }
    }

    @Override
    public void read(Picks picks, FlatVector target) {
        if (picks.isDense()) {
            readRange(picks.firstIndex(), picks.span(), target, picks.firstPosition());
        } else if (width == Long.BYTES) {
            gatherLongs(data, offset + picks.shift * Long.BYTES, picks, ((FixedVector) target).values());
        } else {
            gatherInts(data, offset + picks.shift * Integer.BYTES, picks, ((FixedVector) target).values());
        }
    }

    private static void gatherLongs(byte[] data, int origin, Picks picks, long[] values) {
        int[] indexes = picks.indexes;
        int[] positions = picks.positions;
        int to = picks.to;
        for (int i = picks.from; i < to; i++) {
            values[positions[i]] = LittleEndian.getLong(data, origin + indexes[i] * Long.BYTES);
        }
    }

    private static void gatherInts(byte[] data, int origin, Picks picks, long[] values) {
        int[] indexes = picks.indexes;
        int[] positions = picks.positions;
        int to = picks.to;
        for (int i = picks.from; i < to; i++) {
            values[positions[i]] = LittleEndian.getInt(data, origin + indexes[i] * Integer.BYTES);
        }
    }
}
