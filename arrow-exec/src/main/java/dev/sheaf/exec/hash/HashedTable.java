package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers any keys, by hashing behind a cache of dictionary ids and small integers. */
final class HashedTable implements Numbering {
    private final List<DataType> types;
    private final KeyTable table;
    private final KeyTable.Scratch scratch = new KeyTable.Scratch();
    private final CodeCache cache;

    HashedTable(List<DataType> types, MemoryReservation memory) {
        this.types = types;
        this.table = new KeyTable(types, memory);
        this.cache = new CodeCache(types, memory);
    }

    /** One that starts with {@code distinctKeys}, and takes that buffer over. */
    static HashedTable of(RowBuffer distinctKeys, List<DataType> types, MemoryReservation memory) {
        var hashed = new HashedTable(types, memory);
        hashed.table.adopt(distinctKeys, hashed.scratch);
        return hashed;
    }

    @Override
    public RowBuffer keys() {
        return table.keys();
    }

    @Override
    public boolean findOrAdd(Vector[] columns, Selection rows, int[] ids) {
        Selection misses = cache.lookUp(columns, rows, ids);
        if (misses == null || !misses.isEmpty()) {
            hash(columns, rows, misses, ids);
        }
        return true;
    }

    private void hash(Vector[] columns, Selection rows, @Nullable Selection misses, int[] ids) {
        Selection unknown = misses == null ? rows : misses;
        KeyHasher.hash(columns, types, unknown, scratch.hashes);
        table.findOrAdd(columns, unknown, ids, scratch);
        if (misses != null) {
            cache.complete(rows, ids);
        }
    }

    @Override
    public Numbering generalize() {
        return this;
    }
}
