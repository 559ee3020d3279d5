package dev.sheaf.storage;

import java.util.LinkedHashMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The most recently used values whose sizes add up to a capacity. The newest stays even if it alone is over it.
 * Thread-safe.
 */
public final class SizedCache<K, V> {
    private final long fullCapacity;
    private final ToLongFunction<V> sizeOf;

    /** Least recently used first. */
    private final LinkedHashMap<K, V> entries = new LinkedHashMap<>();

    private long capacity;
    private long size;

    public SizedCache(long capacity, ToLongFunction<V> sizeOf) {
        this.fullCapacity = capacity;
        this.capacity = capacity;
        this.sizeOf = sizeOf;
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
        V replaced = entries.putLast(key, value);
        size += sizeOf.applyAsLong(value) - (replaced == null ? 0 : sizeOf.applyAsLong(replaced));
        evict();
    }

    /** Makes the capacity a share of what it was at first. With a share of zero it keeps nothing at all. */
    public synchronized void resize(double share) {
        capacity = (long) Math.ceil(fullCapacity * share);
        evict();
    }

    private void evict() {
        while (size > capacity && entries.size() > (capacity > 0 ? 1 : 0)) {
            size -= sizeOf.applyAsLong(entries.pollFirstEntry().getValue());
        }
    }
}
