package dev.sheaf.datasource.memory;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One batch of a table, linked to the batch before it. Snapshots share their older chunks, which is what makes
 * appending cheap.
 */
final class Chunk {
    private final Batch batch;
    private final MemoryReservation memory;
    private final @Nullable Chunk previous;
    private final long rowsSoFar;

    private Chunk(Batch batch, MemoryReservation memory, @Nullable Chunk previous) {
        this.batch = batch;
        this.memory = memory;
        this.previous = previous;
        this.rowsSoFar = batch.count() + (previous == null ? 0 : previous.rowsSoFar);
    }

    /** Copies {@code parts}, which together fit one batch, and charges them to {@code memory}, which it then owns. */
    static Chunk copyOf(
            Collection<Batch> parts, List<DataType> types, MemoryReservation memory, @Nullable Chunk previous) {
        var buffer = new RowBuffer(types, parts.stream().mapToInt(Batch::count).sum(), memory);
        parts.forEach(part -> buffer.append(part.columns(), part.rows()));
        var columns = new Vector[types.size()];
        Arrays.setAll(columns, buffer::column);
        return new Chunk(new Batch(columns, Selection.first(buffer.size())), memory, previous);
    }

    /** Flat columns and a dense selection. */
    Batch batch() {
        return batch;
    }

    @Nullable
    Chunk previous() {
        return previous;
    }

    /** The rows of this chunk and of all before it. */
    long rowsSoFar() {
        return rowsSoFar;
    }

    /** Gives the memory back to the budget. A running scan of an older snapshot can still read the rows. */
    void release() {
        memory.close();
    }
}
