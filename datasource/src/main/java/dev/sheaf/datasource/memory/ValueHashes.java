package dev.sheaf.datasource.memory;

import dev.sheaf.datasource.held.ChunkWindows;
import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.exec.hash.KeyHasher;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a chunk may hold a value, where its zone map cannot: a column of unordered keys spans the same range in every
 * row group. Without it, each statement that seeks one such key would read the whole column.
 *
 * <p>It is the sorted hashes of the values, four bytes a row. They are made only for a chunk that is searched again and again,
 * and only while memory is plentiful. Thread-safe.
 */
final class ValueHashes implements AutoCloseable {
    /** Making them costs about as much as this many scans of the chunk. */
    private static final int SEARCHES_BEFORE_HASHING = 32;

    private final HeldChunk chunk;
    private final MemoryReservation memory;
    private int searches;
    private boolean isClosed;
    private int @Nullable [] hashes;

    /** Takes over {@code memory}. The chunk must stay readable until this is closed. */
    ValueHashes(HeldChunk chunk, MemoryReservation memory) {
        this.chunk = chunk;
        this.memory = memory;
    }

    synchronized boolean mayContain(Scalar value) {
        DataType type = chunk.type();
        boolean hashesAlike = value.type().equals(type) || (value.type().isInteger() && type.isInteger());
        if (!hashesAlike || isClosed || chunk.rows() <= Batch.CAPACITY) {
            return true;
        }
        if (hashes == null && ++searches % SEARCHES_BEFORE_HASHING == 0) {
            hashes = tryHash();
        }
        if (hashes == null) {
            return true;
        }
        var sought = new int[1];
        KeyHasher.hash(new Vector[] {new ConstantVector(value)}, List.of(type), Selection.first(1), sought);
        return Arrays.binarySearch(hashes, sought[0]) >= 0;
    }

    private int @Nullable [] tryHash() {
        if (!memory.reserveIfPlentiful((long) chunk.rows() * Integer.BYTES)) {
            return null;
        }
        var all = new int[chunk.rows()];
        var part = new int[Batch.CAPACITY];
        try (MemoryReservation scratch = MemoryReservation.unbudgeted()) {
            var windows = new ChunkWindows(1, scratch);
            for (int first = 0; first < all.length; first += Batch.CAPACITY) {
                Selection rows = Selection.first(Math.min(Batch.CAPACITY, all.length - first));
                KeyHasher.hash(new Vector[] {windows.read(0, chunk, first, rows)}, List.of(chunk.type()), rows, part);
                System.arraycopy(part, 0, all, first, rows.count());
            }
        }
        Arrays.sort(all);
        return all;
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        hashes = null;
        memory.close();
    }
}
