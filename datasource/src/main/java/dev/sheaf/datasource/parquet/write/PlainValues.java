package dev.sheaf.datasource.parquet.write;

import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The positions {@code from} to {@code to - 1} of a vector without NULLs, as values of a physical type. */
record PlainValues(PrimitiveType type, FlatVector vector, int from, int to) {
    int count() {
        return to - from;
    }

    /** The bytes that {@link #encode} gives. */
    long size() {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> Math.ceilDiv(count(), Byte.SIZE);
            case INT32, FLOAT -> (long) Integer.BYTES * count();
            case INT64, DOUBLE -> (long) Long.BYTES * count();
            case FIXED_LEN_BYTE_ARRAY, INT96 -> (long) type.getTypeLength() * count();
            case BINARY -> (long) Integer.BYTES * count() + sum(((BytesVector) vector).lengths());
        };
    }

    private long sum(int[] lengths) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += lengths[i];
        }
        return sum;
    }

    BytesInput encode() {
        ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(size())).order(ByteOrder.LITTLE_ENDIAN);
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> putBits(numbers(), out.array());
            case INT32 -> putInts(numbers(), out);
            case FLOAT -> putFloats(numbers(), out);
            case INT64, DOUBLE -> out.asLongBuffer().put(numbers(), from, count());
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> putBytes((BytesVector) vector, out);
        }
        return BytesInput.from(out.array());
    }

    private long[] numbers() {
        return ((FixedVector) vector).values();
    }

    private void putBits(long[] values, byte[] out) {
        for (int i = 0; i < count(); i++) {
            out[i / Byte.SIZE] |= (byte) (values[from + i] << i % Byte.SIZE);
        }
    }

    private void putInts(long[] values, ByteBuffer out) {
        for (int i = 0; i < count(); i++) {
            out.putInt(i * Integer.BYTES, (int) values[from + i]);
        }
    }

    private void putFloats(long[] values, ByteBuffer out) {
        for (int i = from; i < to; i++) {
            out.putFloat((float) Double.longBitsToDouble(values[i]));
        }
    }

    private void putBytes(BytesVector strings, ByteBuffer out) {
        boolean hasLengths = type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
        for (int i = from; i < to; i++) {
            if (hasLengths) {
                out.putInt(strings.lengths()[i]);
            }
            out.put(strings.data(), strings.starts()[i], strings.lengths()[i]);
        }
    }

    /** Widens the bounds of {@code statistics} to these values. */
    void addTo(Statistics<?> statistics) {
        boolean isOrderPlain = switch (type.getPrimitiveTypeName()) {
            case FLOAT, DOUBLE -> false;
            case FIXED_LEN_BYTE_ARRAY -> !(type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation);
            default -> true;
        };
        if (!isOrderPlain) {
            // The library knows the order of these, and counts NaNs.
            for (int i = from; i < to; i++) {
                addTo(statistics, i);
            }
        } else if (count() > 0) {
            addTo(statistics, extreme(-1));
            addTo(statistics, extreme(1));
        }
    }

    /** As {@link #addTo(Statistics)}, for the strings at these positions only. */
    void addTo(Statistics<?> statistics, BitSet positions) {
        positions.stream().forEach(position -> addTo(statistics, position));
    }

    /** The position of the least value for a {@code sign} of -1, and of the greatest for 1. */
    private int extreme(int sign) {
        return vector instanceof BytesVector strings ? extreme(strings, sign) : extreme(numbers(), sign);
    }

    private int extreme(long[] values, int sign) {
        long flip = sign >> 1;
        int found = from;
        for (int i = from + 1; i < to; i++) {
            found = (values[i] ^ flip) > (values[found] ^ flip) ? i : found;
        }
        return found;
    }

    private int extreme(BytesVector strings, int sign) {
        byte[] data = strings.data();
        int[] starts = strings.starts();
        int[] lengths = strings.lengths();
        int found = from;
        for (int i = from + 1; i < to; i++) {
            int order = Arrays.compareUnsigned(
                    data, starts[i], starts[i] + lengths[i], data, starts[found], starts[found] + lengths[found]);
            found = Integer.signum(order) == sign ? i : found;
        }
        return found;
    }

    private void addTo(Statistics<?> statistics, int position) {
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> statistics.updateStats(numbers()[position] != 0);
            case INT32 -> statistics.updateStats((int) numbers()[position]);
            case INT64 -> statistics.updateStats(numbers()[position]);
            case FLOAT -> statistics.updateStats((float) Double.longBitsToDouble(numbers()[position]));
            case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(numbers()[position]));
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> statistics.updateStats(binary(position));
        }
    }

    void addTo(BloomFilter filter) {
        for (int i = from; i < to; i++) {
            filter.insertHash(
                    switch (type.getPrimitiveTypeName()) {
                        case BOOLEAN, INT32 -> filter.hash((int) numbers()[i]);
                        case INT64, DOUBLE -> filter.hash(numbers()[i]);
                        case FLOAT -> filter.hash((float) Double.longBitsToDouble(numbers()[i]));
                        case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> filter.hash(binary(i));
                    });
        }
    }

    private Binary binary(int position) {
        var strings = (BytesVector) vector;
        return Binary.fromReusedByteArray(strings.data(), strings.starts()[position], strings.lengths()[position]);
    }
}
