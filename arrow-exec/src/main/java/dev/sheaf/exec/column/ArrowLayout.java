package dev.sheaf.exec.column;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.Selection;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * Moves values between vectors and the buffers of Arrow's columnar format: validity bitmaps, signed integers of 1 to 16
 * bytes, and strings and lists with 32-bit offsets. It trusts the buffers' contents. An instance has scratch space for one thread.
 *
 * <p>A read puts entry {@code first + p} of a buffer at position {@code p}, for at least the selected positions, of which
 * there is one or more. It copies the whole stretch in one call and widens it in a loop over arrays, because single
 * accesses to a segment are slow until the JIT has compiled them. Only a sparse selection is fetched value by value.
 */
public final class ArrowLayout {
    /** The width of a 128-bit integer, which is stored as its low word and then its high one. */
    public static final int WIDE = 2 * Long.BYTES;

    private static final ValueLayout.OfByte INT8 = ValueLayout.JAVA_BYTE;
    private static final ValueLayout.OfShort INT16 =
            ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT32 = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong INT64 = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** A selection is sparse if it has fewer than one position in this many. */
    private static final int SPARSE_NUMBERS = 16;

    private static final int SPARSE_STRINGS = 8;

    /** A longer stretch of text is copied whole only if all of it is selected. */
    private static final int MAX_UNSELECTED_BYTES = 256 << 10;

    private byte[] bytes = {};
    private short[] shorts = {};
    private int[] ints = {};
    private long[] longs = {};

    /** The fewest bytes that hold every integer from {@code min} to {@code max}. */
    public static int widthOf(long min, long max) {
        if (min == (byte) min && max == (byte) max) {
            return Byte.BYTES;
        }
        if (min == (short) min && max == (short) max) {
            return Short.BYTES;
        }
        return min == (int) min && max == (int) max ? Integer.BYTES : Long.BYTES;
    }

    public static boolean isValid(MemorySegment bitmap, long index) {
        return (bitmap.get(INT8, index >>> 3) >> (index & 7) & 1) != 0;
    }

    /** One integer of at most eight bytes. */
    public static long integer(MemorySegment buffer, int width, long index) {
        return switch (width) {
            case Byte.BYTES -> buffer.get(INT8, index);
            case Short.BYTES -> buffer.get(INT16, index * Short.BYTES);
            case Integer.BYTES -> buffer.get(INT32, index * Integer.BYTES);
            default -> buffer.get(INT64, index * Long.BYTES);
        };
    }

    public static byte[] string(MemorySegment offsets, MemorySegment data, long index) {
        int start = offset(offsets, index);
        return data.asSlice(start, offset(offsets, index + 1) - start).toArray(INT8);
    }

    private static int offset(MemorySegment offsets, long index) {
        return offsets.get(INT32, index * Integer.BYTES);
    }

    /** Flags the NULLs among the first {@code count} positions. */
    public void readValidity(MemorySegment bitmap, long first, int count, FlatVector target) {
        int shift = (int) (first & 7);
        byte[] bits = loadBytes(bitmap, first >>> 3, (shift + count + 7) >>> 3);
        boolean[] nulls = target.writableNulls();
        for (int i = 0; i < count; i++) {
            nulls[i] = (bits[(shift + i) >>> 3] >> ((shift + i) & 7) & 1) == 0;
        }
    }

    public void readIntegers(MemorySegment buffer, int width, long first, Selection rows, FixedVector target) {
        if (width != WIDE && rows.count() * SPARSE_NUMBERS < rows.end()) {
            gather(buffer, width, first, rows.rows(), rows.count(), target.values());
        } else {
            readIntegers(buffer, width, first, rows.end(), target);
        }
    }

    /** Reads the first {@code count} positions, however many. */
    public void readIntegers(MemorySegment buffer, int width, long first, int count, FixedVector target) {
        long[] values = target.values();
        switch (width) {
            case Byte.BYTES -> widen(loadBytes(buffer, first, count), count, values);
            case Short.BYTES -> widen(loadShorts(buffer, first, count), count, values);
            case Integer.BYTES -> widen(loadInts(buffer, first, count), count, values);
            case Long.BYTES -> MemorySegment.copy(buffer, INT64, first * Long.BYTES, values, 0, count);
            default -> readWide(loadLongs(buffer, 2 * first, Math.multiplyExact(2, count)), count, target);
        }
    }

    /** The vector stays narrow if every high word is just the sign of its low one. */
    private static void readWide(long[] words, int count, FixedVector target) {
        long[] values = target.values();
        long excess = 0;
        for (int i = 0; i < count; i++) {
            values[i] = words[2 * i];
            excess |= words[2 * i + 1] ^ (words[2 * i] >> 63);
        }
        if (excess != 0 || target.isWide()) {
            long[] highs = target.widen();
            for (int i = 0; i < count; i++) {
                highs[i] = words[2 * i + 1];
            }
        }
    }

