package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.DecimalRegister;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.vector.FixedVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** The ranges of integer and decimal types. An integer is stored as a decimal of scale zero is. */
public final class ExactNumbers {
    private ExactNumbers() {}

    public static boolean isExact(DataType type) {
        return type.isInteger() || type.isDecimal();
    }

    /** The greatest value of an integer type, whose complement is the least. */
    public static long maximum(DataType integer) {
        return switch (integer.kind()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
    }

    public static boolean fitsInteger(long value, DataType integer) {
        return (value ^ (value >> 63)) <= maximum(integer);
    }

    /** Whether 128 stored bits are a value of the type. */
    public static boolean fits(long high, long low, DataType type) {
        return type.isDecimal()
                ? Int128.fitsPrecision(high, low, type.precision())
                : Int128.isNarrow(high, low) && fitsInteger(low, type);
    }

    /** The greatest unscaled value of the type that fits 64 bits. */
    public static long narrowMaximum(DataType type) {
        return type.isDecimal() && type.precision() <= DataType.MAX_NARROW_PRECISION
                ? Int128.powerOfTenLow(type.precision()) - 1
                : maximum(type);
    }

    /** Writes a value that has the type's scale, or returns false if it is out of range. */
    public static boolean store(DecimalRegister value, DataType type, FixedVector target, int row) {
        boolean fits = fits(value.high(), value.low(), type);
        if (fits) {
            value.store(target, row);
        }
        return fits;
    }

    /** Writes a value rounded to the type's scale, or returns false if it is out of range. */
    public static boolean store(BigDecimal value, DataType type, FixedVector target, int row) {
        BigInteger unscaled = value.setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
        long high = unscaled.shiftRight(Long.SIZE).longValue();
        boolean fits = unscaled.bitLength() < 2 * Long.SIZE && fits(high, unscaled.longValue(), type);
        if (fits) {
            target.set(row, high, unscaled.longValue());
        }
        return fits;
    }

    /** The most digits that a value has before its point. */
    public static int wholeDigits(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INTEGER -> 10;
            case BIGINT -> 19;
            default -> type.precision() - type.scale();
        };
    }

    /** The narrowest decimal type that holds every value of the type. */
    public static DataType decimalType(DataType type) {
        return cappedDecimal(wholeDigits(type), type.scale());
    }

    /** The decimal type of that scale, with as many of the whole digits as there is room for. */
    public static DataType cappedDecimal(int wholeDigits, int scale) {
        return DataType.decimal(Math.clamp((long) wholeDigits + scale, 1, DataType.MAX_PRECISION), scale);
    }

    /** Whether every value of {@code from}, rounded to the scale of {@code to}, is in its range. */
    static boolean alwaysFits(DataType from, DataType to) {
        if (from.isInteger() && to.isInteger()) {
            return maximum(from) <= maximum(to);
        }
        if (to.isInteger()) {
            return wholeDigits(from) < wholeDigits(to);
        }
        int roundingCarry = to.scale() < from.scale() ? 1 : 0;
        return wholeDigits(from) + roundingCarry <= wholeDigits(to);
    }
}
