package dev.sheaf.datasource.memory;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.TextQuota;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Gathers the chunks of a table's next version. Closing it unfinished lets go of them all. */
final class TableBuilder implements AutoCloseable {
    private final List<DataType> types;
    private final MemoryReservation account;
    private final List<Chunk> chunks = new ArrayList<>();

    TableBuilder(List<DataType> types, MemoryReservation account) {
        this.types = types;
        this.account = account;
    }

    void share(Chunk chunk) {
        chunks.add(chunk.retain());
    }

    /**
     * Adds a chunk for {@code parts}, which together fit one batch. It absorbs the small chunks before it, as a binary
     * counter carries. One-row inserts thus end up in large batches, and a row is copied at most eleven times. Long
     * strings stay in small chunks.
     */
    void copy(Collection<Batch> parts) {
        var all = new ArrayDeque<>(parts);
        int rows = parts.stream().mapToInt(Batch::count).sum();
        if (rows == 0) {
            return;
        }
        long room = TextQuota.bytesPerBatch(account)
                - parts.stream().mapToLong(Batch::textBytes).sum();
        int kept = chunks.size();
        while (kept > 0 && chunks.get(kept - 1).size() <= Math.min(rows, Batch.CAPACITY - rows)) {
            room -= chunks.get(kept - 1).batch().textBytes();
            if (room < 0) {
                break;
            }
            kept--;
            all.addFirst(chunks.get(kept).batch());
            rows += chunks.get(kept).size();
        }
        Chunk merged = Chunk.copyOf(all, types, account.sibling());
        releaseFrom(kept);
        chunks.add(merged);
    }

    List<Chunk> finish() {
        List<Chunk> finished = List.copyOf(chunks);
        chunks.clear();
        return finished;
    }

    private void releaseFrom(int first) {
        while (chunks.size() > first) {
            chunks.removeLast().release();
        }
    }

    @Override
    public void close() {
        releaseFrom(0);
    }
}
