package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;

/**
 * How a stored value becomes a SQL value. A stored value is the sign-extended bits of a number, or the bytes of a
 * BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96. Pages, dictionaries and statistics all convert here, so they agree.
 */
public enum StoredConversion {
    /** The stored value already is the SQL value. */
    NONE,
    UNSIGNED_INT32,
    UNSIGNED_INT64,
    FLOAT,
    MILLIS_TO_MICROS,
    /** Rounds down, so several stored values give one SQL value. */
    NANOS_TO_MICROS,
    /** Two's complement of any length, most significant byte first. */
    BIG_ENDIAN_DECIMAL,
    FLOAT16,
    /** Nanoseconds of the day, then the Julian day. Rounds to microseconds. */
    INT96_TIMESTAMP,
    /** Months, days and milliseconds. */
    INTERVAL;

    private static final int JULIAN_DAY_OF_EPOCH = 2_440_588;

    /**
     * Converts {@code positions[from]} to {@code positions[to - 1]}, none of them NULL, to the same positions of
     * {@code result}. With {@link #NONE} there is nothing to call: the stored vector is the result.
     *
     * @throws ArithmeticException if a value does not fit its SQL type
     */
    public void apply(FlatVector stored, int[] positions, int from, int to, FlatVector result) {
        if (stored instanceof FixedVector numbers) {
            convertNumbers(numbers.values(), positions, from, to, (FixedVector) result);
        } else {
            convertBytes((BytesVector) stored, positions, from, to, result);
        }
    }

    // The choice is the same for every row, so the branch on it is predicted or hoisted.
    private void convertNumbers(long[] stored, int[] positions, int from, int to, FixedVector result) {
        long[] values = result.values();
        for (int i = from; i < to; i++) {
            int position = positions[i];
            long bits = stored[position];
            switch (this) {
                case UNSIGNED_INT32 -> values[position] = Integer.toUnsignedLong((int) bits);
                case UNSIGNED_INT64 -> result.set(position, 0, bits);
                case FLOAT -> result.setDouble(position, Float.intBitsToFloat((int) bits));
                case MILLIS_TO_MICROS -> values[position] = Math.multiplyExact(bits, 1000);
                case NANOS_TO_MICROS -> values[position] = Math.floorDiv(bits, 1000);
                default -> throw new IllegalStateException(this + " does not convert numbers");
            }
        }
    }

    private void convertBytes(BytesVector stored, int[] positions, int from, int to, FlatVector result) {
        byte[] data = stored.data();
        int[] starts = stored.starts();
        int[] lengths = stored.lengths();
        for (int i = from; i < to; i++) {
            int position = positions[i];
            int start = starts[position];
            switch (this) {
                case BIG_ENDIAN_DECIMAL -> decimal(data, start, lengths[position], (FixedVector) result, position);
                case FLOAT16 -> ((FixedVector) result).setDouble(position, float16(data, start));
                case INT96_TIMESTAMP -> ((FixedVector) result).values()[position] = int96(data, start);
                case INTERVAL -> interval(data, start, (FixedVector) result, position);
                default -> throw new IllegalStateException(this + " does not convert bytes");
            }
        }
    }

    private static void decimal(byte[] data, int start, int length, FixedVector result, int position) {
        if (length == 0) {
            result.set(position, 0, 0);
        } else if (length <= Long.BYTES && start <= data.length - Long.BYTES) {
            long value = bigEndianLong(data, start) >> (Long.SIZE - Byte.SIZE * length);
            result.set(position, value >> 63, value);
        } else if (length > Long.BYTES && length <= 2 * Long.BYTES) {
            long high = bigEndianLong(data, start) >> (2 * Long.SIZE - Byte.SIZE * length);
            result.set(position, high, bigEndianLong(data, start + length - Long.BYTES));
        } else {
            decimalByBytes(data, start, length, result, position);
        }
    }

    private static void decimalByBytes(byte[] data, int start, int length, FixedVector result, int position) {
        long high = data[start] >> 7;
        long low = high;
        for (int i = start; i < start + length; i++) {
            if (high >> 55 != high >> 63) {
                throw new ArithmeticException("a decimal has more than 128 bits");
            }
            high = (high << Byte.SIZE) | (low >>> 56);
            low = (low << Byte.SIZE) | (data[i] & 0xFF);
        }
        result.set(position, high, low);
    }

    private static long bigEndianLong(byte[] data, int offset) {
        return Long.reverseBytes(LittleEndian.getLong(data, offset));
    }

    private static float float16(byte[] data, int start) {
        return Float.float16ToFloat((short) ((data[start] & 0xFF) | (data[start + 1] << Byte.SIZE)));
    }

    /** The arithmetic wraps, which undoes the wrapping with which Spark writes the most distant years. */
    private static long int96(byte[] data, int start) {
        long days = (long) LittleEndian.getInt(data, start + Long.BYTES) - JULIAN_DAY_OF_EPOCH;
        return days * Interval.MICROS_PER_DAY + LittleEndian.getLong(data, start) / 1000;
    }

    private static void interval(byte[] data, int start, FixedVector result, int position) {
        int months = LittleEndian.getInt(data, start);
        int days = LittleEndian.getInt(data, start + Integer.BYTES);
        long millis = Integer.toUnsignedLong(LittleEndian.getInt(data, start + 2 * Integer.BYTES));
        result.set(position, Interval.highBits(months, days), millis * 1000);
    }
}