    /** Reads a dictionary's indices, of at most four bytes. */
    public void readIndices(MemorySegment buffer, int width, long first, Selection rows, int[] target) {
        int count = rows.end();
        if (rows.count() * SPARSE_NUMBERS < count) {
            gather(buffer, width, first, rows.rows(), rows.count(), target);
            return;
        }
        switch (width) {
            case Byte.BYTES -> widen(loadBytes(buffer, first, count), count, target);
            case Short.BYTES -> widen(loadShorts(buffer, first, count), count, target);
            default -> MemorySegment.copy(buffer, INT32, first * Integer.BYTES, target, 0, count);
        }
    }

    public void readStrings(MemorySegment offsets, MemorySegment data, long first, Selection rows, BytesVector target) {
        boolean takesStretch = rows.isDense()
                || (rows.count() * SPARSE_STRINGS >= rows.end()
                        && offset(offsets, first + rows.end()) - offset(offsets, first) <= MAX_UNSELECTED_BYTES);
        if (takesStretch) {
            readStrings(offsets, data, first, rows.end(), target);
            return;
        }
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            int start = offset(offsets, first + row);
            int length = offset(offsets, first + row + 1) - start;
            int at = target.allocate(row, length);
            MemorySegment.copy(data, INT8, start, target.data(), at, length);
        }
    }

    /** Reads the first {@code count} positions, however many. */
    public void readStrings(MemorySegment offsets, MemorySegment data, long first, int count, BytesVector target) {
        int[] edges = loadInts(offsets, first, count + 1);
        int length = edges[count] - edges[0];
        int at = target.allocate(0, length);
        MemorySegment.copy(data, INT8, edges[0], target.data(), at, length);
        point(edges, count, at - edges[0], target.starts(), target.lengths());
    }

    /** Gives the first {@code count} positions their lists, whose elements are still to be read. Returns the first one's index. */
    public int readOffsets(MemorySegment offsets, long first, int count, ListVector target) {
        int[] edges = loadInts(offsets, first, count + 1);
        target.allocateStretch(edges[count] - edges[0]);
        point(edges, count, -edges[0], target.starts(), target.lengths());
        return edges[0];
    }

    private static void point(int[] edges, int count, int shift, int[] starts, int[] lengths) {
        for (int i = 0; i < count; i++) {
            starts[i] = edges[i] + shift;
        }
        for (int i = 0; i < count; i++) {
            lengths[i] = edges[i + 1] - edges[i];
        }
    }

    private byte[] loadBytes(MemorySegment buffer, long first, int count) {
        bytes = bytes.length < count ? new byte[count] : bytes;
        MemorySegment.copy(buffer, INT8, first, bytes, 0, count);
        return bytes;
    }

    private short[] loadShorts(MemorySegment buffer, long first, int count) {
        shorts = shorts.length < count ? new short[count] : shorts;
        MemorySegment.copy(buffer, INT16, first * Short.BYTES, shorts, 0, count);
        return shorts;
    }

    private int[] loadInts(MemorySegment buffer, long first, int count) {
        ints = ints.length < count ? new int[count] : ints;
        MemorySegment.copy(buffer, INT32, first * Integer.BYTES, ints, 0, count);
        return ints;
    }

    private long[] loadLongs(MemorySegment buffer, long first, int count) {
        longs = longs.length < count ? new long[count] : longs;
        MemorySegment.copy(buffer, INT64, first * Long.BYTES, longs, 0, count);
        return longs;
    }

    private static void gather(MemorySegment buffer, int width, long first, int[] rows, int count, long[] target) {
        for (int i = 0; i < count; i++) {
            target[rows[i]] = integer(buffer, width, first + rows[i]);
        }
    }

    private static void gather(MemorySegment buffer, int width, long first, int[] rows, int count, int[] target) {
        for (int i = 0; i < count; i++) {
            target[rows[i]] = (int) integer(buffer, width, first + rows[i]);
        }
    }

    private static void widen(byte[] source, int count, long[] target) {
        for (int i = 0; i < count; i++) {
            target[i] = source[i];
        }
    }

    private static void widen(short[] source, int count, long[] target) {
        for (int i = 0; i < count; i++) {
            target[i] = source[i];
        }
    }

    private static void widen(int[] source, int count, long[] target) {
        for (int i = 0; i < count; i++) {
            target[i] = source[i];
        }
    }

    private static void widen(byte[] source, int count, int[] target) {
        for (int i = 0; i < count; i++) {
            target[i] = source[i];
        }
    }

    private static void widen(short[] source, int count, int[] target) {
        for (int i = 0; i < count; i++) {
            target[i] = source[i];
        }
    }

    /** Writes a bit for each of the first {@code count} positions. */
    public static void writeValidity(FlatVector source, int count, MemorySegment bitmap) {
        var bits = new byte[Math.ceilDiv(count, Byte.SIZE)];
        for (int i = 0; i < count; i++) {
            bits[i >>> 3] |= (byte) ((source.isNull(i) ? 0 : 1) << (i & 7));
        }
        MemorySegment.copy(bits, 0, bitmap, INT8, 0, bits.length);
    }

    /** Writes the first {@code count} positions. Those that are not NULL must fit {@code width}. */
    public static void writeIntegers(FixedVector source, int count, int width, MemorySegment buffer) {
        for (int from = 0; from < count; from += Batch.CAPACITY) {
            int to = Math.min(from + Batch.CAPACITY, count);
            switch (width) {
                case Byte.BYTES -> storeBytes(source.values(), from, to, buffer);
                case Short.BYTES -> storeShorts(source.values(), from, to, buffer);
                case Integer.BYTES -> storeInts(source.values(), from, to, buffer);
                case Long.BYTES ->
                    MemorySegment.copy(source.values(), from, buffer, INT64, (long) from * Long.BYTES, to - from);
                default -> storeWide(source, from, to, buffer);
            }
        }
    }

    private static void storeBytes(long[] values, int from, int to, MemorySegment buffer) {
        var narrow = new byte[to - from];
        for (int i = 0; i < narrow.length; i++) {
            narrow[i] = (byte) values[from + i];
        }
        MemorySegment.copy(narrow, 0, buffer, INT8, from, narrow.length);
    }

    private static void storeShorts(long[] values, int from, int to, MemorySegment buffer) {
        var narrow = new short[to - from];
        for (int i = 0; i < narrow.length; i++) {
            narrow[i] = (short) values[from + i];
        }
        MemorySegment.copy(narrow, 0, buffer, INT16, (long) from * Short.BYTES, narrow.length);
    }

    private static void storeInts(long[] values, int from, int to, MemorySegment buffer) {
        var narrow = new int[to - from];
        for (int i = 0; i < narrow.length; i++) {
            narrow[i] = (int) values[from + i];
        }
        MemorySegment.copy(narrow, 0, buffer, INT32, (long) from * Integer.BYTES, narrow.length);
    }

    private static void storeWide(FixedVector source, int from, int to, MemorySegment buffer) {
        long[] values = source.values();
        var words = new long[2 * (to - from)];
        for (int i = 0; i < to - from; i++) {
            words[2 * i] = values[from + i];
            words[2 * i + 1] = source.high(from + i);
        }
        MemorySegment.copy(words, 0, buffer, INT64, (long) from * WIDE, words.length);
    }

    /** Writes the offsets of the first {@code count} lists of a compact vector, and one more. */
    public static void writeOffsets(ListVector source, int count, MemorySegment offsets) {
        var edges = new int[count + 1];
        for (int i = 0; i < count; i++) {
            edges[i + 1] = edges[i] + (source.isNull(i) ? 0 : source.lengths()[i]);
        }
        MemorySegment.copy(edges, 0, offsets, INT32, 0, edges.length);
    }

    /** Writes the first {@code count} positions, and one offset more. Strings that lie end to end are copied as one. */
    public static void writeStrings(BytesVector source, int count, MemorySegment offsets, MemorySegment data) {
        writeStrings(
                source,
                count,
                offsets,
                (start, length, at) -> MemorySegment.copy(source.data(), start, data, INT8, at, length));
    }

    /** Copies {@code length} bytes from {@code start} of a vector's data to {@code at} of a buffer. */
    @FunctionalInterface
    public interface TextCopier {
        void copy(int start, int length, int at);
    }

    /** The same for data that is no segment. */
    public static void writeStrings(BytesVector source, int count, MemorySegment offsets, TextCopier data) {
        var edges = new int[count + 1];
        int runStart = 0;
        int runLength = 0;
        for (int i = 0; i < count; i++) {
            int length = source.isNull(i) ? 0 : source.lengths()[i];
            if (length > 0 && source.starts()[i] != runStart + runLength) {
                data.copy(runStart, runLength, edges[i] - runLength);
                runStart = source.starts()[i];
                runLength = 0;
            }
            runLength += length;
            edges[i + 1] = edges[i] + length;
        }
        data.copy(runStart, runLength, edges[count] - runLength);
        MemorySegment.copy(edges, 0, offsets, INT32, 0, edges.length);
    }
}
