package dev.sheaf.datasource.cache;

import dev.sheaf.exec.memory.CacheMemory;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the cache remembers of the chunks that were lately asked for and that it does not hold. Not thread-safe. */
final class Misses {
    /** An entry, with its key. */
    private static final int ENTRY_BYTES = 256;

    private final Map<ChunkKey, History> histories = new LinkedHashMap<>(16, 0.75f, true);
    private final CacheMemory memory;

    static final class History {
        /** Zero until it has been asked for. */
        long lastUse;

        /** What reading parts of it from the file has cost so far. */
        long rowsDecoded;

        /** Its size, once it has been encoded in vain. */
        long bytes;

        /** How many more times it is not worth trying, after a failure. */
        int usesToSkip;

        boolean isBeingFilled;
    }

    Misses(CacheMemory memory) {
        this.memory = memory;
    }

    @Nullable
    History find(ChunkKey key) {
        return histories.get(key);
    }

    /** A new history is remembered only if there is memory for it. */
    History findOrAdd(ChunkKey key) {
        History history = histories.get(key);
        if (history == null) {
            history = new History();
            if (memory.tryReserve(ENTRY_BYTES)) {
                histories.put(key, history);
            }
        }
        return history;
    }

    void forget(ChunkKey key) {
        if (histories.remove(key) != null) {
            memory.release(ENTRY_BYTES);
        }
    }

    long bytes() {
        return (long) histories.size() * ENTRY_BYTES;
    }

    void trimTo(long bytes) {
        while (!histories.isEmpty() && bytes() > bytes) {
            forget(histories.keySet().iterator().next());
        }
    }
}
