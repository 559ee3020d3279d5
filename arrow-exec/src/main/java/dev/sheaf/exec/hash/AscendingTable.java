package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Numbers the distinct values of one integer key for as long as they come in order: a key is the last one, or new. */
final class AscendingTable implements Numbering {
    private final DataType type;
    private final MemoryReservation memory;
    private final RowBuffer keys;
    private final Selection added = new Selection();

    AscendingTable(DataType type, MemoryReservation memory) {
        this.type = type;
        this.memory = memory;
        this.keys = new RowBuffer(List.of(type), 0, memory);
    }

    @Override
    public RowBuffer keys() {
        return keys;
    }

    @Override
    public boolean findOrAdd(Vector[] columns, Selection rows, int[] ids) {
        Vector key = columns[0];
        FixedVector base = (FixedVector) key.base();
        if (base.isWide() || base.mayHaveNulls()) {
            return false;
        }
        long last = keys.size() == 0 ? Long.MIN_VALUE : ((FixedVector) keys.column(0)).values()[keys.size() - 1];
        if (!number(base.values(), key.ids(), rows, last, ids)) {
            return false;
        }
        keys.append(columns, added);
        return true;
    }

    @Override
    public Numbering generalize() {
        var direct = new DirectTable(type, memory);
        var fits = new AtomicBoolean(true);
        var ids = new int[Math.min(keys.size(), Batch.CAPACITY)];
        keys.forEachSlice(
                0, keys.size(), (_, columns, rows) -> fits.set(fits.get() && direct.findOrAdd(columns, rows, ids)));
        if (fits.get()) {
            memory.releaseArray(keys.column(0).capacity(), Long.BYTES);
            return direct;
        }
        direct.discardPages();
        direct.discardKeys();
        return HashedTable.of(keys, List.of(type), memory);
    }

    private boolean number(long[] values, int[] positions, Selection selection, long before, int[] ids) {
        int[] rows = selection.rows();
        int[] addedRows = added.rows();
        int lastId = keys.size() - 1;
        long last = before;
        int count = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            long value = values[positions[row]];
            // The least long stands for "no key yet", and so cannot be one.
            if (value < last || value == Long.MIN_VALUE) {
                return false;
            }
            long step = value - last;
            addedRows[count] = row;
            count += (int) ((step | -step) >>> 63);
            ids[row] = lastId + count;
            last = value;
        }
        added.setCount(count);
        return true;
    }
}
