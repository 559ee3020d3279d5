package dev.sheaf.catalog;

import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The committed entries of some schemas. Thread-safe: each commit publishes a new snapshot, so readers never wait and
 * never see half of one.
 */
public final class CatalogStore implements AutoCloseable {
    private final NameLocks locks = new NameLocks();

    /** For each open transaction, what others have committed since it began. */
    private final Map<Transaction, Map<QualifiedName, EntryChange>> missed = new HashMap<>();

    private volatile Snapshot latest;

    /** A store with one empty schema. */
    public CatalogStore(String schema) {
        latest = Snapshot.of(List.of(new CatalogEntry.Schema(QualifiedName.ofSchema(schema))));
    }

    public Snapshot latest() {
        return latest;
    }

    /** Does one statement's {@code work} when the earlier writers of {@code name} are done, and commits it. */
    <T extends @Nullable Object> T write(QualifiedName name, KeyCheck keys, Function<Transaction, T> work) {
        return locks.holding(new TreeSet<>(List.of(name)), () -> {
            try (var transaction = new Transaction(this, latest, List.of())) {
                T result = work.apply(transaction);
                transaction.commit(keys);
                return result;
            }
        });
    }

    /** A transaction of several statements. The tables of its snapshot stay charged until it ends. */
    synchronized Transaction begin() {
        List<MemoryTable> held = latest.entries().stream()
                .filter(MemoryEntry.class::isInstance)
                .map(entry -> ((MemoryEntry) entry).rows().retain())
                .toList();
        var transaction = new Transaction(this, latest, held);
        missed.put(transaction, new TreeMap<>());
        return transaction;
    }

    synchronized void end(Transaction transaction) {
        missed.remove(transaction);
    }

    NameLocks locks() {
        return locks;
    }

    /** What others have done to a table's rows since the transaction began, or null if they did more, or it is unknown. */
    synchronized @Nullable RowChanges rowsMissedBy(Transaction transaction, QualifiedName table) {
        EntryChange change = missed.getOrDefault(transaction, Map.of()).get(table);
        return change == null ? null : change.rows();
    }

    /**
     * Takes over the entries of {@code changes}, whose names the caller has locked, unless it throws.
     *
     * @return the entries that they displace, for the caller to release
     */
    synchronized List<CatalogEntry> publish(Map<QualifiedName, EntryChange> changes) {
        Map<QualifiedName, @Nullable CatalogEntry> entries = new TreeMap<>();
        changes.forEach((name, change) -> entries.put(name, change.entry()));
        Snapshot next = latest.with(entries);
        changes.forEach((name, change) -> requireConsistent(next, name, change));
        missed.values()
                .forEach(others -> changes.forEach(
                        (name, change) -> others.merge(name, new EntryChange(null, change.rows()), EntryChange::then)));
        List<CatalogEntry> displaced = changes.keySet().stream()
                .map(latest::get)
                .filter(Objects::nonNull)
                .toList();
        latest = next;
        return displaced;
    }

    /** A name's lock covers neither its schema nor the names of its indexes. */
    private static void requireConsistent(Snapshot next, QualifiedName name, EntryChange change) {
        CatalogEntry entry = change.entry();
        if (name.isSchema()) {
            if (entry == null && !next.entriesIn(name.name()).isEmpty()) {
                throw Transaction.conflict("another transaction has added to the schema \"" + name + "\"");
            }
        } else if (entry != null && change.rows() == null) {
            if (next.get(QualifiedName.ofSchema(name.schema())) == null) {
                throw Transaction.conflict("another transaction has dropped the schema \"" + name.schema() + "\"");
            }
            if (!entry.indexes().isEmpty()) {
                requireDistinctIndexes(next.entriesIn(name.schema()));
            }
        }
    }

    private static void requireDistinctIndexes(List<CatalogEntry> schema) {
        var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        schema.stream().flatMap(entry -> entry.indexes().stream()).forEach(index -> {
            if (!index.isKey() && !names.add(index.name())) {
                throw Transaction.conflict("another transaction has created the index \"" + index.name() + "\"");
            }
        });
    }

    /** Drops every entry. No statement may still be writing. */
    @Override
    public void close() {
        Snapshot dropped;
        synchronized (this) {
            dropped = latest;
            latest = Snapshot.of(List.of());
        }
        releaseAll(dropped.entries());
    }

    /** The application's reader may fail to close, which must not keep the other tables alive. */
    static void releaseAll(Collection<CatalogEntry> entries) {
        var failures = new ArrayList<SheafException>();
        for (CatalogEntry entry : entries) {
            try {
                entry.release();
            } catch (SheafException e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty()) {
            failures.stream().skip(1).forEach(failures.getFirst()::addSuppressed);
            throw failures.getFirst();
        }
    }
}
