package dev.sheaf.exec.memory;

import java.util.concurrent.atomic.AtomicLong;

/**
 * What one cache holds of a {@link MemoryBudget}. It counts inside the limit and the ceiling, but only fills what is
 * free: queries spill, wait and fail as if it were empty, and what they take is evicted. Thread-safe.
 *
 * <p>An entry that a query keeps using after its eviction is no longer counted here, so the query reserves it.
 */
public final class CacheMemory implements AutoCloseable {
    private final MemoryBudget budget;
    private final Evictor evictor;
    private final AtomicLong held = new AtomicLong();

    @FunctionalInterface
    public interface Evictor {
        /**
         * Drops entries of at least {@code bytes}, or all, and {@linkplain CacheMemory#release releases} them. Any thread
         * that reserves memory may call this, for any database. So it must not throw, and no thread may use a {@link
         * MemoryReservation} or wait while it holds a lock that this takes.
         */
        void evict(long bytes);
    }

    CacheMemory(MemoryBudget budget, Evictor evictor) {
        this.budget = budget;
        this.evictor = evictor;
    }

    /** Never waits or evicts, so the cache may hold its lock. If refused, it drops entries of its own or keeps nothing. */
    public boolean tryReserve(long bytes) {
        boolean granted = budget.tryCache(bytes);
        held.addAndGet(granted ? bytes : 0);
        return granted;
    }

    public void release(long bytes) {
        held.addAndGet(-bytes);
        budget.addCached(-bytes);
    }

    public long held() {
        return held.get();
    }

    void evict(long bytes) {
        if (bytes > 0 && held() > 0) {
            evictor.evict(bytes);
        }
    }

    /** Evicts everything. Call when nothing is being added. */
    @Override
    public void close() {
        budget.caches.remove(this);
        evict(Long.MAX_VALUE);
    }
}
