package dev.sheaf.exec.function.scalar.number;

/**
 * Arithmetic in 64 bits, without a branch per row. Each loop writes results that may have wrapped, and returns their
 * <em>spread</em>: a number {@code s} such that every true result is from {@code ~s} to {@code s}, or a negative number
 * if it can promise none. The loops up to {@code end} take no selection, so that the JIT turns them into SIMD code.
 */
final class NarrowLoops {
    static final long UNKNOWN = -1;

    private NarrowLoops() {}

    static long add(long[] left, long[] right, long[] results, int end) {
        long spread = 0;
        for (int row = 0; row < end; row++) {
            long sum = left[row] + right[row];
            spread |= sumSpread(left[row], right[row], sum);
            results[row] = sum;
        }
        return spread;
    }

    static long add(long[] left, long[] right, long[] results, int[] rows, int count) {
        long spread = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            long sum = left[row] + right[row];
            spread |= sumSpread(left[row], right[row], sum);
            results[row] = sum;
        }
        return spread;
    }

    static long subtract(long[] left, long[] right, long[] results, int end) {
        long spread = 0;
        for (int row = 0; row < end; row++) {
            long difference = left[row] - right[row];
            spread |= sumSpread(left[row], ~right[row], difference);
            results[row] = difference;
        }
        return spread;
    }

    static long subtract(long[] left, long[] right, long[] results, int[] rows, int count) {
        long spread = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            long difference = left[row] - right[row];
            spread |= sumSpread(left[row], ~right[row], difference);
            results[row] = difference;
        }
        return spread;
    }

    static long multiply(long[] left, long[] right, long[] results, int end) {
        long leftSpread = 0;
        long rightSpread = 0;
        for (int row = 0; row < end; row++) {
            leftSpread |= spread(left[row]);
            rightSpread |= spread(right[row]);
            results[row] = left[row] * right[row];
        }
        return productSpread(leftSpread, rightSpread);
    }

    static long multiply(long[] left, long[] right, long[] results, int[] rows, int count) {
        long spread = 0;
        long overflow = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            long product = left[row] * right[row];
            overflow |= Math.multiplyHigh(left[row], right[row]) ^ (product >> 63);
            spread |= spread(product);
            results[row] = product;
        }
        return overflow == 0 ? spread : UNKNOWN;
    }

    /** Truncates. Gives up at a zero divisor. */
    static long divide(long[] left, long[] right, long[] results, int[] rows, int count) {
        long spread = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            if (right[row] == 0 || left[row] == Long.MIN_VALUE) {
                return UNKNOWN;
            }
            results[row] = left[row] / right[row];
            spread |= spread(results[row]);
        }
        return spread;
    }

    static long remainder(long[] left, long[] right, long[] results, int[] rows, int count) {
        long spread = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            if (right[row] == 0) {
                return UNKNOWN;
            }
            results[row] = left[row] % right[row];
            spread |= spread(results[row]);
        }
        return spread;
    }

    private static long spread(long value) {
        return value ^ (value >> 63);
    }

    /** A sum has wrapped if its sign differs from that of both terms. */
    private static long sumSpread(long left, long right, long sum) {
        return spread(sum) | ((left ^ sum) & (right ^ sum) & Long.MIN_VALUE);
    }

    /** SIMD has no high half of a product, but a product has no more bits than its factors together. */
    private static long productSpread(long leftSpread, long rightSpread) {
        int bits = 2 * Long.SIZE - Long.numberOfLeadingZeros(leftSpread) - Long.numberOfLeadingZeros(rightSpread);
        return bits < Long.SIZE - 1 ? 1L << bits : UNKNOWN;
    }
}
