package dev.sheaf.datasource.cache;

import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.physical.metrics.Metrics;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a scan, as the {@link ColumnCache} sees it. A format cuts its table into numbered parts, such as row
 * groups, and for each column of a part either finds the chunk, or decodes it and perhaps fills the cache. Thread-safe.
 *
 * <pre>{@code
 * HeldChunk chunk = scan.pin(key);
 * if (chunk == null) {
 *     ChunkFill fill = scan.miss(part, field, key, size);   // null: only decode
 * }
 * }</pre>
 *
 * A format that can decode any range of a column's rows leaves all that to {@link CachedColumns}.
 */
public final class CachedScan implements AutoCloseable {
    private final ColumnCache cache;
    private final BitSet fields;
    private final RunningScans.Route route;
    private final LongAdder hits;
    private final boolean isOn;
    private final boolean fits;
    private final boolean isPopular;

    /**
     * What a pass reads.
     *
     * @param table equal for scans that number their parts and fields alike
     * @param order the parts, in the order in which the pass would take them alone
     * @param isOrderFree whether it may take them in any other
     * @param bytes about what all its chunks would take in the cache
     */
    public record Extent(
            Object table, BitSet fields, List<Integer> order, boolean isOrderFree, long bytes, int readers) {}

    public CachedScan(ColumnCache cache, Extent extent, Metrics metrics) {
        this.cache = cache;
        fields = extent.fields();
        isOn = cache.capacity() > 0;
        fits = extent.bytes() <= cache.capacity();
        isPopular = extent.readers() > 1 && fits && cache.servesManyClients();
        hits = isOn ? metrics.counter("cache_hits") : new LongAdder();
        route = cache.scans.start(
                extent.table(),
                fields,
                extent.order().stream().mapToInt(Integer::intValue).toArray(),
                isOn && extent.isOrderFree());
    }

    /** If not, there is no need to ask it for chunks. */
    public boolean isOn() {
        return isOn;
    }

    /** Whether all that the pass reads would fit. */
    public boolean hasRoomForAll() {
        return isOn && fits;
    }

    /** Whether the chunk is there now. That does not count as a use. */
    public boolean holds(ChunkKey key) {
        return isOn && cache.contains(key);
    }

    /** Whether reads of parts of a chunk of so many rows have together cost as much as caching it would. */
    public boolean isOverdue(ChunkKey key, long rows) {
        return hasRoomForAll() && cache.isOverdue(key, rows);
    }

    BitSet fields() {
        return fields;
    }

    /** The part that a morsel stands for. */
    public int part(int morsel) {
        return route.part(morsel);
    }

    /** The chunk, for the caller to unpin, or null. */
    public @Nullable HeldChunk pin(ChunkKey key) {
        return cache.pin(key, fits);
    }

    /** Counts chunks that were read from the cache instead of the file. */
    public void countHits(int chunks) {
        hits.add(chunks);
    }

    /** Notes that a chunk is about to be decoded. If that gives a fill, the caller feeds it every row, or closes it. */
    public @Nullable ChunkFill miss(int part, int field, ChunkKey key, ChunkSize size) {
        boolean isDear = fits && key.file().isRemote();
        ChunkFill fill = cache.miss(key, size, fits, route.isAwaited(part, field, !fits), isPopular || isDear);
        route.noteMiss(part, fill != null);
        return fill;
    }

    void noteDecoded(ChunkKey key, long rows) {
        cache.noteDecoded(key, rows);
    }

    /** Call it when done with a part. */
    public void leave(int part, boolean hadMisses) {
        route.leave(part, hadMisses);
    }

    @Override
    public void close() {
        route.close();
    }
}
