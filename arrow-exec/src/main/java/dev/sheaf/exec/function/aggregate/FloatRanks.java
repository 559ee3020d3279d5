package dev.sheaf.exec.function.aggregate;

/**
 * Doubles as integers in SQL's order. Unlike an {@link OrderKeys order key}, a rank keeps the sign of a zero, so that an
 * aggregate can return the very value that it chose.
 */
final class FloatRanks {
    private FloatRanks() {}

    static long of(long bits) {
        return mirrorNegatives(Double.doubleToLongBits(Double.longBitsToDouble(bits)));
    }

    static long toBits(long rank) {
        return mirrorNegatives(rank);
    }

    private static long mirrorNegatives(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }
}
