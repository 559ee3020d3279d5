package dev.sheaf.datasource.cache;

import dev.sheaf.datasource.held.HeldChunk;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The chunks that the cache holds, and the rules for which of them give way. Not thread-safe.
 *
 * <p>Chunks of scans that fit the cache are <em>protected</em>. Those of larger scans are <em>transient</em>: they fill
 * what is free, and go first. Within either kind, a chunk displaces only those that have not been used since it was
 * itself last asked for. Scans that cycle through more than fits thus keep a steady part, where LRU would keep nothing.
 */
final class Residents {
    /** Chunks that one large scan hands to another may take one part in this many from the protected ones. */
    private static final int HANDOVER_PARTS = 8;

    /**
     * What a chunk may displace.
     *
     * @param previousUse when it was asked for before
     * @param fits whether its scan is no larger than the cache
     * @param isAwaited whether another running scan is about to read it
     */
    record Claim(long previousUse, boolean fits, boolean isAwaited) {}

    record Resident(ChunkKey key, HeldChunk chunk, long bytes, long lastUse) {}

    // Both have the least recently used first.
    private final Map<ChunkKey, Resident> protectedChunks = new LinkedHashMap<>();
    private final Map<ChunkKey, Resident> transientChunks = new LinkedHashMap<>();
    private long bytes;
    private long transientBytes;

    long bytes() {
        return bytes;
    }

    boolean contains(ChunkKey key) {
        return protectedChunks.containsKey(key) || transientChunks.containsKey(key);
    }

    void add(Resident resident, boolean isProtected) {
        (isProtected ? protectedChunks : transientChunks).put(resident.key(), resident);
        bytes += resident.bytes();
        transientBytes += isProtected ? 0 : resident.bytes();
    }

    /** A scan that {@code fits} protects what it uses. */
    @Nullable
    HeldChunk use(ChunkKey key, boolean fits, long now) {
        boolean isProtected = fits || protectedChunks.containsKey(key);
        Resident found = remove(key);
        if (found == null) {
            return null;
        }
        add(new Resident(found.key(), found.chunk(), found.bytes(), now), isProtected);
        return found.chunk();
    }

    @Nullable
    Resident remove(ChunkKey key) {
        Resident removed = protectedChunks.remove(key);
        if (removed == null) {
            removed = transientChunks.remove(key);
            transientBytes -= removed == null ? 0 : removed.bytes();
        }
        bytes -= removed == null ? 0 : removed.bytes();
        return removed;
    }

    /** The least valuable chunks of at least {@code needed} bytes, or all. */
    List<Resident> leastValuable(long needed) {
        var victims = new ArrayList<Resident>();
        take(protectedChunks, _ -> true, take(transientChunks, _ -> true, needed, victims), victims);
        return victims;
    }

    /** The chunks that would give {@code needed} bytes up to {@code claim}, or null if too few would. */
    @Nullable
    List<Resident> yieldingTo(Claim claim, long needed, long capacity) {
        Predicate<Resident> isIdle = resident -> resident.lastUse() < claim.previousUse();
        var victims = new ArrayList<Resident>();
        long lacking;
        if (claim.fits()) {
            lacking = take(protectedChunks, isIdle, take(transientChunks, _ -> true, needed, victims), victims);
        } else if (!claim.isAwaited()) {
            lacking = take(transientChunks, isIdle, needed, victims);
        } else if (transientBytes + needed <= capacity / HANDOVER_PARTS) {
            lacking = take(transientChunks, _ -> true, take(protectedChunks, _ -> true, needed, victims), victims);
        } else {
            lacking = take(transientChunks, _ -> true, needed, victims);
        }
        return lacking > 0 ? null : victims;
    }

    /** Adds the eldest to {@code victims} while they yield, and returns the bytes that are still needed. */
    private static long take(
            Map<ChunkKey, Resident> residents, Predicate<Resident> yields, long needed, List<Resident> victims) {
        long lacking = needed;
        for (Resident resident : residents.values()) {
            if (lacking <= 0 || !yields.test(resident)) {
                break;
            }
            victims.add(resident);
            lacking -= resident.bytes();
        }
        return lacking;
    }
}
