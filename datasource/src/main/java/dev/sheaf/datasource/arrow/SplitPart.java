package dev.sheaf.datasource.arrow;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.arrow.ArrowCopy;
import dev.sheaf.exec.arrow.ArrowRows;
import dev.sheaf.exec.arrow.BatchImport;
import dev.sheaf.exec.arrow.ChargedAllocators;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanOutput;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * One reader of unknown length as morsels. Workers take turns to load it, and convert and process its rows side by side.
 *
 * <p>A record batch lasts only until the next is loaded. So a long one is lent out in slices, and the next load waits for
 * them, while a short one is copied, and the next worker loads at once. Whoever holds the lock also cuts the slices of
 * earlier morsels, so that nobody waits for a worker that has a morsel's number but not yet a slot.
 *
 * <p>Morsel 0 reads the first rows by itself. A short stream, or a query that needs few rows, then costs no copy, and the
 * reader is not asked for a batch that it may not have yet.
 */
final class SplitPart implements Morsels {
    /** Far from overflowing the count of morsels that workers take. */
    private static final int MOST_MORSELS = 1 << 30;

    private static final int SLICE_ROWS = 16 * Batch.CAPACITY;
    private static final int ROWS_READ_ALONE = 2 * SLICE_ROWS;
    private static final long MOST_BYTES_COPIED = 8 << 20;

    /** A copy is made only if this many of it would fit the memory that is left. */
    private static final int COPIES_TO_FIT = 32;

    private static final long POLL_MILLIS = 2;

    private final ArrowScanExec scan;
    private final Map<Integer, Slice> slices = new ConcurrentHashMap<>();
    private final AtomicInteger workers = new AtomicInteger();

    /** The unfinished morsels that use the reader or its vectors. */
    private final AtomicInteger borrowers = new AtomicInteger(1);

    /** How often the last borrower has finished. */
    private final AtomicInteger returns = new AtomicInteger();

    private final Lock lock = new ReentrantLock();
    private volatile boolean isExhausted;

    // Morsel 0 has these until it gives up its count among the borrowers. After that, the lock guards them.
    private @Nullable Resources resources;
    private @Nullable ArrowRows loaded;
    private int nextRow;
    private int nextMorsel = 1;

    private record Slice(
            OpenPart part,
            ArrowRows rows,
            int from,
            int to,
            @Nullable ArrowCopy copy) {}

    private record Resources(OpenPart part, MemoryReservation memory, BufferAllocator copies) {}

    SplitPart(ArrowScanExec scan) {
        this.scan = scan;
    }

    @Override
    public int count() {
        return MOST_MORSELS;
    }

    @Override
    public boolean isExhausted() {
        return isExhausted;
    }

    @Override
    public Reader open(ScanOutput output, MemoryReservation memory) {
        var emitter = new RowEmitter(new BatchImport(scan.fields(), memory), output);
        workers.incrementAndGet();
        return new Reader() {
            @Override
            public void read(int morsel) {
                boolean goesOn = false;
                try {
                    goesOn = morsel == 0 ? readAlone(emitter, memory) : readSlice(morsel, emitter);
                } finally {
                    if (!goesOn) {
                        isExhausted = true;
                    }
                    if (morsel == 0) {
                        giveBack();
                    }
                }
            }

            // Closing is the application's code too, and better runs here than where the scheduler ends the pass.
            @Override
            public void close() {
                if (workers.decrementAndGet() == 0 && (isExhausted || !hasReaders(output))) {
                    SplitPart.this.close();
                }
            }
        };
    }

    private boolean hasReaders(ScanOutput output) {
        return IntStream.range(0, scan.request().readers().size()).anyMatch(output::isAttached);
    }

    /** Returns whether there may be more rows that are wanted, as {@link #readSlice} does. */
    private boolean readAlone(RowEmitter emitter, MemoryReservation owner) {
        BitSet wanted = scan.admit(emitter.output());
        if (wanted == null) {
            return false;
        }
        var part = new OpenPart(scan.table(), scan.parts().getFirst(), wanted, owner);
        MemoryReservation memory = owner.sibling();
        resources = new Resources(part, memory, ChargedAllocators.create(memory));
        for (int left = ROWS_READ_ALONE; left > 0; left -= nextRow) {
            ArrowRows rows = part.next();
            if (rows == null) {
                return false;
            }
            loaded = rows;
            nextRow = Math.min(rows.count(), left);
            if (!emitter.emit(part, rows, 0, nextRow)) {
                return false;
            }
        }
        return true;
    }

