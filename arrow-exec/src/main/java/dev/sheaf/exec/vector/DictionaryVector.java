package dev.sheaf.exec.vector;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Rows that point at the entries of a flat vector: a Parquet dictionary, the build side of a join, a sorted buffer. A
 * NULL row points at a NULL entry.
 *
 * <p>Vectors with the same {@link #generation} have the same {@link #size} entries, so whatever is computed per entry
 * can be kept under that number. {@link #TRANSIENT} makes no such promise.
 */
public final class DictionaryVector implements Vector {
    public static final long TRANSIENT = 0;

    private static final AtomicLong GENERATIONS = new AtomicLong();

    private final FlatVector base;
    private final int size;
    private final long generation;
    private final int[] ids;

    public DictionaryVector(FlatVector base, int size, long generation, int[] ids) {
        this.base = base;
        this.size = size;
        this.generation = generation;
        this.ids = ids;
    }

    /** A mere indirection into {@code base}, of which only the entries that live rows point at are valid. */
    public static DictionaryVector view(FlatVector base, int[] ids) {
        return new DictionaryVector(base, 0, TRANSIENT, ids);
    }

    public static long nextGeneration() {
        return GENERATIONS.incrementAndGet();
    }

    /** The same entries under other ids. */
    public DictionaryVector withIds(int[] newIds) {
        return new DictionaryVector(base, size, generation, newIds);
    }

    @Override
    public FlatVector base() {
        return base;
    }

    @Override
    public int[] ids() {
        return ids;
    }

    public int size() {
        return size;
    }

    public long generation() {
        return generation;
    }
}
