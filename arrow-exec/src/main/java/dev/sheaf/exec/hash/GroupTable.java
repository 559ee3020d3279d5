package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Buckets;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct keys of a grouping from zero; NULLs form a group. It belongs to one thread, and picks the
 * cheapest way that the data allows: no index for one integer key in ascending order, direct indexing for a dense one,
 * and otherwise hashing behind a cache of dictionary ids and small integers.
 */
public final class GroupTable {
    /** The most that a {@link DirectTable} or a {@link KeyTable} takes for an integer key. */
    private static final int INDEX_BYTES_PER_KEY = 64;

    private final List<DataType> types;
    private final MemoryReservation memory;
    private final KeyTable hashed;
    private final KeyTable.Scratch scratch = new KeyTable.Scratch();
    private final CodeCache cache;
    private @Nullable AscendingTable ascending;
    private @Nullable DirectTable direct;

    public GroupTable(List<DataType> types, MemoryReservation memory) {
        this.types = types;
        this.hashed = new KeyTable(types, memory);
        this.cache = new CodeCache(types, memory);
        this.memory = memory;
        this.ascending = isOneInteger(types) ? new AscendingTable(types.getFirst(), memory) : null;
    }

    private static boolean isOneInteger(List<DataType> types) {
        return types.size() == 1 && types.getFirst().comparesAsInteger();
    }

    /** Row {@code g} is the key of group {@code g}. */
    public RowBuffer keys() {
        return ascending != null ? ascending.keys() : direct != null ? direct.keys() : hashed.keys();
    }

    /** Whether there is one key, a narrow integer without NULLs, that ascends with the groups' numbers. */
    public boolean keysAscend() {
        return ascending != null;
    }

    /** The memory that the next batch may take all at once, besides doubling arrays. */
    public long bytesToIndex() {
        return keysAscend() ? (long) size() * INDEX_BYTES_PER_KEY : 0;
    }

    public int size() {
        return keys().size();
    }

    /** Writes the group of each live row {@code r} to {@code groups[r]}. */
    public void findOrAdd(Vector[] keys, Selection rows, int[] groups) {
        if (ascending != null) {
            if (ascending.findOrAdd(keys[0], rows, groups)) {
                return;
            }
            switchToIndexing(ascending.keys());
        }
        index(keys, rows, groups);
    }

    private void index(Vector[] keys, Selection rows, int[] groups) {
        if (direct != null) {
            if (direct.findOrAdd(keys[0], rows, groups)) {
                return;
            }
            switchToHashing(direct);
        }
        Selection misses = cache.lookUp(keys, rows, groups);
        if (misses == null) {
            hash(keys, rows, groups);
        } else if (!misses.isEmpty()) {
            hash(keys, misses, groups);
            cache.complete(rows, groups);
        }
    }

    private void hash(Vector[] keys, Selection rows, int[] groups) {
        KeyHasher.hash(keys, types, rows, scratch.hashes);
        hashed.findOrAdd(keys, rows, groups, scratch);
    }

    /** Distinct keys get their numbers again. */
    private void switchToIndexing(RowBuffer known) {
        ascending = null;
        direct = new DirectTable(types.getFirst(), memory);
        var groups = new int[Math.min(known.size(), Batch.CAPACITY)];
        known.forEachSlice(0, known.size(), (_, columns, rows) -> index(columns, rows, groups));
        memory.release((long) known.column(0).capacity() * Long.BYTES);
    }

    private void switchToHashing(DirectTable from) {
        direct = null;
        from.discard();
        hashed.adopt(from.keys(), scratch);
    }

    /**
     * Splits the groups into {@code count} partitions, the same way in every table of these types. Neighbouring integer
     * keys stay together, so that a partition can be indexed directly too.
     */
    public int[][] partition(int count, MemoryReservation memory) {
        RowBuffer keys = keys();
        int[] partitions = memory.ints(keys.size());
        if (types.size() == 1 && types.getFirst().isInteger()) {
            FixedVector key = (FixedVector) keys.column(0);
            for (int group = 0; group < partitions.length; group++) {
                long page = key.isNull(group) ? 0 : key.values()[group] >> DirectTable.PAGE_BITS;
                partitions[group] = KeyHasher.partition(KeyHasher.hash(page), count);
            }
        } else {
            keys.forEachSlice(0, keys.size(), (first, columns, rows) -> {
                KeyHasher.hash(columns, types, rows, scratch.hashes);
                for (int i = 0; i < rows.count(); i++) {
                    partitions[first + i] = KeyHasher.partition(scratch.hashes[i], count);
                }
            });
        }
        return Buckets.of(partitions, count);
    }
}
