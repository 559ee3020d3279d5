package dev.sheaf.catalog;

import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The committed entries of some schemas. Thread-safe: each commit publishes a new snapshot, so readers never wait and
 * never see half of one.
 *
 * <p>Over a {@link DurableCatalog}, it keeps in memory only what the application has registered. Should another process
 * create one of those names, the durable entry hides the other.
 */
public final class CatalogStore implements AutoCloseable {
    /** A conflict that outlasts this many runs of a statement is reported. */
    private static final int MAX_ATTEMPTS = 20;

    private final NameLocks locks = new NameLocks();
    private final TableEntry.Factory tables;
    private final @Nullable DurableCatalog durable;

    /** For each open transaction, what others have committed in memory since it began. */
    private final Map<Transaction, Map<QualifiedName, EntryChange>> missed = new HashMap<>();

    private volatile Layers layers;

    private record Layers(Snapshot inMemory, Snapshot durable, Snapshot both) {
        Layers(Snapshot inMemory, Snapshot durable) {
            this(inMemory, durable, inMemory.plus(durable));
        }
    }

    /** A store in memory, with one empty schema. */
    public CatalogStore(String schema, TableEntry.Factory tables) {
        this.tables = tables;
        this.durable = null;
        this.layers = new Layers(
                Snapshot.of(List.of(new CatalogEntry.Schema(QualifiedName.ofSchema(schema)))), Snapshot.EMPTY);
    }

    /** Takes over {@code durable}. */
    public CatalogStore(DurableCatalog durable) {
        this.tables = durable;
        this.durable = durable;
        this.layers = new Layers(Snapshot.EMPTY, Snapshot.EMPTY);
    }

    public boolean isDurable() {
        return durable != null;
    }

    @Nullable
    DurableCatalog durable() {
        return durable;
    }

    public Snapshot latest() {
        return (durable == null ? layers : refresh()).both;
    }

    private synchronized Layers refresh() {
        Snapshot stored = durable == null ? Snapshot.EMPTY : durable.latest();
        if (!stored.equals(layers.durable)) {
            layers = new Layers(layers.inMemory, stored);
        }
        return layers;
    }

    TableEntry.Factory tables() {
        return tables;
    }

    SequenceCounter newCounter() {
        return durable == null ? SequenceCounter.inMemory() : durable.newCounter();
    }

    boolean hasOnlyInMemory(QualifiedName name) {
        Layers now = layers;
        return now.inMemory.get(name) != null && now.durable.get(name) == null;
    }

    /**
     * Does one statement's {@code work} when this process's earlier writers of {@code name} are done, and commits it. If
     * another process has got in between, it does the work again, and now makes that one wait too.
     */
    <T extends @Nullable Object> T write(QualifiedName name, KeyCheck keys, Function<Transaction, T> work) {
        var names = new TreeSet<>(List.of(name));
        for (int attempt = 1; ; attempt++) {
            Supplier<T> statement = () -> {
                try (var transaction = new Transaction(this, latest(), List.of())) {
                    T result = work.apply(transaction);
                    try {
                        transaction.commit(keys);
                    } catch (SheafException e) {
                        names.addAll(transaction.changedNames());
                        throw isDurable() && comesOfRival(e) ? new Overtaken(e) : e;
                    }
                    return result;
                }
            };
            try {
                return attempt == 1 ? locks.holding(names, statement) : inTurn(names, statement);
            } catch (Overtaken e) {
                if (attempt == MAX_ATTEMPTS) {
                    throw e.failure;
                }
            }
        }
    }

    /** A key that is taken only at the commit counts, since an upsert would now do something else. */
    private static boolean comesOfRival(SheafException failure) {
        return failure.kind() == ErrorKind.CONFLICT || failure.sqlState().equals(SqlState.UNIQUE_VIOLATION.code());
    }

    private static final class Overtaken extends RuntimeException {
        private static final long serialVersionUID = 1;

        final SheafException failure;

        Overtaken(SheafException failure) {
            this.failure = failure;
        }
    }

