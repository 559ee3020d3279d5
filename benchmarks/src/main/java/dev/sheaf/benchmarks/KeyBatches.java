package dev.sheaf.benchmarks;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Full batches of one BIGINT column. */
final class KeyBatches {
    static final List<DataType> TYPES = List.of(DataType.BIGINT);
    static final Selection ALL_ROWS = Selection.first(Batch.CAPACITY);

    private KeyBatches() {}

    static List<Vector[]> of(long[] keys) {
        var batches = new ArrayList<Vector[]>();
        for (int from = 0; from < keys.length; from += Batch.CAPACITY) {
            var column = new FixedVector(Batch.CAPACITY, MemoryReservation.unbudgeted());
            System.arraycopy(keys, from, column.values(), 0, Batch.CAPACITY);
            batches.add(new Vector[] {column});
        }
        return batches;
    }

    static RowBuffer collect(List<Vector[]> batches, MemoryReservation memory) {
        var rows = new RowBuffer(TYPES, 0, memory);
        batches.forEach(batch -> rows.append(batch, ALL_ROWS));
        return rows;
    }
}
