package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/** Numbers any keys, by hashing. It keeps the hashes of strings, which splitting and merging tables would compute again. */
final class HashedTable implements Numbering {
    private final List<DataType> types;
    private final KeyTable table;
    private final KeyTable.Scratch scratch = new KeyTable.Scratch();
    private final MemoryReservation memory;

    /** The hashes of the batch in hand, since the table consumes those in the scratch. Empty if none are kept. */
    private final int[] batchHashes;

    /** By id, below {@link #hashCount}. Keys that came with their hash are not split again, and so have none. */
    private int[] hashes = {};

    private int hashCount;

    HashedTable(List<DataType> types, MemoryReservation memory) {
        this.types = types;
        this.table = new KeyTable(types, memory);
        this.memory = memory;
        this.batchHashes = new int[types.stream().anyMatch(DataType::isBytes) ? Batch.CAPACITY : 0];
        shareEntries();
    }

    private void shareEntries() {
        for (int i = 0; i < types.size(); i++) {
            if (table.keys().column(i) instanceof BytesVector strings) {
                strings.shareEntries();
            }
        }
    }

    /** One that starts with {@code distinctKeys}, and takes that buffer over. */
    static HashedTable of(RowBuffer distinctKeys, List<DataType> types, MemoryReservation memory) {
        var hashed = new HashedTable(types, memory);
        hashed.table.adopt(distinctKeys, hashed.scratch);
        hashed.shareEntries();
        if (hashed.keepsHashes()) {
            hashed.hashCount = distinctKeys.size();
            hashed.hashes = memory.ints(distinctKeys.size());
            distinctKeys.forEachSlice(0, distinctKeys.size(), (first, columns, rows) -> {
                KeyHasher.hash(columns, types, rows, hashed.batchHashes);
                System.arraycopy(hashed.batchHashes, 0, hashed.hashes, first, rows.count());
            });
        }
        return hashed;
    }

    boolean keepsHashes() {
        return batchHashes.length > 0;
    }

    KeyTable table() {
        return table;
    }

    @Override
    public RowBuffer keys() {
        return table.keys();
    }

    @Override
    public boolean findOrAdd(Vector[] columns, Selection rows, int[] ids) {
        KeyHasher.hash(columns, types, rows, scratch.hashes);
        System.arraycopy(scratch.hashes, 0, batchHashes, 0, Math.min(rows.end(), batchHashes.length));
        int known = keys().size();
        table.findOrAdd(columns, rows, ids, scratch);
        if (keepsHashes() && hashCount == known && keys().size() > known) {
            hashCount = keys().size();
            hashes = memory.grow(hashes, hashCount);
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                hashes[ids[row]] = batchHashes[row];
            }
        }
        return true;
    }

    /** Writes the hash of key {@code ids[i]} to position {@code i}, for ascending ids. Returns false if any is not kept. */
    boolean copyHashes(int[] ids, int count, int[] output) {
        if (ids[count - 1] >= hashCount) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            output[i] = hashes[ids[i]];
        }
        return true;
    }

    /** As {@link #findOrAdd} of the keys {@code from} of {@code source}, which {@code columns} show, if it has their hashes. */
    boolean tryAddFrom(HashedTable source, int[] from, Vector[] columns, Selection rows, int[] ids) {
        boolean areKept = source.copyHashes(from, rows.count(), scratch.hashes);
        if (areKept) {
            table.findOrAdd(columns, rows, ids, scratch);
        }
        return areKept;
    }

    @Override
    public Numbering generalize() {
        return this;
    }
}
