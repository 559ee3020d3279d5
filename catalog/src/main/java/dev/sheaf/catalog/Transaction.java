package dev.sheaf.catalog;

import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.logical.statement.Statement.OnConflict;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Changes to a snapshot that nobody else sees until they are committed. For one thread at a time.
 *
 * <p>It takes no lock before it commits, and the first to commit wins. Two transactions conflict if both change one row,
 * or if one redefines a name that the other changes. Otherwise the later one's rows are merged into the table as the
 * earlier left it. That is snapshot isolation.
 *
 * <p>It takes over every entry that it is given, and a call that fails has changed nothing.
 */
public final class Transaction implements AutoCloseable {
    private final CatalogStore store;
    private final List<MemoryTable> held;
    private final NavigableMap<QualifiedName, EntryChange> changes = new TreeMap<>();
    private final Set<QualifiedName> registered = new TreeSet<>();
    private Snapshot base;
    private volatile Snapshot snapshot;

    Transaction(CatalogStore store, Snapshot base, List<MemoryTable> held) {
        this.store = store;
        this.base = base;
        this.held = held;
        this.snapshot = base;
    }

    /** The entries as they were when it began, with its own changes. Any thread may ask. */
    Snapshot snapshot() {
        return snapshot;
    }

    /** Calls {@code definition}, with the name as its schema spells it, only if its entry is wanted. Null if it is not. */
    public <E extends CatalogEntry> @Nullable E create(
            QualifiedName name, Statement.Kind kind, OnConflict onConflict, Function<QualifiedName, E> definition) {
        if (name.name().isEmpty()) {
            throw new SheafException(ErrorKind.NAME, "A name cannot be empty");
        }
        QualifiedName spelled = name.isSchema()
                ? name
                : new QualifiedName(
                        existing(QualifiedName.ofSchema(name.schema())).name().name(), name.space(), name.name());
        CatalogEntry old = snapshot.get(name);
        if (old != null) {
            switch (onConflict) {
                case FAIL ->
                    throw new SheafException(
                            name.isSchema() ? SqlState.DUPLICATE_SCHEMA : SqlState.DUPLICATE_TABLE,
                            old.describe() + " already exists");
                case REPLACE -> requireRemovable(old, kind, "replaced by a ");
                case IGNORE -> {
                    return null;
                }
            }
        }
        E entry = definition.apply(spelled);
        put(name, new EntryChange(entry, null));
        return entry;
    }

    /** As {@link #create}, for what the application gives. That lasts only while the database is open. */
    public CatalogEntry register(
            QualifiedName name, Statement.Kind kind, Function<QualifiedName, CatalogEntry> definition) {
        CatalogEntry entry = Objects.requireNonNull(create(name, kind, OnConflict.FAIL, definition));
        registered.add(name);
        return entry;
    }

    /** Makes the tables that it can {@link #create}. */
    public TableEntry.Factory tables() {
        return store.tables();
    }

    /** For a sequence that it is to {@link #create}. */
    public SequenceCounter newCounter() {
        return store.newCounter();
    }

    /** Whether {@code view} has the entry that a change to the name would start from. */
    @SuppressWarnings("ReferenceEquality") // An equal entry may be a later one.
    public boolean agreesWith(SessionCatalog.View view, QualifiedName name) {
        return view.get(name) == snapshot.get(name);
    }

