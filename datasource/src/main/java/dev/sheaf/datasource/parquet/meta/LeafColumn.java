package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A primitive column of one file, at any depth.
 *
 * @param ordinal its position among the chunks of a row group, and in the footer's column orders
 * @param byteWidth the size of a plain value; 0 for BYTE_ARRAY, and 1 for BOOLEAN as statistics store it
 */
public record LeafColumn(
        String name,
        int ordinal,
        Type physicalType,
        int byteWidth,
        Nesting nesting,
        DataType type,
        StoredConversion conversion)
        implements FileColumn {

    public boolean optional() {
        return nesting.definition() > 0;
    }

    /** The same stored values, taken for another type. */
    public LeafColumn as(DataType other, StoredConversion by) {
        return new LeafColumn(name, ordinal, physicalType, byteWidth, nesting, other, by);
    }

    /** Whether a stored value is a string of bytes rather than a number. */
    public boolean storesBytes() {
        return switch (physicalType) {
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> true;
            case BOOLEAN, INT32, INT64, FLOAT, DOUBLE -> false;
        };
    }

    /** A vector for values as they are stored: what {@link StoredConversion#apply} starts from. */
    public FlatVector allocateStored(int capacity, MemoryReservation memory) {
        return storesBytes() ? new BytesVector(capacity, memory) : new FixedVector(capacity, memory);
    }

    /**
     * The value of one statistic, which is encoded as PLAIN but without a length prefix. Whether the statistic may be
     * trusted is for the caller to judge.
     *
     * @return a scalar of {@link #type}, or null if the bytes are no value of this column
     */
    public @Nullable Scalar decodeStatistic(byte[] plain) {
        boolean hasWrongSize = byteWidth > 0 && plain.length != byteWidth;
        if (hasWrongSize || type.kind() == TypeKind.NULL || (type.isDecimal() && plain.length == 0)) {
            return null;
        }
        if (conversion == StoredConversion.NONE) {
            return storesBytes() ? Scalar.ofBytes(type, plain.clone()) : Scalar.ofLong(type, storedNumber(plain));
        }
        MemoryReservation memory = MemoryReservation.unbudgeted();
        FlatVector stored = allocateStored(1, memory);
        if (stored instanceof FixedVector numbers) {
            numbers.values()[0] = storedNumber(plain);
        } else {
            stored.set(0, plain, 0, plain.length);
        }
        FlatVector value = FlatVector.allocate(type, 1, memory);
        try {
            conversion.apply(stored, new int[] {0}, 0, 1, value);
        } catch (ArithmeticException outOfRange) {
            return null;
        }
        return value.get(0, type);
    }

    private static long storedNumber(byte[] plain) {
        return switch (plain.length) {
            case Long.BYTES -> LittleEndian.getLong(plain, 0);
            case Integer.BYTES -> LittleEndian.getInt(plain, 0);
            default -> plain[0] & 1;
        };
    }
}
