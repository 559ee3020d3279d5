package dev.sheaf.exec.memory;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that the queries of one session may hold together. Thread-safe. */
public class MemoryBudget {
    /** What a few workers' scans hold, in pages of a few megabytes. It does not shrink with the limit. */
    private static final long SCAN_BYTES = 32 << 20;

    /** Growth by less than one part in this many of the free memory is too little to spill for. */
    private static final int TRIFLE_PARTS = 32;

    /** Spilling takes buffers of about this size itself. */
    private static final long LEAST_TO_SPILL = 128 << 10;

    private final AtomicLong used = new AtomicLong();
    private final AtomicLong expected = new AtomicLong();
    private volatile long limit;

    public MemoryBudget(long limit) {
        this.limit = limit;
    }

    /** Opens an empty account. {@code owner} is named when the budget refuses it. */
    public MemoryReservation reservation(String owner) {
        return new MemoryReservation(this, owner);
    }

    public long limit() {
        return limit;
    }

    public void setLimit(long bytes) {
        limit = bytes;
    }

    public long used() {
        return used.get();
    }

    /** Takes {@code bytes} if at least {@code spare} are free afterwards. */
    protected boolean tryTake(long bytes, long spare) {
        long before;
        do {
            before = used.get();
            if (bytes > limit - spare - before) {
                return false;
            }
        } while (!used.compareAndSet(before, before + bytes));
        return true;
    }

    void giveBack(long bytes) {
        used.addAndGet(-bytes);
    }

    /** Adds to the growth that all accounts together expect, and returns the sum. */
    long expect(long change) {
        return change == 0 ? expected.get() : expected.addAndGet(change);
    }

    /** Whether state that can spill may grow by {@code bytes}, while all such state expects to grow by {@code total}. */
    protected boolean allowsGrowth(long bytes, long total) {
        long left = Math.max(limit - used(), 0);
        return total <= left - headroom() || bytes <= Math.max(left / TRIFLE_PARTS, LEAST_TO_SPILL);
    }

    /** What state that can spill leaves to everything else: a quarter of the limit, and up to half of a small one. */
    long headroom() {
        long whole = limit;
        return Math.clamp(SCAN_BYTES, whole / 4, whole / 2);
    }
}
