package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.LittleEndian;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the bytes that a file would store for a value: what its bloom filter hashed. */
final class StoredValues {
    private static final long MICROS_PER_MILLI = 1000;

    private StoredValues() {}

    /**
     * Every PLAIN encoding, without a length prefix, of a stored value that equals {@code value}.
     *
     * @return none if the column cannot hold the value, and null if its encodings cannot be listed
     */
    static @Nullable List<byte[]> encodings(Scalar value, LeafColumn column) {
        DataType type = value.type();
        if (column.type().isFloating()) {
            return type.isFloating() ? ofFloat(value.asDouble(), column) : null;
        }
        if (column.type().isNumeric()) {
            return type.isNumeric() && !type.isFloating() ? ofExact(value.asDecimal(), column) : null;
        }
        if (!type.equals(column.type()) || type.equals(DataType.BOOLEAN)) {
            return null;
        }
        return switch (column.conversion()) {
            case NONE -> List.of(type.isBytes() ? value.bytes() : littleEndian(value.low(), column));
            case MILLIS_TO_MICROS ->
                value.low() % MICROS_PER_MILLI == 0
                        ? List.of(littleEndian(value.low() / MICROS_PER_MILLI, column))
                        : List.of();
            default -> null;
        };
    }

    /** NaN has many encodings, and zero two. */
    private static @Nullable List<byte[]> ofFloat(double value, LeafColumn column) {
        if (Double.isNaN(value) || column.storesBytes()) {
            return null;
        }
        boolean isSingle = column.byteWidth() == Float.BYTES;
        if (isSingle && (float) value != value) {
            return List.of();
        }
        return (value == 0 ? Stream.of(0.0, -0.0) : Stream.of(value))
                .map(each -> isSingle ? Float.floatToRawIntBits(each.floatValue()) : Double.doubleToRawLongBits(each))
                .map(bits -> littleEndian(bits, column))
                .toList();
    }

    /** A value too large for the column is cut to its width, which can only cause a false positive. */
    private static @Nullable List<byte[]> ofExact(BigDecimal value, LeafColumn column) {
        BigDecimal scaled = value.setScale(column.type().scale(), RoundingMode.DOWN);
        if (scaled.compareTo(value) != 0) {
            return List.of();
        }
        BigInteger unscaled = scaled.unscaledValue();
        if (!column.storesBytes()) {
            return List.of(littleEndian(unscaled.longValue(), column));
        }
        if (column.byteWidth() == 0) {
            // A decimal of variable length may carry any number of sign bytes.
            return null;
        }
        var bigEndian = new byte[column.byteWidth()];
        for (int i = 0; i < bigEndian.length; i++) {
            bigEndian[i] =
                    unscaled.shiftRight(Byte.SIZE * (bigEndian.length - 1 - i)).byteValue();
        }
        return List.of(bigEndian);
    }

    private static byte[] littleEndian(long bits, LeafColumn column) {
        var bytes = new byte[Long.BYTES];
        LittleEndian.putLong(bytes, 0, bits);
        return Arrays.copyOf(bytes, column.byteWidth());
    }
}
