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
import java.util.stream.IntStream;

/**
 * Numbers the distinct keys of a grouping from zero; NULLs form a group. It belongs to one thread, and picks the cheapest
 * way that the data allows: no index for one integer key in ascending order, direct indexing for a dense one, also if it
 * merely determines the other keys, and otherwise hashing. The last two stand behind a {@link CodeCache}.
 */
public final class GroupTable {
    /** The most that a {@link DirectTable} or a {@link KeyTable} takes for an integer key. */
    private static final int INDEX_BYTES_PER_KEY = 64;

    private final List<DataType> types;
    private final CodeCache cache;
    private final KeyRuns runs = new KeyRuns();

    /** The position of the first integer key, or -1. */
    private final int leader;

    private Numbering numbering;
    private long rowsSeen;
    private long rowsHashed;

    public GroupTable(List<DataType> types, MemoryReservation memory) {
        this.types = types;
        this.cache = new CodeCache(types, memory);
        this.leader = IntStream.range(0, types.size())
                .filter(i -> types.get(i).isInteger())
                .findFirst()
                .orElse(-1);
        if (types.size() == 1 && types.getFirst().comparesAsInteger()) {
            numbering = new AscendingTable(types.getFirst(), memory);
        } else {
            numbering = leader < 0 ? new HashedTable(types, memory) : new LeadingKeyTable(types, leader, memory);
        }
    }

    /** Row {@code g} is the key of group {@code g}. */
    public RowBuffer keys() {
        return numbering.keys();
    }

    public int size() {
        return keys().size();
    }

    /** Whether there is one key, a narrow integer without NULLs, that ascends with the groups' numbers. */
    public boolean keysAscend() {
        return numbering instanceof AscendingTable;
    }

    /** Whether one integer key is known to tell all groups apart. */
    public boolean hasLeadingKey() {
        return leader >= 0 && (types.size() == 1 || numbering instanceof LeadingKeyTable);
    }

    /** Whether most of its rows were hashed, because neither direct indexing nor the cache could take them. */
    public boolean hashesMostRows() {
        return 4 * rowsHashed > 3 * rowsSeen;
    }

    /** Gives up the cheaper ways for good. */
    HashedTable hashed() {
        while (!(numbering instanceof HashedTable table)) {
            numbering = numbering.generalize();
        }
        return table;
    }

    /** The memory that the next batch may take all at once, besides doubling arrays. */
    public long bytesToIndex() {
        return keysAscend() || numbering instanceof LeadingKeyTable ? (long) size() * INDEX_BYTES_PER_KEY : 0;
    }

    /** Writes the group of each live row {@code r} to {@code groups[r]}. */
    public void findOrAdd(Vector[] keys, Selection rows, int[] groups) {
        rowsSeen += rows.count();
        boolean isIndexedDirectly = keysAscend() || numbering instanceof DirectTable;
        Selection misses = isIndexedDirectly ? null : cache.lookUp(keys, rows, groups);
        if (misses == null) {
            Selection heads = isIndexedDirectly ? rows : runs.heads(keys, rows);
            number(keys, heads, groups);
            if (heads.count() < rows.count()) {
                runs.spread(rows, groups);
            }
        } else if (!misses.isEmpty()) {
            number(keys, misses, groups);
            cache.complete(rows, groups);
        }
    }

    /** As {@link #findOrAdd}, where row {@code r} is the key of group {@code from[r]} of {@code source}. Those ascend. */
    public void findOrAddFrom(GroupTable source, int[] from, Vector[] keys, Selection rows, int[] groups) {
        if (!(source.numbering instanceof HashedTable table
                && table.keepsHashes()
                && hashed().tryAddFrom(table, from, keys, rows, groups))) {
            number(keys, rows, groups);
        }
    }

    private void number(Vector[] keys, Selection rows, int[] groups) {
        while (!numbering.findOrAdd(keys, rows, groups)) {
            numbering = numbering.generalize();
        }
        rowsHashed += numbering instanceof HashedTable ? rows.count() : 0;
    }

    /**
     * Splits the groups into {@code count} partitions, the same way in every table of these types.
     *
     * @param byLeadingKey keeps neighbouring values of that key together, so that a partition can be indexed directly too
     */
    public int[][] partition(int count, boolean byLeadingKey, MemoryReservation memory) {
        RowBuffer keys = keys();
        int[] partitions = memory.ints(keys.size());
        var hashes = new int[Batch.CAPACITY];

        keys.forEachSlice(0, keys.size(), (first, columns, rows) -> {
            if (byLeadingKey) {
                hashPages((FixedVector) keys.column(leader), first, rows.count(), hashes);
            } else if (!(numbering instanceof HashedTable table
                    && table.copyHashes(columns[0].ids(), rows.count(), hashes))) {
                KeyHasher.hash(columns, types, rows, hashes);
            }
            for (int i = 0; i < rows.count(); i++) {
                partitions[first + i] = KeyHasher.partition(hashes[i], count);
            }
        });
        return Buckets.of(partitions, count);
    }

    private static void hashPages(FixedVector key, int first, int count, int[] hashes) {
        for (int i = 0; i < count; i++) {
            hashes[i] = KeyHasher.hash(key.isNull(first + i) ? 0 : key.values()[first + i] >> DirectTable.PAGE_BITS);
        }
    }
}
