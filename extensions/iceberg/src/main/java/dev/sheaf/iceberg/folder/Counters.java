package dev.sheaf.iceberg.folder;

import dev.sheaf.catalog.SequenceCounter;
import dev.sheaf.error.SheafException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * The counters of a folder's sequences. Thread-safe.
 *
 * <p>Each draw is a write to the catalog, so values ascend across processes. Only in a long burst of draws does a process
 * take spare values ahead. It gives back those that are left, unless it dies or another has drawn meanwhile.
 */
final class Counters implements AutoCloseable {
    private static final long BURST_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int LONG_BURST = 64;
    private static final int MAX_SPARE = 4096;

    private final Sqlite catalog;

    /** A session knows a counter by its identity. */
    private final Map<String, Counter> known = new ConcurrentHashMap<>();

    final class Counter implements SequenceCounter {
        private final String id;

        /** The numbers from {@code next} up to {@code end} are this process's spare ones. */
        private long next;

        private long end;
        private long lastDraw;
        private int burst;

        private Counter(String id) {
            this.id = id;
        }

        String id() {
            return id;
        }

        @Override
        public synchronized long take(int count) {
            burst = System.nanoTime() - lastDraw < BURST_GAP_NANOS ? Math.min(burst + 1, MAX_SPARE) : 0;
            if (burst == 0 || end - next < count) {
                reserve((long) count + (burst < LONG_BURST ? 0 : burst));
            }
            lastDraw = System.nanoTime();
            next += count;
            return next - count;
        }

        private void reserve(long count) {
            String add = """
                    INSERT INTO sheaf_counters VALUES (?1, ?2)
                    ON CONFLICT (id) DO UPDATE SET taken = iif(taken = ?3, ?4, taken) + ?2 RETURNING taken""";
            long spareFrom = next;
            // Should this fail, it is unknown whether the spare ones have gone back.
            next = end;
            end = catalog.writing(() -> catalog.query(add, row -> row.getLong(1), id, count, end, spareFrom))
                    .getFirst();
            next = end - count;
        }

        private synchronized void giveBack() {
            if (next < end) {
                reserve(0);
            }
        }
    }

    Counters(Sqlite catalog) {
        this.catalog = catalog;
    }

    Counter create() {
        return get(UUID.randomUUID().toString());
    }

    Counter get(String id) {
        return known.computeIfAbsent(id, Counter::new);
    }

    @Override
    public void close() {
        try {
            known.values().forEach(Counter::giveBack);
        } catch (SheafException _) {
            // A sequence may have gaps.
        }
    }
}
