package dev.sheaf.datasource.cache;

import dev.sheaf.datasource.held.ChunkWindows;
import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.TextQuota;
import dev.sheaf.exec.vector.Vector;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One worker's columns of the row group that it is reading, each from the cache or else from the file.
 *
 * <p>A chunk is filled in passing: its batches are decoded whole, instead of at the selected rows, and those that the scan
 * passes over are made up. That stops once it would decode more for the cache than for the query, so a lookup or a LIMIT
 * stays cheap, until such reads have together cost as much as the whole chunk. If a row that the query did not ask for
 * fails to decode, the column starts again without the cache.
 */
public final class CachedColumns {
    /** What a fill may decode beyond as many rows as the query touches. */
    private static final int SPARE_ROWS = 2 * Batch.CAPACITY;

    /** Any read of a chunk counts as at least this many rows, since it decompresses a page. */
    private static final int PAGE_ROWS = 16 << 10;

    /** How much of a chunk has been fetched from a remote store. A fill should cost no request, and waste none. */
    public enum Fetched {
        AS_NEEDED,
        WHOLE,
        IN_PART
    }

    /** A row group in its file. */
    public interface Source {
        long rowCount();

        /** Null if the field is not worth caching. */
        @Nullable
        ChunkKey key(int field);

        /** About what the field's chunk would take in the cache. */
        long bytes(int field);

        default Fetched fetched(int field) {
            return Fetched.AS_NEEDED;
        }

        /** Position {@code p} is row {@code firstRow + p}, which comes after all that were decoded before. */
        Vector decode(int field, long firstRow, Selection rows);

        /** Forgets the field's position, and any failure. */
        void restart(int field);
    }

    /** A chunk that the cache lacks. */
    private static final class Miss {
        final ChunkKey key;
        long rowsTouched;

        @Nullable
        ChunkFill fill;

        Miss(ChunkKey key) {
            this.key = key;
        }
    }

    private final CachedScan scan;
    private final Source source;
    private final MemoryReservation memory;
    private final ChunkWindows windows;
    private final @Nullable HeldChunk[] chunks;
    private final @Nullable Miss[] misses;
    private final BitSet hits = new BitSet();
    private int part;

    public CachedColumns(CachedScan scan, Source source, MemoryReservation memory) {
        this.scan = scan;
        this.source = source;
        this.memory = memory;
        int width = scan.fields().length();
        windows = new ChunkWindows(width, memory);
        chunks = new HeldChunk[width];
        misses = new Miss[width];
    }

    /** Pins the chunks of the row group that the source has moved to, until {@link #leave}. */
    public void enter(int newPart) {
        part = newPart;
        for (int field = 0; scan.isOn() && field < chunks.length; field++) {
            ChunkKey key = scan.fields().get(field) ? source.key(field) : null;
            if (key != null) {
                chunks[field] = scan.pin(key);
                misses[field] = chunks[field] == null ? new Miss(key) : null;
            }
        }
    }

    /** Null if the cache lacks it. */
    public @Nullable HeldChunk chunk(int field) {
        return field < chunks.length ? chunks[field] : null;
    }

    /** The dictionary of a chunk that the cache has, if the chunk has one. */
    public @Nullable DictionaryVector dictionary(int field) {
        hits.set(field);
        return windows.dictionary(field, Objects.requireNonNull(chunks[field]));
    }

    /** Decodes the selected positions of the batch of {@code size} rows that starts at {@code firstRow}. */
    public Vector decode(int field, long firstRow, int size, Selection rows) {
        HeldChunk chunk = chunks[field];
        if (chunk != null) {
            hits.set(field);
            return windows.read(field, chunk, firstRow, rows);
        }
        Miss miss = misses[field];
        if (miss != null) {
            if (miss.rowsTouched == 0) {
                startFill(field, miss);
            }
            miss.rowsTouched += size;
            Vector whole = fillUpTo(field, miss, firstRow, size);
            if (whole != null) {
                return whole;
            }
        }
        return source.decode(field, firstRow, rows);
    }

    private void startFill(int field, Miss miss) {
        miss.fill = scan.miss(part, field, miss.key, new ChunkSize(source.rowCount(), source.bytes(field)));
        if (miss.fill != null && source.fetched(field) == Fetched.IN_PART) {
            miss.fill.close();
            miss.fill = null;
        }
    }

    /** Feeds the fill all rows before {@code firstRow}, and then {@code size} more, which it returns if it got to them. */
    private @Nullable Vector fillUpTo(int field, Miss miss, long firstRow, int size) {
        ChunkFill fill = miss.fill;
        if (fill == null) {
            return null;
        }
        boolean goesOn = fill.isOverdue()
                || source.fetched(field) == Fetched.WHOLE
                || firstRow + size <= 2 * miss.rowsTouched + SPARE_ROWS;
        Vector batch = null;
        try {
            while (goesOn && fill.rows() < firstRow) {
                Checkpoint.tick();
                int most = TextQuota.rowsPerBatch(source.bytes(field), source.rowCount(), memory);
                int count = (int) Math.min(most, firstRow - fill.rows());
                goesOn = fill.append(source.decode(field, fill.rows(), Selection.first(count)), count);
            }
            if (goesOn && size > 0) {
                batch = source.decode(field, firstRow, Selection.first(size));
                goesOn = fill.append(batch, size);
            }
        } catch (SheafException _) {
            goesOn = false;
            fill.fail();
            source.restart(field);
        }
        if (!goesOn) {
            fill.close();
            miss.fill = null;
        }
        return batch;
    }

    /**
     * Gives the cache the chunks that are worth finishing. Call it after the row group's last batch.
     *
     * @param wasStopped whether the query wanted no more rows, and so should not be kept waiting
     */
    public void finish(boolean wasStopped) {
        long rows = source.rowCount();
        for (int field = 0; field < misses.length; field++) {
            Miss miss = misses[field];
            if (miss != null && miss.rowsTouched == 0 && !wasStopped && source.fetched(field) == Fetched.WHOLE) {
                startFill(field, miss);
                miss.rowsTouched = rows;
            }
            if (miss != null && miss.fill != null) {
                ChunkFill fill = miss.fill;
                if (!wasStopped) {
                    fillUpTo(field, miss, rows, 0);
                }
                if (fill.rows() == rows) {
                    fill.complete();
                }
            }
        }
    }

    /** Lets go of the row group, however its reading ended. */
    public void leave() {
        boolean hadMisses = false;
        for (int field = 0; field < chunks.length; field++) {
            HeldChunk chunk = chunks[field];
            if (chunk != null) {
                chunks[field] = null;
                chunk.unpin();
            }
            Miss miss = misses[field];
            if (miss != null && miss.rowsTouched > 0) {
                hadMisses = true;
                // One full read does not make the lookup after it pay for the whole chunk.
                scan.noteDecoded(miss.key, Math.min(Math.max(miss.rowsTouched, PAGE_ROWS), source.rowCount() / 2));
                if (miss.fill != null) {
                    miss.fill.close();
                }
            }
            misses[field] = null;
        }
        scan.countHits(hits.cardinality());
        hits.clear();
        scan.leave(part, hadMisses);
    }
}
