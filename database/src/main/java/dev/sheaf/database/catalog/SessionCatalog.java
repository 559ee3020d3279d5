package dev.sheaf.database.catalog;

import dev.sheaf.database.result.Cancellation;
import dev.sheaf.datasource.FileFormats;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.logical.statement.Statement.OnConflict;
import dev.sheaf.streams.LiveStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A session's tables and views, whose names match in any case. Thread-safe: writers take turns, and each publishes a new
 * map when it has succeeded, so readers never wait and never see half a statement.
 */
public final class SessionCatalog implements AutoCloseable {
    private static final long CANCELLATION_POLL_MILLIS = 20;

    private final FileFormats files;
    private final Lock writer = new ReentrantLock();
    private volatile SortedMap<String, CatalogEntry> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public SessionCatalog(FileFormats files) {
        this.files = files;
    }

    public Catalog snapshot() {
        return new CatalogSnapshot(entries, files, new StreamViews(true));
    }

    /** A catalog of these tables instead, for a query that the engine asks itself. */
    public Catalog snapshotOf(Map<String, CatalogEntry> tables) {
        return new CatalogSnapshot(new TreeMap<>(tables), files, new StreamViews(true));
    }

    /** For a summary's query: each stream stands for its columns alone, and no summary can be read. */
    public Catalog snapshotOfDefinitions() {
        return new CatalogSnapshot(entries, files, new StreamViews(false));
    }

    public Optional<LiveStream> stream(String name) {
        return entries.get(name) instanceof CatalogEntry.OfStream entry
                ? Optional.of(entry.stream())
                : Optional.empty();
    }

    public FileFormats formats() {
        return files;
    }

    public List<CatalogEntry> entries() {
        return List.copyOf(entries.values());
    }

    /** Calls {@code definition} only if its entry is wanted, and returns that entry, or else null. */
    public <E extends CatalogEntry> @Nullable E create(
            String name,
            OnConflict onConflict,
            Statement.Kind kind,
            Cancellation cancellation,
            Supplier<E> definition) {
        lock(cancellation);
        try {
            CatalogEntry old = entries.get(name);
            if (old != null) {
                switch (onConflict) {
                    case FAIL -> throw new SheafException(ErrorKind.NAME, describe(old) + " already exists");
                    case REPLACE -> requireRemovable(old, kind, "replaced by a ");
                    case IGNORE -> {
                        return null;
                    }
                }
            }
            E entry = definition.get();
            publish(name, entry);
            release(old);
            return entry;
        } finally {
            writer.unlock();
        }
    }

    public void drop(Statement.Drop drop, Cancellation cancellation) {
        lock(cancellation);
        try {
            if (!drop.ifExists() || entries.containsKey(drop.name())) {
                CatalogEntry old = existing(drop.name());
                requireRemovable(old, drop.kind(), "dropped as a ");
                publish(drop.name(), null);
                release(old);
            }
        } finally {
            writer.unlock();
        }
    }

    /** Replaces an in-memory table by what {@code change} makes of it, and returns how many rows it gained. */
    public long alter(String name, Cancellation cancellation, UnaryOperator<CatalogEntry.InMemory> change) {
        lock(cancellation);
        try {
            CatalogEntry entry = existing(name);
            if (!(entry instanceof CatalogEntry.InMemory old)) {
                throw new SheafException(
                        ErrorKind.UNSUPPORTED,
                        describe(entry)
                                + " does not support INSERT, UPDATE, DELETE or indexes: it is not a table in memory");
            }
            CatalogEntry.InMemory changed = change.apply(old);
            publish(name, changed);
            return changed.rowCount() - old.rowCount();
        } finally {
            writer.unlock();
        }
    }

    /** Whether some table has an index of this name. */
    public boolean hasIndex(String name) {
        return ownerOfIndex(name).isPresent();
    }

    public void dropIndex(Statement.DropIndex drop, Cancellation cancellation) {
        lock(cancellation);
        try {
            if (ownerOfIndex(drop.name()).orElse(null) instanceof CatalogEntry.InMemory owner) {
                List<Statement.Index> others = owner.indexes().stream()
                        .filter(index -> !index.name().equalsIgnoreCase(drop.name()))
                        .toList();
                publish(owner.name(), owner.withIndexes(others));
            } else if (!drop.ifExists()) {
                throw new SheafException(ErrorKind.NAME, "Unknown index \"" + drop.name() + "\"");
            }
        } finally {
            writer.unlock();
        }
    }

    private Optional<CatalogEntry> ownerOfIndex(String name) {
        return entries.values().stream()
                .filter(entry -> entry instanceof CatalogEntry.InMemory table
                        && table.indexes().stream()
                                .anyMatch(index -> index.name().equalsIgnoreCase(name)))
                .findFirst();
    }

    /** Waits for a running writer, so cancel that first. */
    @Override
    public void close() {
        writer.lock();
        try {
            List<CatalogEntry> dropped = entries();
            entries = new TreeMap<>(entries.comparator());
            releaseAll(dropped);
        } finally {
            writer.unlock();
        }
    }

    private void lock(Cancellation cancellation) {
        try {
            while (!writer.tryLock(CANCELLATION_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                cancellation.check();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Cancellation.requested();
        }
    }

    private CatalogEntry existing(String name) {
        CatalogEntry entry = entries.get(name);
        if (entry == null) {
            String hint = Suggestions.hint(name, snapshot().relationNames());
            throw new SheafException(ErrorKind.NAME, "Unknown table or view \"" + name + "\"" + hint);
        }
        return entry;
    }

    private void publish(String name, @Nullable CatalogEntry entry) {
        var next = new TreeMap<>(entries);
        next.compute(name, (_, _) -> entry);
        entries = next;
    }

    private static void requireRemovable(CatalogEntry entry, Statement.Kind kind, String action) {
        if (entry.kind() != kind) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    describe(entry) + " cannot be " + action + kind.name().toLowerCase(Locale.ROOT));
        }
        if (entry instanceof CatalogEntry.OfStream(var _, LiveStream stream)
                && !stream.summaryNames().isEmpty()) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    describe(entry) + " has summaries, which must be dropped first: "
                            + String.join(", ", stream.summaryNames()));
        }
    }

    /** The application's reader may fail to close, which must not keep the other tables alive. */
    private static void releaseAll(List<CatalogEntry> dropped) {
        var failures = new ArrayList<SheafException>();
        for (CatalogEntry entry : dropped) {
            try {
                release(entry);
            } catch (SheafException e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty()) {
            failures.stream().skip(1).forEach(failures.getFirst()::addSuppressed);
            throw failures.getFirst();
        }
    }

    private static void release(@Nullable CatalogEntry entry) {
        if (entry instanceof CatalogEntry.InMemory memory) {
            memory.table().release();
        } else if (entry instanceof CatalogEntry.Provided provided) {
            provided.release().run();
        } else if (entry instanceof CatalogEntry.OfStream stream) {
            stream.stream().close();
        } else if (entry instanceof CatalogEntry.OfSummary summary) {
            summary.stream().dropSummary(summary.summary());
        }
    }

    private static String describe(CatalogEntry entry) {
        String kind = entry.kind().name();
        return kind.charAt(0) + kind.substring(1).toLowerCase(Locale.ROOT) + " \"" + entry.name() + "\"";
    }
}
