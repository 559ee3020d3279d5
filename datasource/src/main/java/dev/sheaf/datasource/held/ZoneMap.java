package dev.sheaf.datasource.held;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.exec.vector.Batch;
import java.util.List;

/**
 * The bounds of a chunk's values. An end that is known is a value of the chunk, except that a zero may have either sign.
 *
 * @param blocks the bounds of each {@link #BLOCK_ROWS} rows, or none if they overlap so much that they would not prune
 */
public record ZoneMap(Bounds whole, int nullCount, List<Bounds> blocks) {
    static final int BLOCK_ROWS = Batch.CAPACITY;

    /** The objects of a chunk besides its bounds. */
    private static final int CHUNK_BYTES = 256;

    long heapBytes() {
        return CHUNK_BYTES
                + whole.heapBytes()
                + blocks.stream().mapToLong(Bounds::heapBytes).sum();
    }
}
