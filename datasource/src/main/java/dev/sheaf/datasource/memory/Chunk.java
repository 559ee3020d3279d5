package dev.sheaf.datasource.memory;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One batch of a table. Versions of the table share the chunks in which they do not differ, and count their holders. */
final class Chunk {
    private final Batch batch;
    private final MemoryReservation memory;
    private final AtomicInteger holders = new AtomicInteger(1);

    private Chunk(Batch batch, MemoryReservation memory) {
        this.batch = batch;
        this.memory = memory;
    }

    /** Copies {@code parts}, which together fit one batch, and takes over {@code memory}, also if it fails. */
    static Chunk copyOf(Collection<Batch> parts, List<DataType> types, MemoryReservation memory) {
        try {
            return new Chunk(RowBuffer.copyOf(parts, types, memory), memory);
        } catch (RuntimeException | Error failure) {
            memory.close();
            throw failure;
        }
    }

    /** Flat columns and a dense selection. */
    Batch batch() {
        return batch;
    }

    int size() {
        return batch.count();
    }

    /** Rows {@code from} to {@code to - 1}, without a copy. */
    Batch slice(int from, int to) {
        return new Batch(batch.columns(), new Selection().setSlice(batch.rows(), from, to - from));
    }

    Chunk retain() {
        holders.incrementAndGet();
        return this;
    }

    /** The last holder gives the memory back to the budget. A running scan can still read the rows. */
    void release() {
        if (holders.decrementAndGet() == 0) {
            memory.close();
        }
    }
}
