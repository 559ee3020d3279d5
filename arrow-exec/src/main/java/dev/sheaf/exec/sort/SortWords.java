package dev.sheaf.exec.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedKeys;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.RowBuffer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads a key as a series of 64-bit words whose order is the key's: one word for NULL or not, then one or two for a
 * fixed-width value, or one for every seven bytes of a string. A word's place in that series is its <i>depth</i>.
 */
public final class SortWords {
    private static final VarHandle BIG_ENDIAN =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int NULL_DEPTH = -1;
    private static final int STRING_BYTES_PER_WORD = 7;

    private final FlatVector column;
    private final SortColumn key;
    private final boolean hasTwoWords;

    /** The words of these {@code rows} of a buffer. Nested values are first encoded as strings, which {@code memory} pays for. */
    static SortWords of(RowBuffer buffer, SortColumn key, int[] rows, MemoryReservation memory) {
        if (!(buffer.column(key.index()) instanceof NestedVector nested)) {
            return new SortWords(buffer.column(key.index()), key);
        }
        var encoded = new BytesVector(buffer.size(), memory);
        NestedWriter writer = NestedWriter.ofKeys(memory);
        for (int row : rows) {
            if (nested.isNull(row)) {
                encoded.setNull(row);
            } else {
                writer.addParts(nested, row, key.type()).finish(encoded, row);
            }
        }
        return new SortWords(encoded, key);
    }

    /** It is valid until {@code column} is next written. Of a nested column it has only the {@link #summary}. */
    public SortWords(FlatVector column, SortColumn key) {
        this.column = column;
        this.key = key;
        this.hasTwoWords = column instanceof FixedVector fixed
                && (fixed.isWide() || key.type().kind() == TypeKind.INTERVAL);
    }

    int firstDepth() {
        return column.mayHaveNulls() ? NULL_DEPTH : 0;
    }

    boolean hasWordAfter(int row, int depth) {
        if (depth == NULL_DEPTH) {
            return !column.isNull(row);
        }
        return column instanceof BytesVector bytes
                ? bytes.lengths()[row] > (depth + 1L) * STRING_BYTES_PER_WORD
                : depth == 0 && hasTwoWords;
    }

    /** Writes the word of {@code rows[i]} to {@code words[i]}, for {@code from <= i < to}. Each row must have one. */
    void read(int depth, int[] rows, int from, int to, long[] words) {
        long flip = (depth == NULL_DEPTH ? key.nullsFirst() : key.descending()) ? -1 : 0;
        if (depth == NULL_DEPTH) {
            readNulls(column.nulls(), flip, rows, from, to, words);
        } else if (column instanceof BytesVector bytes) {
            readStrings(bytes, depth * STRING_BYTES_PER_WORD, flip, rows, from, to, words);
        } else if (hasTwoWords) {
            readHalves((FixedVector) column, depth, flip, rows, from, to, words);
        } else if (key.type().isFloating()) {
            readFloats(((FixedVector) column).values(), flip, rows, from, to, words);
        } else {
            readIntegers(((FixedVector) column).values(), flip, rows, from, to, words);
        }
    }

    /**
     * One word for the whole value, the same in any vector. Of two values, one with a lesser word comes first; equal words
     * prove nothing.
     */
    public long summary(int row) {
        if (column.isNull(row)) {
            return key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        long word = column instanceof BytesVector bytes
                ? stringWord(bytes.data(), bytes.starts()[row], bytes.lengths()[row])
                : column instanceof FixedVector fixed ? fixedSummary(fixed, row) : 0;
        return key.descending() ? ~word : word;
    }

    private long fixedSummary(FixedVector fixed, int row) {
        long low = FixedKeys.low(fixed, row, key.type());
        if (!hasTwoWords) {
            return low;
        }
        long high = FixedKeys.high(fixed, row, key.type());
        if (key.type().kind() == TypeKind.INTERVAL) {
            return high;
        }
        return high == low >> 63 ? low : high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    private static void readNulls(boolean[] nulls, long flip, int[] rows, int from, int to, long[] words) {
        for (int i = from; i < to; i++) {
            words[i] = (nulls[rows[i]] ? 1 : 0) ^ flip;
        }
    }

    private static void readIntegers(long[] values, long flip, int[] rows, int from, int to, long[] words) {
        for (int i = from; i < to; i++) {
            words[i] = values[rows[i]] ^ flip;
        }
    }

    private static void readFloats(long[] values, long flip, int[] rows, int from, int to, long[] words) {
        for (int i = from; i < to; i++) {
            words[i] = OrderKeys.ofDouble(values[rows[i]]) ^ flip;
        }
    }

    private void readHalves(FixedVector fixed, int depth, long flip, int[] rows, int from, int to, long[] words) {
        for (int i = from; i < to; i++) {
            long word = depth == 0
                    ? FixedKeys.high(fixed, rows[i], key.type())
                    : FixedKeys.low(fixed, rows[i], key.type()) ^ Long.MIN_VALUE;
            words[i] = word ^ flip;
        }
    }

    private static void readStrings(
            BytesVector strings, int skipped, long flip, int[] rows, int from, int to, long[] words) {
        byte[] data = strings.data();
        int[] starts = strings.starts();
        int[] lengths = strings.lengths();
        for (int i = from; i < to; i++) {
            words[i] = stringWord(data, starts[rows[i]] + skipped, lengths[rows[i]] - skipped) ^ flip;
        }
    }

    /** Seven bytes, padded with zeros, then how many are left, up to eight: so a prefix sorts first. */
    private static long stringWord(byte[] data, int start, int left) {
        int taken = Math.min(left, STRING_BYTES_PER_WORD);
        long bytes = 0;
        if (start <= data.length - Long.BYTES) {
            bytes = (long) BIG_ENDIAN.get(data, start) & ~(-1L >>> (taken * Byte.SIZE));
        } else {
            for (int i = 0; i < taken; i++) {
                bytes |= (data[start + i] & 0xFFL) << ((STRING_BYTES_PER_WORD - i) * Byte.SIZE);
            }
        }
        return (bytes | Math.min(left, STRING_BYTES_PER_WORD + 1)) ^ Long.MIN_VALUE;
    }
}
