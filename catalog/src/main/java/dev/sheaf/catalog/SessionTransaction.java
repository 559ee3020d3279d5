package dev.sheaf.catalog;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.storage.AllowedPaths;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A session's transaction: one in each catalog that it has seen, of which it writes one at most. Thread-safe. */
final class SessionTransaction implements AutoCloseable {
    private final Instant began;
    private final Transaction temporary;
    private final Map<String, Part> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private record Part(Catalogs.Hold hold, Transaction transaction) implements AutoCloseable {
        boolean hasChanges() {
            return !transaction.changedNames().isEmpty();
        }

        @Override
        public void close() {
            try (hold) {
                transaction.close();
            }
        }
    }

    SessionTransaction(Transaction temporary, Instant began) {
        this.temporary = temporary;
        this.began = began;
    }

    Instant began() {
        return began;
    }

    Transaction temporary() {
        return temporary;
    }

    /** Takes a snapshot of each catalog that it has not seen yet. */
    synchronized void join(Catalogs catalogs, AllowedPaths rights) {
        for (String name : catalogs.names()) {
            Catalogs.Hold hold = parts.containsKey(name) ? null : catalogs.hold(name, rights);
            if (hold != null) {
                try {
                    parts.put(name, new Part(hold, hold.store().begin()));
                } catch (RuntimeException e) {
                    hold.close();
                    throw e;
                }
            }
        }
    }

    /** Adds its snapshots, by the names of their catalogs. */
    synchronized void addTo(Map<String, Snapshot> snapshots) {
        parts.forEach((name, part) -> snapshots.put(name, part.transaction.snapshot()));
    }

    /** The one in which {@code name} is changed, or null if there is no such catalog. */
    synchronized @Nullable Transaction writing(QualifiedName name) {
        parts.forEach((catalog, part) -> {
            if (part.hasChanges() && !catalog.equalsIgnoreCase(name.catalog())) {
                throw new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "Cannot change \"" + name
                                + "\": a transaction can write only one catalog, and this one has written \"" + catalog
                                + "\"");
            }
        });
        Part part = parts.get(name.catalog());
        // Another session may have detached the catalog since it was seen here.
        if (part != null && part.hold.isReadOnly()) {
            throw SessionCatalog.readOnly(name);
        }
        return part == null ? null : part.transaction;
    }

    /** Forgets a catalog that is being detached. */
    synchronized void leave(String catalog) {
        Part part = parts.get(catalog);
        if (part != null) {
            if (part.hasChanges()) {
                throw new SheafException(
                        SqlState.TRANSACTION_IS_OPEN,
                        "The transaction has written \"" + catalog + "\": COMMIT or ROLLBACK it first");
            }
            parts.remove(catalog);
            part.close();
        }
    }

    synchronized void commit(KeyCheck keys) {
        parts.values().forEach(part -> part.transaction.commit(keys));
        temporary.commit(keys);
    }

    @Override
    public synchronized void close() {
        try (temporary) {
            parts.values().forEach(Part::close);
        }
    }
}
