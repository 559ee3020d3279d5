package dev.sheaf.datasource.cache;

import dev.sheaf.datasource.cache.Misses.History;
import dev.sheaf.datasource.cache.Residents.Claim;
import dev.sheaf.datasource.cache.Residents.Resident;
import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.exec.memory.CacheMemory;
import dev.sheaf.exec.memory.MemoryBudget;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A database's decoded column chunks, by file version. A format uses it through a {@link CachedScan}. Thread-safe.
 *
 * <p>It checks no rights: a scan can name only the files that its session has listed. It never makes a scan wait, and a
 * chunk that cannot be cached is simply read from its file.
 *
 * <p>A chunk is admitted when it is asked for a second time, when another running scan is about to read it, or when
 * several queries share its scan in a database of many clients. So a local file that one query reads once costs nothing
 * more, while a chunk that took a request is admitted at once. An evicted chunk is freed, and stops counting, when its last reader leaves.
 */
public final class ColumnCache {
    /** Remembered misses take at most one part in this many of the capacity, on top of it. */
    private static final int MISS_PARTS = 32;

    /** Chunks that are being encoded are on the heap and cannot be evicted, so they get one part in this many of the limit. */
    private static final int STAGING_PARTS = 8;

    private static final int USES_SKIPPED_AFTER_FAILURE = 16;

    final RunningScans scans = new RunningScans();

    private final MemoryBudget budget;
    private final CacheMemory memory;
    private final Residents residents = new Residents();
    private final Misses misses;
    private final AtomicLong staged = new AtomicLong();
    private volatile long capacity;
    private volatile boolean servesManyClients;
    private long clock;

    /** It is off until it is {@linkplain #resize given a size}. */
    public ColumnCache(MemoryBudget budget) {
        this.budget = budget;
        memory = budget.cache(this::evict);
        misses = new Misses(memory);
    }

    /** Many clients ask the same things again and again. One client's script may well run only once. */
    public void setServesManyClients(boolean many) {
        servesManyClients = many;
    }

    boolean servesManyClients() {
        return servesManyClients;
    }

    /** Zero turns it off, and frees everything. */
    public void resize(long bytes) {
        List<Resident> victims;
        synchronized (this) {
            capacity = bytes;
            misses.trimTo(bytes / MISS_PARTS);
            victims = remove(residents.leastValuable(residents.bytes() - bytes));
        }
        free(victims);
    }

    long capacity() {
        return capacity;
    }

    /** What its chunks take. */
    public synchronized long bytes() {
        return residents.bytes();
    }

    private void evict(long bytes) {
        List<Resident> victims;
        synchronized (this) {
            misses.trimTo(misses.bytes() - Math.max(bytes - residents.bytes(), 0));
            victims = remove(residents.leastValuable(bytes));
        }
        free(victims);
    }

    private List<Resident> remove(List<Resident> victims) {
        victims.forEach(victim -> residents.remove(victim.key()));
        return victims;
    }

    /** Outside the lock, because it is slow. */
    private static void free(List<Resident> victims) {
        victims.forEach(victim -> victim.chunk().unpin());
    }

    /** The chunk, for the caller to unpin, or null. */
    synchronized @Nullable HeldChunk pin(ChunkKey key, boolean fits) {
        HeldChunk chunk = residents.use(key, fits, ++clock);
        return chunk != null && chunk.tryPin() ? chunk : null;
    }

    /**
     * Notes that a chunk is about to be read from its file, and gives a fill if the reader should encode it.
     *
     * @param isPopular whether to admit it to free room even if this is its first use
     */
    @Nullable
    ChunkFill miss(ChunkKey key, ChunkSize size, boolean fits, boolean isAwaited, boolean isPopular) {
        ChunkFill fill;
        synchronized (this) {
            History history = misses.findOrAdd(key);
            misses.trimTo(capacity / MISS_PARTS);
            var claim = new Claim(history.lastUse, fits, isAwaited);
            history.lastUse = ++clock;
            if (history.usesToSkip > 0) {
                history.usesToSkip--;
                return null;
            }
            boolean isWanted = (claim.previousUse() > 0 || isAwaited || isPopular)
                    && !history.isBeingFilled
                    && !residents.contains(key);
            if (!isWanted || victimsFor(claim, history.bytes > 0 ? history.bytes : size.bytes()) == null) {
                return null;
            }
            history.isBeingFilled = true;
            fill = new ChunkFill(this, key, size, claim, history);
        }
        return fill;
    }

    synchronized boolean contains(ChunkKey key) {
        return residents.contains(key);
    }

    /** See {@link ChunkFill#isOverdue}. */
    synchronized boolean isOverdue(ChunkKey key, long rows) {
        History history = misses.find(key);
        return history != null && history.rowsDecoded >= rows;
    }

    /** Notes the cost of a read that did not fill the chunk. */
    synchronized void noteDecoded(ChunkKey key, long rows) {
        History history = misses.find(key);
        if (history != null) {
            history.rowsDecoded += rows;
        }
    }

    private @Nullable List<Resident> victimsFor(Claim claim, long bytes) {
        return residents.yieldingTo(claim, residents.bytes() + bytes - capacity, capacity);
    }

    long stagingLimit() {
        return budget.limit() / STAGING_PARTS;
    }

    boolean tryStage(long bytes, Claim claim) {
        if (staged.addAndGet(bytes) <= stagingLimit() && tryReserve(bytes, claim)) {
            return true;
        }
        staged.addAndGet(-bytes);
        return false;
    }

    private boolean tryReserve(long bytes, Claim claim) {
        if (memory.tryReserve(bytes)) {
            return true;
        }
        List<Resident> victims;
        synchronized (this) {
            victims = remove(Objects.requireNonNullElse(residents.yieldingTo(claim, bytes, capacity), List.of()));
        }
        free(victims);
        return memory.tryReserve(bytes);
    }

    void add(ChunkKey key, HeldChunk.Draft draft, Claim claim, History history) {
        long bytes = draft.bytes();
        if (!tryReserve(bytes, claim)) {
            return;
        }
        HeldChunk chunk;
        try {
            chunk = draft.hold(() -> memory.release(bytes));
        } catch (OutOfMemoryError _) {
            memory.release(bytes);
            return;
        }
        List<Resident> victims;
        synchronized (this) {
            var added = new Resident(key, chunk, bytes, ++clock);
            victims = residents.contains(key) ? null : victimsFor(claim, bytes);
            if (victims == null) {
                history.bytes = bytes;
                victims = List.of(added);
            } else {
                remove(victims);
                residents.add(added, claim.fits());
                misses.forget(key);
            }
        }
        free(victims);
    }

    synchronized void endFill(History history, long stagedBytes, boolean hasFailed) {
        history.isBeingFilled = false;
        history.usesToSkip = hasFailed ? USES_SKIPPED_AFTER_FAILURE : 0;
        staged.addAndGet(-stagedBytes);
        memory.release(stagedBytes);
    }
}
