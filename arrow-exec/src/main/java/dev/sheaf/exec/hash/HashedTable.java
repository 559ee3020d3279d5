package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/** Numbers any keys, by hashing. */
final class HashedTable implements Numbering {
    private final List<DataType> types;
    private final KeyTable table;
    private final KeyTable.Scratch scratch = new KeyTable.Scratch();

    HashedTable(List<DataType> types, MemoryReservation memory) {
        this.types = types;
        this.table = new KeyTable(types, memory);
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
        return hashed;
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
        table.findOrAdd(columns, rows, ids, scratch);
        return true;
    }

    @Override
    public Numbering generalize() {
        return this;
    }
}
