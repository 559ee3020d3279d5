package dev.sheaf.exec.function.aggregate;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import java.math.BigInteger;

/** Checks that a computed integer or decimal fits the type that its aggregate declares. */
final class ExactResults {
    private static final Scalar LARGEST = Scalar.ofUnscaled(
            DataType.decimal(DataType.MAX_PRECISION, 0),
            BigInteger.TEN.pow(DataType.MAX_PRECISION).subtract(BigInteger.ONE));

    private ExactResults() {}

    /** {@code type} is BIGINT or has 38 digits, so only wide results can exceed it. */
    static void check(FixedVector results, int count, DataType type, String function) {
        if (!results.isWide()) {
            return;
        }
        for (int i = 0; i < count; i++) {
            if (!results.isNull(i) && !fits(results.high(i), results.values()[i], type)) {
                throw overflow(function, type);
            }
        }
    }

    private static boolean fits(long high, long low, DataType type) {
        if (!type.isDecimal()) {
            return high == low >> 63;
        }
        // The complement of a negative number is one less than its magnitude.
        return high < 0
                ? OrderKeys.compare(~high, ~low, LARGEST.high(), LARGEST.low()) < 0
                : OrderKeys.compare(high, low, LARGEST.high(), LARGEST.low()) <= 0;
    }

    static SheafException overflow(String function, DataType type) {
        return new SheafException(ErrorKind.DATA, "Overflow: the result of " + function + " is out of range for " + type);
    }
}
