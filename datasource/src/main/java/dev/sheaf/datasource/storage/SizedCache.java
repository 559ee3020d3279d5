package dev.sheaf.datasource.storage;

import java.util.LinkedHashMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The most recently used values whose sizes add up to a capacity. The newest stays even if it alone is over it.
 * Thread-safe.
 */
public final class SizedCache<K, V> {
    private final long capacity;
    private final ToLongFunction<V> sizeOf;

    /** Least recently used first. */
    private final LinkedHashMap<K, V> entries = new LinkedHashMap<>();

    private long size;

    public SizedCache(long capacity, ToLongFunction<V> sizeOf) {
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
        while (size > capacity && entries.size() > 1) {
            size -= sizeOf.applyAsLong(entries.pollFirstEntry().getValue());
        }
    }
}