    /** Does {@code work} while the other writers of the names wait, in any process. */
    <T extends @Nullable Object> T inTurn(SortedSet<QualifiedName> names, Supplier<T> work) {
        return locks.holding(names, durable == null ? work : () -> durable.inTurn(names, work));
    }

    /** A transaction of several statements. The tables of its snapshot stay charged until it ends. */
    synchronized Transaction begin() {
        Snapshot latest = latest();
        List<MemoryTable> held = layers.inMemory.entries().stream()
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

    /** What others have done to a table's rows since the transaction began, or null if they did more, or it is unknown. */
    synchronized @Nullable RowChanges rowsMissedBy(Transaction transaction, QualifiedName table) {
        EntryChange change = missed.getOrDefault(transaction, Map.of()).get(table);
        return change == null ? null : change.rows();
    }

    /**
     * Commits changes to {@code base}, whose names the caller has locked, and takes over their entries.
     *
     * @param registered names whose new entries stay in memory
     * @return the entries for the caller to release; or null, having done nothing, if another process was quicker
     */
    @SuppressWarnings("ReferenceEquality") // An equal entry may be a later one.
    @Nullable
    List<CatalogEntry> publish(Snapshot base, Map<QualifiedName, EntryChange> changes, Set<QualifiedName> registered) {
        Layers now = refresh();
        Map<QualifiedName, @Nullable CatalogEntry> inMemory = new TreeMap<>();
        Map<QualifiedName, @Nullable CatalogEntry> lasting = new TreeMap<>();
        for (Map.Entry<QualifiedName, EntryChange> change : changes.entrySet()) {
            QualifiedName name = change.getKey();
            if (now.both.get(name) != base.get(name)) {
                return null;
            }
            CatalogEntry entry = change.getValue().entry();
            boolean lasts = durable != null && !registered.contains(name);
            put(name, lasts ? null : entry, now.inMemory, inMemory);
            put(name, lasts ? entry : null, now.durable, lasting);
        }
        Consumer<Snapshot> check = stored -> {
            Snapshot next = layers.inMemory.with(inMemory).plus(stored);
            changes.forEach((name, change) -> requireConsistent(next, name, change));
        };
        if (durable != null && inMemory.isEmpty()) {
            return durable.commit(now.durable, lasting, check) ? present(lasting.values()) : null;
        }
        // Readers wait here for a commit to both layers, and so never see half of it.
        synchronized (this) {
            if (durable == null || lasting.isEmpty()) {
                check.accept(layers.durable);
            } else if (!durable.commit(now.durable, lasting, check)) {
                return null;
            }
            missed.values()
                    .forEach(others -> changes.forEach((name, change) ->
                            others.merge(name, new EntryChange(null, change.rows()), EntryChange::then)));
            var unwanted = new ArrayList<>(lasting.values());
            inMemory.keySet().forEach(name -> unwanted.add(layers.inMemory.get(name)));
            layers = new Layers(layers.inMemory.with(inMemory), layers.durable);
            return present(unwanted);
        }
    }

    private static void put(
            QualifiedName name,
            @Nullable CatalogEntry entry,
            Snapshot layer,
            Map<QualifiedName, @Nullable CatalogEntry> changes) {
        if (entry != null || layer.get(name) != null) {
            changes.put(name, entry);
        }
    }

    private static List<CatalogEntry> present(Collection<@Nullable CatalogEntry> entries) {
        return entries.stream().filter(Objects::nonNull).toList();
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
                throw Transaction.conflict(
                        "another transaction has dropped the schema \"" + QualifiedName.ofSchema(name.schema()) + "\"");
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

    /** Drops every entry in memory. No statement may still be writing. */
    @Override
    public void close() {
        Snapshot dropped;
        synchronized (this) {
            dropped = layers.inMemory;
            layers = new Layers(Snapshot.EMPTY, Snapshot.EMPTY);
        }
        try (durable) {
            releaseAll(dropped.entries());
        }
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
