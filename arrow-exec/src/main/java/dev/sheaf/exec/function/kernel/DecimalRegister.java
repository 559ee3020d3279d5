package dev.sheaf.exec.function.kernel;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.vector.FixedVector;
import java.math.RoundingMode;

/**
 * One unscaled 128-bit value under computation, reused from row to row. An operation that returns false has overflowed
 * and left garbage. To round a DECIMAL(38,4) to two places: {@code load(source, row)}, then
 * {@code scaleDown(2, HALF_UP)}, then {@code store(result, row)}.
 */
public final class DecimalRegister {
    private long high;
    private long low;

    public long high() {
        return high;
    }

    public long low() {
        return low;
    }

    public void load(long value) {
        high = value >> 63;
        low = value;
    }

    public void load(FixedVector source, int row) {
        high = source.high(row);
        low = source.values()[row];
    }

    public void store(FixedVector target, int row) {
        target.set(row, high, low);
    }

    public void negate() {
        high = Int128.negateHigh(high, low);
        low = -low;
    }

    public boolean add(long otherHigh, long otherLow) {
        long before = high;
        high = Int128.addHigh(high, low, otherHigh, otherLow);
        low += otherLow;
        return !Int128.addOverflowed(before, otherHigh, high);
    }

    public boolean multiply(long otherHigh, long otherLow) {
        if (Int128.isNarrow(high, low) && Int128.isNarrow(otherHigh, otherLow)) {
            high = Math.multiplyHigh(low, otherLow);
        } else if (Int128.multiplyOverflows(high, low, otherHigh, otherLow)) {
            return false;
        } else {
            high = Int128.multiplyHigh(high, low, otherHigh, otherLow);
        }
        low *= otherLow;
        return true;
    }

    /** Multiplies by ten to the power of {@code digits}. */
    public boolean scaleUp(int digits) {
        if (digits > DataType.MAX_PRECISION) {
            return (high | low) == 0;
        }
        return multiply(Int128.powerOfTenHigh(digits), Int128.powerOfTenLow(digits));
    }

    /** Divides by ten to the power of {@code digits}. */
    public void scaleDown(int digits, RoundingMode mode) {
        // Only the last division may round to nearest: 0.449 would otherwise go by 0.45 and 0.5 to 1.
        RoundingMode early = mode == RoundingMode.HALF_UP ? RoundingMode.DOWN : mode;
        int left = digits;
        for (; left > DataType.MAX_NARROW_PRECISION; left -= DataType.MAX_NARROW_PRECISION) {
            divide(Int128.powerOfTenLow(DataType.MAX_NARROW_PRECISION), early);
        }
        divide(Int128.powerOfTenLow(left), mode);
    }

    /** {@code divisor} is not zero, and {@code mode} is HALF_UP, DOWN, FLOOR or CEILING. */
    public void divide(long divisor, RoundingMode mode) {
        boolean negative = (high ^ divisor) < 0;
        long by = divisor < 0 ? -divisor : divisor;
        long top = Int128.absHigh(high, low);
        long bottom = Int128.absLow(high, low);
        high = Long.compareUnsigned(top, by) < 0 ? 0 : Long.divideUnsigned(top, by);
        low = Int128.divideUnsigned(top - high * by, bottom, by);
        long remainder = bottom - low * by;
        boolean awayFromZero = switch (mode) {
            case HALF_UP -> Long.compareUnsigned(remainder, by - remainder) >= 0;
            case FLOOR -> remainder != 0 && negative;
            case CEILING -> remainder != 0 && !negative;
            case DOWN -> false;
            default -> throw new IllegalArgumentException(mode.name());
        };
        if (awayFromZero) {
            add(0, 1);
        }
        if (negative) {
            negate();
        }
    }
}
