package dev.sheaf.exec.memory;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that the queries of one session may hold together. Thread-safe. */
public final class MemoryBudget {
    private final AtomicLong used = new AtomicLong();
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
    boolean tryTake(long bytes, long spare) {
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
}
