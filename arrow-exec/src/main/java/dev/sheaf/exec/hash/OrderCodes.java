package dev.sheaf.exec.hash;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedKeys;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Arrays;

/**
 * Maps values to longs that keep their order, as finely as 64 bits allow for the values of one column. Unequal values may
 * share a code, unless it {@link #isExact is exact}. A NULL has none.
 */
final class OrderCodes {
    private final DataType type;
    /** The low bits that a fixed-width value loses, so that all those of the column fit. */
    private final int shift;
    /** What all the column's strings begin with. A string's code is the eight bytes after it. */
    private final byte[] prefix;

    OrderCodes(FlatVector column, DataType type, int[] rows) {
        this.type = type;
        int[] present = column.mayHaveNulls()
                ? Arrays.stream(rows).filter(row -> !column.isNull(row)).toArray()
                : rows;
        this.shift = column instanceof FixedVector fixed ? excessBits(fixed, type, present) : 0;
        this.prefix = column instanceof BytesVector strings ? commonPrefix(strings, present) : new byte[0];
    }

    private static int excessBits(FixedVector column, DataType type, int[] rows) {
        long highs = 0;
        long lows = 0;
        for (int row : rows) {
            long high = FixedKeys.high(column, row, type);
            highs |= high ^ (high >> 63);
            lows |= FixedKeys.low(column, row, type) ^ (high >> 63);
        }
        return highs != 0 ? Long.SIZE + 1 - Long.numberOfLeadingZeros(highs) : lows < 0 ? 1 : 0;
    }

    private static byte[] commonPrefix(BytesVector column, int[] rows) {
        if (rows.length == 0) {
            return new byte[0];
        }
        int first = column.starts()[rows[0]];
        int length = column.lengths()[rows[0]];
        for (int row : rows) {
            int start = column.starts()[row];
            int differs = Arrays.mismatch(
                    column.data(), first, first + length, column.data(), start, start + column.lengths()[row]);
            length = differs < 0 ? length : differs;
        }
        return Arrays.copyOfRange(column.data(), first, first + length);
    }

    /** Whether only one value has this code. */
    boolean isExact(long code) {
        return !type.isBytes() && shift == 0 && code != Long.MIN_VALUE && code != Long.MAX_VALUE;
    }

    long of(FlatVector values, int position) {
        return values instanceof FixedVector fixed
                ? ofWords(FixedKeys.high(fixed, position, type), FixedKeys.low(fixed, position, type))
                : values instanceof BytesVector strings ? ofString(strings, position) : 0;
    }

    private long ofWords(long high, long low) {
        long code = shift == 0 ? low : shift == Long.SIZE ? high : (high << -shift) | (low >>> shift);
        boolean fits = shift == Long.SIZE || high >> shift == code >> 63;
        return fits ? code : high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    private long ofString(BytesVector strings, int position) {
        int start = strings.starts()[position];
        int length = strings.lengths()[position];
        int order = Arrays.compareUnsigned(
                strings.data(), start, start + Math.min(length, prefix.length), prefix, 0, prefix.length);
        if (order != 0) {
            return order < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        long code = 0;
        for (int i = prefix.length; i < prefix.length + Long.BYTES; i++) {
            code = code << Byte.SIZE | (i < length ? strings.data()[start + i] & 0xFF : 0);
        }
        return code ^ Long.MIN_VALUE;
    }
}