    public void drop(Statement.Drop drop) {
        if (drop.ifExists() && snapshot.get(drop.target()) == null) {
            return;
        }
        CatalogEntry old = existing(drop.target());
        requireRemovable(old, drop.kind(), "dropped as a ");
        List<CatalogEntry> contents =
                drop.target().isSchema() ? snapshot.entriesIn(old.name().name()) : List.of();
        if (!contents.isEmpty() && !drop.cascade()) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    old.describe() + " holds \"" + contents.getFirst().name().name()
                            + "\". Drop that first, or add CASCADE");
        }
        contents.forEach(CatalogEntry::requireRemovable);
        contents.forEach(entry -> put(entry.name(), new EntryChange(null, null)));
        put(old.name(), new EntryChange(null, null));
    }

    /** The table that a statement is about to change. */
    public TableEntry table(QualifiedName name) {
        CatalogEntry entry = existing(name);
        if (entry instanceof TableEntry table) {
            return table;
        }
        throw new SheafException(
                ErrorKind.UNSUPPORTED,
                entry.describe() + " does not support INSERT, UPDATE, DELETE or indexes: it is not a table in memory");
    }

    public Optional<CatalogEntry> ownerOfIndex(String schema, String index) {
        return snapshot.ownerOfIndex(schema, index);
    }

    /** Puts the next version of a {@link #table} in its place. */
    public void changeRows(TableEntry next, RowChanges rows) {
        succeed(next.name(), new EntryChange(next, rows));
    }

    /** Puts an entry with another definition in its place. */
    public void redefine(CatalogEntry next) {
        succeed(next.name(), new EntryChange(next, null));
    }

    private void succeed(QualifiedName name, EntryChange change) {
        boolean wasRegistered = isRegistered(name);
        put(name, change);
        if (wasRegistered) {
            registered.add(name);
        }
    }

    private boolean isRegistered(QualifiedName name) {
        return changes.containsKey(name) ? registered.contains(name) : store.hasOnlyInMemory(name);
    }

    /** Moves an entry to another name in its schema. {@code renamed} gives it under that name. */
    public void rename(
            QualifiedName name, String newName, BiFunction<CatalogEntry, QualifiedName, CatalogEntry> renamed) {
        CatalogEntry old = existing(name);
        QualifiedName target = old.name().sibling(newName);
        if (target.matches(name)) {
            redefine(renamed.apply(old, target));
            return;
        }
        create(target, old.kind(), OnConflict.FAIL, spelled -> renamed.apply(old, spelled));
        if (isRegistered(name)) {
            registered.add(target);
        }
        put(old.name(), new EntryChange(null, null));
    }

    private void put(QualifiedName name, EntryChange change) {
        EntryChange earlier = changes.get(name);
        registered.remove(name);
        if (change.entry() == null && base.get(name) == null) {
            changes.remove(name);
        } else {
            changes.merge(name, change, EntryChange::then);
        }
        snapshot = snapshot.with(Collections.singletonMap(name, change.entry()));
        if (earlier != null) {
            earlier.release();
        }
    }

    /** Throws if there is none. */
    public CatalogEntry existing(QualifiedName name) {
        CatalogEntry entry = snapshot.get(name);
        if (entry == null) {
            List<String> names = snapshot.entriesIn(name.schema()).stream()
                    .filter(each -> each.name().space() == name.space())
                    .map(each -> each.name().name())
                    .toList();
            throw new SheafException(
                    name.isSchema() ? SqlState.UNKNOWN_SCHEMA : SqlState.UNKNOWN_TABLE,
                    "Unknown "
                            + (name.isSchema()
                                    ? "schema"
                                    : name.isRelation()
                                            ? "table or view"
                                            : name.space()
                                                    .name()
                                                    .toLowerCase(Locale.ROOT)
                                                    .replace('_', ' '))
                            + " \"" + name + "\"" + Suggestions.hint(name.name(), names));
        }
        return entry;
    }

    private static void requireRemovable(CatalogEntry entry, Statement.Kind kind, String action) {
        if (entry.kind() != kind) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    entry.describe() + " cannot be " + action + kind.name().toLowerCase(Locale.ROOT));
        }
        entry.requireRemovable();
    }

    /** Publishes all its changes, or throws and publishes none. Either way only closing is left. */
    void commit(KeyCheck keys) {
        if (changes.isEmpty()) {
            return;
        }
        List<CatalogEntry> unwanted = store.inTurn(changes.navigableKeySet(), () -> {
            List<CatalogEntry> published = null;
            while (published == null) {
                Snapshot latest = store.latest();
                List.copyOf(changes.keySet()).forEach(name -> followUpkeep(name, latest.get(name)));
                for (QualifiedName name : List.copyOf(changes.keySet())) {
                    rebase(name, latest.get(name), keys);
                }
                base = latest;
                published = store.publish(base, changes, registered);
            }
            return published;
        });
        changes.clear();
        CatalogStore.releaseAll(unwanted);
    }

    Set<QualifiedName> changedNames() {
        return changes.keySet();
    }

    /** Background work commits too, and must not conflict with a table's being dropped, renamed or redefined. */
    @SuppressWarnings("ReferenceEquality") // An equal entry may be a later one.
    private void followUpkeep(QualifiedName name, @Nullable CatalogEntry latest) {
        if (Objects.requireNonNull(changes.get(name)).rows() == null
                && base.get(name) instanceof DurableTable before
                && latest instanceof DurableTable now
                && now != before
                && now.isUpkeepOf(before)) {
            for (Map.Entry<QualifiedName, EntryChange> change : changes.entrySet()) {
                if (change.getValue().entry() instanceof DurableTable ours) {
                    ours.restartedFrom(now)
                            .ifPresent(next ->
                                    change.setValue(new EntryChange(next, null)).release());
                }
            }
            base = base.with(Map.of(name, now));
        }
    }

    /** Makes the change to a name one that applies to what is committed {@code now}. */
    @SuppressWarnings("ReferenceEquality") // An equal entry may be a later one.
    private void rebase(QualifiedName name, @Nullable CatalogEntry now, KeyCheck keys) {
        CatalogEntry before = base.get(name);
        if (now == before) {
            return;
        }
        EntryChange own = Objects.requireNonNull(changes.get(name));
        RowChanges ownRows = own.rows();
        if (ownRows != null && own.entry() instanceof DurableTable ours && now instanceof DurableTable theirs) {
            DurableTable.Merged merged = ours.mergedInto(theirs);
            changes.put(name, new EntryChange(merged.table(), ownRows));
            own.release();
            keys.check(merged.table(), merged.written());
            return;
        }
        RowChanges otherRows = store.rowsMissedBy(this, name);
        if (ownRows == null
                || otherRows == null
                || !(before instanceof MemoryEntry start
                        && now instanceof MemoryEntry theirs
                        && own.entry() instanceof MemoryEntry ours)) {
            throw conflict("another transaction has changed \"" + name + "\"");
        }
        int rows = start.rowCount();
        if (ownRows.within(rows).overlaps(otherRows)) {
            throw conflict("another transaction has changed the same row of \"" + name + "\"");
        }
        var merge = new RowMerge(rows, ours.rows(), ownRows.within(rows), theirs.rows(), otherRows);
        MemoryEntry merged = theirs.withRows(merge.table());
        changes.put(name, new EntryChange(merged, merge.changes()));
        own.release();
        keys.check(merged, merged.rows());
    }

    public static SheafException conflict(String cause) {
        return new SheafException(
                ErrorKind.CONFLICT, "Transaction conflict: " + cause + ". This one was rolled back; run it again");
    }

    /** Rolls back what is not committed. */
    @Override
    public void close() {
        store.end(this);
        held.forEach(MemoryTable::release);
        CatalogStore.releaseAll(changes.values().stream()
                .map(EntryChange::entry)
                .filter(Objects::nonNull)
                .toList());
    }
}