    private boolean readSlice(int morsel, RowEmitter emitter) {
        Slice slice = scan.admit(emitter.output()) == null ? null : take(morsel, emitter.output());
        if (slice == null) {
            return false;
        }
        try (ArrowCopy _ = slice.copy()) {
            return emitter.emit(slice.part(), slice.rows(), slice.from(), slice.to());
        } finally {
            if (slice.copy() == null) {
                giveBack();
            }
        }
    }

    private void giveBack() {
        if (borrowers.decrementAndGet() == 0) {
            returns.incrementAndGet();
        }
    }

    /** Null if the rows have ended before this morsel, or are no longer wanted. */
    private @Nullable Slice take(int morsel, ScanOutput output) {
        while (!slices.containsKey(morsel) && !isExhausted && hasReaders(output)) {
            int seen = returns.get();
            try {
                if (tryLock() && !cutAndUnlock(morsel)) {
                    // The borrowers are all earlier morsels.
                    output.awaitEarlierMorsels(() -> returns.get() != seen);
                }
            } catch (SheafException e) {
                // Reading ahead must not fail a query for which the earlier rows are enough.
                output.awaitEarlierMorsels(() -> false);
                if (hasReaders(output)) {
                    throw e;
                }
            }
            // The reader may be waiting for a query that needs this worker's slot.
            Checkpoint.pass();
        }
        return slices.remove(morsel);
    }

    private boolean tryLock() {
        try {
            return lock.tryLock(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            // Only the application's code interrupts a worker, and a query is stopped at a checkpoint instead.
            return false;
        }
    }

    /** Cuts the slices up to that of {@code morsel}. Returns false if that has to wait for the borrowers. */
    private boolean cutAndUnlock(int morsel) {
        try {
            while (nextMorsel <= morsel && !isExhausted) {
                boolean isFree = borrowers.get() == 0;
                if (nextMorsel == 1 && !isFree) {
                    return false;
                } else if (loaded != null && nextRow < loaded.count()) {
                    slices.put(nextMorsel++, cut(loaded));
                } else if (!isFree) {
                    return false;
                } else if (!isExhausted) {
                    load();
                }
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void load() {
        loaded = null;
        nextRow = 0;
        try {
            loaded = Objects.requireNonNull(resources).part().next();
        } finally {
            if (loaded == null) {
                isExhausted = true;
            }
        }
    }

    private Slice cut(ArrowRows rows) {
        Resources open = Objects.requireNonNull(resources);
        int from = nextRow;
        nextRow += Math.min(SLICE_ROWS, rows.count() - from);
        ArrowCopy copy = rows.count() <= SLICE_ROWS ? tryCopy(rows, open) : null;
        if (copy == null) {
            borrowers.incrementAndGet();
        }
        return new Slice(open.part(), copy == null ? rows : copy.rows(), from, nextRow, copy);
    }

    private static @Nullable ArrowCopy tryCopy(ArrowRows rows, Resources open) {
        long most = Math.min(MOST_BYTES_COPIED, open.memory().budgetLeft() / COPIES_TO_FIT);
        try {
            return ArrowCopy.of(rows, open.part().fields(), most, open.copies());
        } catch (RuntimeException _) {
            // A copy only saves time. If the vectors are at fault, reading them in place says how.
            return null;
        }
    }

    /** It may be called again. */
    @Override
    public void close() {
        Resources open;
        lock.lock();
        try {
            open = resources;
            resources = null;
            isExhausted = true;
        } finally {
            lock.unlock();
        }
        if (open != null) {
            try (OpenPart _ = open.part();
                    MemoryReservation _ = open.memory();
                    BufferAllocator _ = open.copies()) {
                slices.values().stream()
                        .map(Slice::copy)
                        .filter(Objects::nonNull)
                        .forEach(ArrowCopy::close);
            }
        }
    }
}
