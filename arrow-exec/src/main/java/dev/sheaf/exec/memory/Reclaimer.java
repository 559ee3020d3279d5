package dev.sheaf.exec.memory;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Frees a database's tables once no statement can read them. The collector would do that for the heap, but their rows
 * lie outside it, and a statement that has seen a table may not scan it until long after it was dropped. Thread-safe.
 *
 * <pre>{@code
 * try (Reclaimer.Guard guard = reclaimer.guard()) {
 *     Snapshot tables = guard.cover(catalog::latest);
 *     ... // bind, plan and run
 * }
 * }</pre>
 *
 * <p>A guard keeps only what existed while it took its snapshot, so a forgotten one does not keep later versions.
 */
public final class Reclaimer {
    private final Set<Guard> guards = new HashSet<>();
    private final AtomicLong clock = new AtomicLong();

    private static final class Retired {
        final Runnable free;
        int guards;

        Retired(Runnable free) {
            this.free = free;
        }
    }

    /** The time to note for memory that is new. */
    public long now() {
        return clock.get();
    }

    /** Runs {@code free} as soon as no guard covers the memory, which no further snapshot may include. */
    public void retire(long birth, Runnable free) {
        var retired = new Retired(free);
        synchronized (this) {
            for (Guard guard : guards) {
                if (birth <= guard.snapshotTime) {
                    guard.kept.add(retired);
                    retired.guards++;
                }
            }
            if (retired.guards > 0) {
                return;
            }
        }
        free.run();
    }

    public synchronized Guard guard() {
        var guard = new Guard();
        guards.add(guard);
        return guard;
    }

    public final class Guard implements AutoCloseable {
        private final List<Retired> kept = new ArrayList<>();
        private volatile long snapshotTime = Long.MAX_VALUE;
        private int holders = 1;

        private Guard() {}

        /** Takes the snapshot whose memory this keeps. Call it once. */
        public <T> T cover(Supplier<T> snapshot) {
            T taken = snapshot.get();
            snapshotTime = clock.getAndIncrement();
            return taken;
        }

        /** Makes it last until one more {@link #close}. */
        public Guard retain() {
            synchronized (Reclaimer.this) {
                holders++;
            }
            return this;
        }

        @Override
        public void close() {
            var unused = new ArrayList<Retired>();
            synchronized (Reclaimer.this) {
                if (--holders > 0) {
                    return;
                }
                guards.remove(this);
                for (Retired retired : kept) {
                    if (--retired.guards == 0) {
                        unused.add(retired);
                    }
                }
                kept.clear();
            }
            unused.forEach(retired -> retired.free.run());
        }
    }
}
