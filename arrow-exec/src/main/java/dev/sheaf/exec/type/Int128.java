package dev.sheaf.exec.type;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * Signed 128-bit integers as a high and a low word, without allocation. The low word of a sum, difference, negation or
 * product is just that of the low words, so only the high word needs a method:
 *
 * <pre>{@code
 * long high = Int128.addHigh(leftHigh, leftLow, rightHigh, rightLow);
 * long low = leftLow + rightLow;
 * boolean wrapped = Int128.addOverflowed(leftHigh, rightHigh, high);
 * }</pre>
 */
public final class Int128 {
    private static final long[] POWER_HIGHS = new long[DataType.MAX_PRECISION + 1];
    private static final long[] POWER_LOWS = new long[DataType.MAX_PRECISION + 1];
    private static final long HALF_WORD = 0xFFFF_FFFFL;

    static {
        POWER_LOWS[0] = 1;
        for (int i = 1; i < POWER_LOWS.length; i++) {
            POWER_HIGHS[i] = multiplyHigh(POWER_HIGHS[i - 1], POWER_LOWS[i - 1], 0, 10);
            POWER_LOWS[i] = POWER_LOWS[i - 1] * 10;
        }
    }

    private Int128() {}

    /** Whether the low word alone holds the value. */
    public static boolean isNarrow(long high, long low) {
        return high == low >> 63;
    }

    public static long addHigh(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        long carry = ((leftLow & rightLow) | ((leftLow | rightLow) & ~(leftLow + rightLow))) >>> 63;
        return leftHigh + rightHigh + carry;
    }

    public static boolean addOverflowed(long leftHigh, long rightHigh, long sumHigh) {
        return ((leftHigh ^ sumHigh) & (rightHigh ^ sumHigh)) < 0;
    }

    public static long negateHigh(long high, long low) {
        return low == 0 ? -high : ~high;
    }

    public static long absHigh(long high, long low) {
        return high < 0 ? negateHigh(high, low) : high;
    }

    /** The low word of the magnitude, which is unsigned. */
    public static long absLow(long high, long low) {
        return high < 0 ? -low : low;
    }

    /** The high word of a product that wraps at 128 bits. */
    public static long multiplyHigh(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        return Math.unsignedMultiplyHigh(leftLow, rightLow) + leftLow * rightHigh + leftHigh * rightLow;
    }

    /** Whether the magnitude of the product reaches 2^127. */
    public static boolean multiplyOverflows(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        long leftTop = absHigh(leftHigh, leftLow);
        long rightTop = absHigh(rightHigh, rightLow);
        if (leftTop != 0 && rightTop != 0) {
            return true;
        }
        long leftBottom = absLow(leftHigh, leftLow);
        long rightBottom = absLow(rightHigh, rightLow);
        long top = leftTop | rightTop;
        long factor = leftTop == 0 ? leftBottom : rightBottom;
        long cross = top * factor;
        long carry = Math.unsignedMultiplyHigh(leftBottom, rightBottom);
        return Math.unsignedMultiplyHigh(top, factor) != 0 || (cross | carry | (cross + carry)) < 0;
    }

    /** Divides unsigned 128 bits by an unsigned word that exceeds {@code high}, so that the quotient fits a word. */
    public static long divideUnsigned(long high, long low, long divisor) {
        if (high == 0) {
            return Long.divideUnsigned(low, divisor);
        }
        // Knuth's algorithm D in base 2^32, which wants the divisor's top bit set.
        int shift = Long.numberOfLeadingZeros(divisor);
        long normalized = divisor << shift;
        long top = (high << shift) | (low >>> 1 >>> (63 - shift));
        long bottom = low << shift;
        long first = quotientDigit(top, bottom >>> 32, normalized);
        long remainder = ((top << 32) | (bottom >>> 32)) - first * normalized;
        return (first << 32) | quotientDigit(remainder, bottom & HALF_WORD, normalized);
    }

    private static long quotientDigit(long top, long nextDigit, long divisor) {
        long leading = divisor >>> 32;
        long digit = Long.divideUnsigned(top, leading);
        long rest = top - digit * leading;
        while (rest <= HALF_WORD
                && (digit > HALF_WORD
                        || Long.compareUnsigned(digit * (divisor & HALF_WORD), (rest << 32) | nextDigit) > 0)) {
            digit--;
            rest += leading;
        }
        return digit;
    }

    public static long powerOfTenHigh(int exponent) {
        return POWER_HIGHS[exponent];
    }

    /** The whole power up to an exponent of {@link DataType#MAX_NARROW_PRECISION}. */
    public static long powerOfTenLow(int exponent) {
        return POWER_LOWS[exponent];
    }

    /** Whether the value has at most {@code precision} decimal digits. */
    public static boolean fitsPrecision(long high, long low, int precision) {
        long top = absHigh(high, low);
        return top >= 0 && OrderKeys.compare(top, absLow(high, low), POWER_HIGHS[precision], POWER_LOWS[precision]) < 0;
    }

    public static BigInteger toBigInteger(long high, long low) {
        if (isNarrow(high, low)) {
            return BigInteger.valueOf(low);
        }
        return new BigInteger(
                ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array());
    }
}
