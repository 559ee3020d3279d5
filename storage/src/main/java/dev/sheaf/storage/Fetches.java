package dev.sheaf.storage;

import dev.sheaf.exec.memory.CacheMemory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that one database fetches before it is read. Thread-safe.
 *
 * <p>The bytes count as a cache's: they fill only what is free, and the latest are dropped when a query needs room. So
 * reading ahead never makes a query spill, wait or fail, and whoever finds a fetch dropped reads for itself.
 */
final class Fetches {
    /** Requests beyond these are queued, until somebody waits for one. */
    static final int MOST_IN_FLIGHT = 64;

    private static final long MOST_REQUEST_BYTES = 4 << 20;
    private static final long LEAST_REQUEST_BYTES = 64 << 10;
    private static final int REQUESTS_PER_WINDOW = 8;

    /** What a link of 5 Gbit/s carries during a slow request of 100 ms. */
    private static final long MOST_WINDOW_BYTES = 64 << 20;

    private static final int WINDOWS_PER_LIMIT = 8;

    private final MemoryBudget budget;
    private final CacheMemory memory;

    // Both have the oldest first.
    private final SequencedSet<Fetch> held = new LinkedHashSet<>();
    private final SequencedSet<Fetch> queued = new LinkedHashSet<>();
    private final Set<Fetch> inFlight = new HashSet<>();

    Fetches(MemoryBudget budget) {
        this.budget = budget;
        memory = budget.cache(this::evict);
    }

    /** Those of a file that {@link StoredFile#isReadByRequests}. */
    static Fetches of(StoredFile file) {
        return Objects.requireNonNull(file.remote()).store().database().fetches();
    }

    /** How far ahead one reader may be. */
    long windowBytes() {
        return Math.min(budget.limit() / WINDOWS_PER_LIMIT, MOST_WINDOW_BYTES);
    }

    /** A longer range is cut, since one connection is slower than several, and a reader can start on the first piece. */
    long requestBytes() {
        return Math.clamp(windowBytes() / REQUESTS_PER_WINDOW, LEAST_REQUEST_BYTES, MOST_REQUEST_BYTES);
    }

    /**
     * Returns null if there is no room.
     *
     * @param isDue whether it is about to be read, and so worth more than what the caches hold
     */
    @Nullable
    Fetch tryStart(ByteRange range, boolean isDue) {
        var fetch = new Fetch(this, Objects.requireNonNull(range.file().remote()), range);
        if (!memory.tryReserve(range.length()) && !(isDue && tryReserveByEvicting(range.length()))) {
            return null;
        }
        synchronized (this) {
            held.add(fetch);
            queued.add(fetch);
            sendQueued();
        }
        return fetch;
    }

    private boolean tryReserveByEvicting(long bytes) {
        try (MemoryReservation room = budget.reservation("Reading ahead")) {
            if (!room.tryReserve(bytes)) {
                return false;
            }
        }
        return memory.tryReserve(bytes);
    }

    private void sendQueued() {
        while (inFlight.size() < MOST_IN_FLIGHT && !queued.isEmpty()) {
            hurry(queued.getFirst());
        }
    }

    /** Sends it now, so that a store that stalls cannot hold up the readers of another. */
    synchronized void hurry(Fetch fetch) {
        if (queued.remove(fetch)) {
            inFlight.add(fetch);
            fetch.send();
        }
    }

    synchronized void ended(Fetch fetch) {
        inFlight.remove(fetch);
        sendQueued();
    }

    synchronized void forget(Fetch fetch) {
        queued.remove(fetch);
        if (held.remove(fetch)) {
            memory.release(fetch.range().length());
        }
    }

    private synchronized void evict(long bytes) {
        for (long freed = 0; freed < bytes && !held.isEmpty(); ) {
            Fetch latest = held.getLast();
            freed += latest.range().length();
            latest.drop();
        }
    }
}
