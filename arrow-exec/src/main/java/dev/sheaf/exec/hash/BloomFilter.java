package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** A set of keys of any type with about one false positive in fifty. A key's three bits lie in one word. */
public final class BloomFilter {
    private static final int KEYS_PER_WORD = 4;

    private final List<DataType> type;
    private final long[] words;

    private BloomFilter(DataType type, long[] words) {
        this.type = List.of(type);
        this.words = words;
    }

    /** The memory that a filter of {@code count} keys takes. */
    public static long bytesFor(long count) {
        return (count / KEYS_PER_WORD + 1) * Long.BYTES;
    }

    /** An empty set with room for {@code count} keys. */
    public static BloomFilter sizedFor(DataType type, long count, MemoryReservation memory) {
        return new BloomFilter(type, memory.longs(Math.toIntExact(bytesFor(count) / Long.BYTES)));
    }

    /** The set of the first {@code count} values of {@code column}. */
    public static BloomFilter of(FlatVector column, DataType type, int count, MemoryReservation memory) {
        BloomFilter filter = sizedFor(type, count, memory);
        filter.add(column, count);
        return filter;
    }

    /** Adds the first {@code count} values of {@code column}. */
    public void add(FlatVector column, int count) {
        var positions = new int[Batch.CAPACITY];
        var hashes = new int[Batch.CAPACITY];
        Vector[] view = {DictionaryVector.view(column, positions)};
        for (int from = 0; from < count; from += Batch.CAPACITY) {
            int first = from;
            Arrays.setAll(positions, i -> first + i);
            Selection rows = Selection.first(Math.min(Batch.CAPACITY, count - from));
            KeyHasher.hash(view, type, rows, hashes);
            for (int row = 0; row < rows.count(); row++) {
                words[KeyHasher.partition(hashes[row], words.length)] |= bits(hashes[row]);
            }
        }
    }

    private static long bits(int hash) {
        return 1L << hash | 1L << (hash >>> 6) | 1L << ((hash * 0x9E37_79B9) >>> 26);
    }

    /** Writes to {@code kept}, which may be {@code rows}, the rows whose value may be in the set. Thread-safe. */
    public void select(Vector values, Selection rows, Selection kept) {
        var hashes = new int[rows.end()];
        KeyHasher.hash(new Vector[] {values}, type, rows, hashes);
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            long missing = bits(hashes[row]) & ~words[KeyHasher.partition(hashes[row], words.length)];
            hashes[row] = Long.numberOfLeadingZeros(missing) >>> 6;
        }
        // A pass of its own, so that the cache misses above overlap.
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            kept.rows()[count] = row;
            count += hashes[row];
        }
        kept.setCount(count);
    }
}
