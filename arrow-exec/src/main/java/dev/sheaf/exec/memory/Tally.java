package dev.sheaf.exec.memory;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that are counted against one limit, and the rules that compare them with it. Thread-safe. */
final class Tally {
    /** What a few workers' scans hold, in pages of a few megabytes. It does not shrink with the limit. */
    private static final long SCAN_BYTES = 32 << 20;

    /** Growth by less than one part in this many of the free memory is too little to spill for. */
    private static final int TRIFLE_PARTS = 32;

    /** Spilling takes buffers of about this size itself. */
    private static final long LEAST_TO_SPILL = 128 << 10;

    /** Held by queries, results and tables. */
    final AtomicLong used = new AtomicLong();

    /** Announced by state that can spill. */
    final AtomicLong expected = new AtomicLong();

    /** Held by caches. No rule but {@link #excess} looks at it, so a cache causes no spill and no refusal. */
    final AtomicLong cached = new AtomicLong();

    boolean tryTake(long bytes, long limit) {
        long before;
        do {
            before = used.get();
            if (bytes > limit - before) {
                return false;
            }
        } while (!used.compareAndSet(before, before + bytes));
        return true;
    }

    /** Negative if the limit was lowered below what is in use. */
    long left(long limit) {
        return limit - used.get();
    }

    /** What the caches must give up, if it is positive. */
    long excess(long limit) {
        return cached.get() - Math.max(left(limit), 0);
    }

    /** Whether state that can spill may grow by {@code bytes}, which it has announced. */
    boolean allowsGrowth(long bytes, long limit) {
        long left = Math.max(left(limit), 0);
        return expected.get() <= left - headroom(limit) || bytes <= Math.max(left / TRIFLE_PARTS, LEAST_TO_SPILL);
    }

    /** What state that can spill leaves to everything else: a quarter of the limit, and up to half of a small one. */
    private static long headroom(long limit) {
        return Math.clamp(SCAN_BYTES, limit / 4, limit / 2);
    }
}
