package dev.sheaf.datasource.held;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one chunk, outside the heap. Each has a shared arena of its own: no other memory can be freed at will,
 * from any thread, without a JVM flag or a warning. Reading one that is freed throws, and cannot crash.
 *
 * <p>Closing an arena stops every thread for a moment, so a small chunk lives in an array instead.
 */
final class ChunkMemory {
    private static final int MAX_HEAP_BYTES = 16 << 10;

    private final MemorySegment segment;
    private final Cleaner.@Nullable Cleanable arena;

    /** Frees the chunks of a database that was dropped without being closed. Its thread starts with the first arena. */
    private static final class Collector {
        static final Cleaner CLEANER = Cleaner.create();
    }

    @SuppressWarnings("MustBeClosedChecker") // The cleaner closes it.
    ChunkMemory(long bytes) {
        if (bytes <= MAX_HEAP_BYTES) {
            segment = MemorySegment.ofArray(new byte[(int) bytes]);
            arena = null;
        } else {
            Arena shared = Arena.ofShared();
            arena = Collector.CLEANER.register(this, shared::close);
            segment = shared.allocate(bytes, Long.BYTES);
        }
    }

    /** Valid while this is reachable, and until it is freed. */
    MemorySegment segment() {
        return segment;
    }

    void free() {
        if (arena != null) {
            arena.clean();
        }
    }
}
