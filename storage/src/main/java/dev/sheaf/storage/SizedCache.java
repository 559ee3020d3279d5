package dev.sheaf.storage;

import dev.sheaf.exec.memory.CacheMemory;
import dev.sheaf.exec.memory.MemoryBudget;
import java.util.LinkedHashMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The most recently used values whose sizes on the heap add up to a capacity. The newest stays even if it alone is over
 * it. All are charged to a budget, and go when that has a better use for their bytes. Thread-safe.
 */
public final class SizedCache<K, V> {
    private final long fullCapacity;
    private final ToLongFunction<V> sizeOf;
    private final CacheMemory memory;

    /** Least recently used first. */
    private final LinkedHashMap<K, V> entries = new LinkedHashMap<>();

    private long capacity;

    /** A small cache that no budget pays for, whose sizes may be in any unit. */
    public SizedCache(long capacity, ToLongFunction<V> sizeOf) {
        this(new MemoryBudget(Long.MAX_VALUE), capacity, sizeOf);
    }

    /** {@code sizeOf} must always give the same for one value. */
    public SizedCache(MemoryBudget budget, long capacity, ToLongFunction<V> sizeOf) {
        this.fullCapacity = capacity;
        this.capacity = capacity;
        this.sizeOf = sizeOf;
        memory = budget.cache(this::evict);
    }

    public synchronized @Nullable V get(K key) {
        V value = entries.get(key);
        if (value != null) {
            entries.putLast(key, value);
        }
        return value;
    }

    /** Computes a missing value without holding the lock, so two threads may both compute it. */
    public V get(K key, Function<K, V> compute) {
        V value = get(key);
        if (value == null) {
            value = compute.apply(key);
            put(key, value);
        }
        return value;
    }

    public synchronized void put(K key, V value) {
        V replaced = entries.remove(key);
        if (replaced != null) {
            memory.release(sizeOf.applyAsLong(replaced));
        }
        if (capacity == 0) {
            return;
        }
        long size = sizeOf.applyAsLong(value);
        evict(memory.held() + size - capacity);
        while (!memory.tryReserve(size)) {
            if (entries.isEmpty()) {
                return;
            }
            evict(size);
        }
        entries.put(key, value);
    }

    /** Makes the capacity a share of what it was at first. With a share of zero it keeps nothing at all. */
    public synchronized void resize(double share) {
        capacity = (long) Math.ceil(fullCapacity * share);
        evict(memory.held() - capacity);
    }

    private synchronized void evict(long bytes) {
        for (long freed = 0; freed < bytes && !entries.isEmpty(); ) {
            long size = sizeOf.applyAsLong(entries.pollFirstEntry().getValue());
            memory.release(size);
            freed += size;
        }
    }
}
