package dev.sheaf.physical.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Unsorted rows that one worker at a time collects, in an account of their own. They may lie in <i>chunks</i>, which
 * need no copying to grow, and of which one fits in the processor's cache.
 */
final class SortBuffer {
    /** A little under a power of two, so that arrays with their headers fill the heap's regions. */
    static final int CHUNK_CAPACITY = 32_000;

    /** Leaves room for one more batch, and then for the splitters. */
    private static final int FULL_CHUNK = CHUNK_CAPACITY - Batch.CAPACITY - Dealer.MAX_BUCKETS;

    private final List<DataType> types;
    private final MemoryReservation memory;
    private final List<RowBuffer> fullChunks = new ArrayList<>();
    private long rowsInFullChunks;
    private RowBuffer rows;
    private RowBuffer spare;

    SortBuffer(List<DataType> types, MemoryReservation memory) {
        this.types = types;
        this.memory = memory;
        this.rows = new RowBuffer(types, 0, memory);
        this.spare = new RowBuffer(types, 0, memory);
    }

    /** The chunk that takes new rows. */
    RowBuffer rows() {
        return rows;
    }

    List<RowBuffer> chunks() {
        return Stream.concat(fullChunks.stream(), Stream.of(rows))
                .filter(chunk -> chunk.size() > 0)
                .toList();
    }

    long size() {
        return rowsInFullChunks + rows.size();
    }

    /** Whether the budget has room for a copy of it, and then for {@code bytesPerRow} more. */
    boolean hasRoom(int bytesPerRow) {
        return memory.expect(memory.held() + bytesPerRow * size());
    }

    /** Near the end of the budget it stays with the chunk in hand, because spilling would have to copy them together. */
    void startChunkIfFull(int bytesPerRow) {
        if (rows.size() >= FULL_CHUNK
                && memory.expect(memory.held() + memory.held() / (fullChunks.size() + 1) + bytesPerRow * size())) {
            fullChunks.add(rows);
            rowsInFullChunks += rows.size();
            rows = new RowBuffer(types, CHUNK_CAPACITY, memory);
        }
    }

    /** Joins its chunks into {@link #rows}, and returns their row numbers in order. */
    int[] sort(List<SortColumn> keys) {
        if (!fullChunks.isEmpty()) {
            long chunkBytes = memory.held();
            rows = RowBuffer.copyOfSlices(
                    chunks().stream().map(RowBuffer.Slice::new).toList(), types, memory);
            spare = new RowBuffer(types, 0, memory);
            forgetFullChunks();
            memory.release(chunkBytes);
        }
        return RowSorter.sorted(rows, keys, memory);
    }

    /** After a sort, keeps only the rows that {@code order} lists, in that order. */
    void retain(int[] order) {
        spare.clear();
        spare.append(rows, order);
        RowBuffer kept = spare;
        spare = rows;
        rows = kept;
    }

    /** Says that it will grow no more, and returns the bytes that it holds. */
    long finish() {
        memory.expect(0);
        return memory.held();
    }

    void clear() {
        memory.close();
        forgetFullChunks();
        rows = new RowBuffer(types, 0, memory);
        spare = new RowBuffer(types, 0, memory);
    }

    private void forgetFullChunks() {
        fullChunks.clear();
        rowsInFullChunks = 0;
    }
}
