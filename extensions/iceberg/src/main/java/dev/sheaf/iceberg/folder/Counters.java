package dev.sheaf.iceberg.folder;

import dev.sheaf.catalog.SequenceCounter;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The counters of a folder's sequences. No process holds values back, so they ascend across processes. Thread-safe. */
final class Counters {
    private final Sqlite catalog;

    /** A session knows a counter by its identity. */
    private final Map<String, Counter> known = new ConcurrentHashMap<>();

    record Counter(Sqlite catalog, String id) implements SequenceCounter {
        @Override
        public long take(int count) {
            String add = """
                    INSERT INTO sheaf_counters VALUES (?1, ?2)
                    ON CONFLICT (id) DO UPDATE SET taken = taken + ?2 RETURNING taken - ?2""";
            return catalog.writing(() -> catalog.query(add, row -> row.getLong(1), id, count))
                    .getFirst();
        }
    }

    Counters(Sqlite catalog) {
        this.catalog = catalog;
    }

    Counter create() {
        return get(UUID.randomUUID().toString());
    }

    Counter get(String id) {
        return known.computeIfAbsent(id, _ -> new Counter(catalog, id));
    }
}
