package dev.sheaf.exec.function.aggregate;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Int128;
import dev.sheaf.exec.vector.FixedVector;

/** Checks that a computed integer or decimal fits the type that its aggregate declares. */
final class ExactResults {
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
        return type.isDecimal() ? Int128.fitsPrecision(high, low, type.precision()) : Int128.isNarrow(high, low);
    }

    static SheafException overflow(String function, DataType type) {
        return new SheafException(
                SqlState.OUT_OF_RANGE, "Overflow: the result of " + function + " is out of range for " + type);
    }
}
