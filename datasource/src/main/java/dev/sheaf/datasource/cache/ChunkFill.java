package dev.sheaf.datasource.cache;

import dev.sheaf.datasource.cache.Misses.History;
import dev.sheaf.datasource.cache.Residents.Claim;
import dev.sheaf.datasource.held.ChunkEncoder;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a chunk for the cache while a scan reads it. Its memory is the cache's and not the query's, and it gives up
 * rather than fail. Closing it before {@link #complete} keeps nothing. For one thread.
 */
public final class ChunkFill implements AutoCloseable {
    private final ColumnCache cache;
    private final ChunkKey key;
    private final ChunkSize size;
    private final Claim claim;
    private final History history;
    private final boolean isOverdue;
    private final MemoryReservation arrays;
    private @Nullable ChunkEncoder encoder;
    private long stagedBytes;
    private boolean isClosed;

    /** Call it under the cache's lock. */
    ChunkFill(ColumnCache cache, ChunkKey key, ChunkSize size, Claim claim, History history) {
        this.cache = cache;
        this.key = key;
        this.size = size;
        this.claim = claim;
        this.history = history;
        isOverdue = history.rowsDecoded >= size.rows();
        arrays = new MemoryBudget(cache.stagingLimit()).reservation("The column cache");
    }

    /** Whether reads of small parts of the chunk have together cost as much as decoding all of it would. */
    boolean isOverdue() {
        return isOverdue;
    }

    int rows() {
        return encoder == null ? 0 : encoder.rows();
    }

    /** Adds the chunk's next {@code count} rows. Returns false, and is closed, if there is no memory for them. */
    public boolean append(Vector values, int count) {
        if (size.rows() > MemoryReservation.MAX_ARRAY_LENGTH || !stage(size.rows() * Long.BYTES)) {
            close();
            return false;
        }
        try {
            if (encoder == null) {
                encoder = new ChunkEncoder(key.type(), (int) size.rows(), arrays);
            }
            encoder.append(values, Selection.first(count));
        } catch (SheafException _) {
            fail();
        }
        if (!isClosed && !stage(arrays.held())) {
            close();
        }
        return !isClosed;
    }

    private boolean stage(long bytes) {
        if (bytes > stagedBytes && !cache.tryStage(bytes - stagedBytes, claim)) {
            return false;
        }
        stagedBytes = Math.max(stagedBytes, bytes);
        return true;
    }

    /** Offers the cache the rows so far as the whole chunk, and closes. */
    public void complete() {
        try {
            if (encoder != null) {
                cache.add(key, encoder.finish(), claim, history);
            }
        } catch (SheafException _) {
            fail();
        } finally {
            close();
        }
    }

    /** Closes, and keeps the next readers from trying: the chunk is damaged, or too large. */
    public void fail() {
        end(true);
    }

    @Override
    public void close() {
        end(false);
    }

    private void end(boolean hasFailed) {
        if (!isClosed) {
            isClosed = true;
            encoder = null;
            cache.endFill(history, stagedBytes, hasFailed);
        }
    }
}
