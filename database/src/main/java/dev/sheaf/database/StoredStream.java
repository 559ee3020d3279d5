package dev.sheaf.database;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.DurableTable;
import dev.sheaf.catalog.KeyCheck;
import dev.sheaf.catalog.Snapshot;
import dev.sheaf.catalog.TableEdit;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableFiles;
import dev.sheaf.logical.catalog.TableRole;
import dev.sheaf.logical.catalog.TableRole.StreamRole;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.streams.LiveStream;
import dev.sheaf.streams.StreamStore;
import dev.sheaf.streams.UnsavedStates;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stream of a database folder: a stored table, and the {@link LiveStream} that follows it. It commits the stream's rows, and
 * now and then, within an insert, its summaries' states and the removal of expired files. Thread-safe.
 */
final class StoredStream implements StreamStore {
    /** An insert that is larger gains nothing from a group, and is written as it comes. */
    private static final long MOST_GROUPED_BYTES = 8 << 20;

    private static final Duration BETWEEN_SAVES = Duration.ofMinutes(1);
    private static final KeyCheck NO_KEYS = (_, _) -> {};

    private final DatabaseInstance database;
    private final QualifiedName name;
    private final String id;
    private final OwnSession session;
    private final LiveStream live;
    private final GroupCommit<List<Batch>> appends = new GroupCommit<>(this::commitGroup);
    private final Lock saving = new ReentrantLock();
    private Instant lastSave;

    /** A process that only reads commits nothing. */
    private volatile boolean hasWritten;

    StoredStream(DatabaseInstance database, DurableTable table, StreamRole role) {
        this.database = database;
        this.name = table.name();
        this.id = role.id();
        this.session = OwnSession.open(database, Map.of());
        this.lastSave = database.clock().instant();
        var create = new Statement.CreateStream(
                name, table.definition().columns(), role.location(), role.retention(), Statement.OnConflict.FAIL);
        this.live = new LiveStream(create, new SessionStreams(database, session.runner()), this);
    }

    LiveStream live() {
        return live;
    }

    private Snapshot catalog() {
        return session.catalog().committed(Instant.EPOCH).of(name.schema());
    }

    private DurableTable own(@Nullable CatalogEntry entry) {
        if (entry instanceof DurableTable table
                && table.role() instanceof StreamRole role
                && role.id().equals(id)) {
            return table;
        }
        throw LiveStream.dropped(name.toString());
    }

    private static StreamRole roleOf(DurableTable stream) {
        return (StreamRole) Objects.requireNonNull(stream.role());
    }

    boolean isDropped() {
        try {
            var _ = own(catalog().get(name));
            return false;
        } catch (SheafException e) {
            return e.kind() == ErrorKind.NAME;
        }
    }

    @Override
    public Version latest() {
        Snapshot catalog = catalog();
        DurableTable table = own(catalog.get(name));
        List<Summary> summaries = SummaryTable.allOf(table, catalog).stream()
                .map(summary -> new Summary(
                        summary.table().name().toString(),
                        summary.role(),
                        summary.table()::rows,
                        () -> summary.bind(table, database)))
                .toList();
        return new Version(roleOf(table), table.rows(), table.dataFiles(), summaries);
    }

    /** Returns the number of rows, once they are on the disk. */
    long insert(Supplier<@Nullable Batch> rows) {
        long count = live.insertThrough(this::commit, rows);
        afterChange();
        return count;
    }

    /** For rows that must be committed with something else. Call {@link #afterChange} when they are. */
    long insertIn(Transaction transaction, Supplier<@Nullable Batch> rows) {
        return live.insertThrough(checked -> add(transaction, List.of(), checked), rows);
    }

    private void commit(Supplier<@Nullable Batch> batches) {
        List<Field> fields = own(catalog().get(name)).definition().fields();
        List<DataType> types = fields.stream().map(Field::type).toList();
        try (MemoryReservation memory = session.runner().budget().reservation("Stream " + name)) {
            var copies = new ArrayList<Batch>();
            for (Batch batch = batches.get(); batch != null; batch = batches.get()) {
                copies.add(RowBuffer.copyOf(LiveStream.widen(batch, fields), types, memory));
                if (memory.held() > Math.min(MOST_GROUPED_BYTES, memory.budgetLimit() / 16)) {
                    commitAlone(copies, batches);
                    return;
                }
            }
            if (!copies.isEmpty()) {
                appends.commit(copies);
            }
        }
    }

    private void commitGroup(List<List<Batch>> inserts) {
        List<Batch> all = inserts.stream().flatMap(List::stream).toList();
        change(name, transaction -> add(transaction, all, () -> null));
    }

    private void commitAlone(List<Batch> first, Supplier<@Nullable Batch> rest) {
        var hasRun = new AtomicBoolean();
        change(name, transaction -> {
            // Its rows cannot be read a second time.
            if (hasRun.getAndSet(true)) {
                throw Transaction.conflict("another process has altered \"" + name + "\"");
            }
            add(transaction, first, rest);
        });
    }

    private void add(Transaction transaction, List<Batch> first, Supplier<@Nullable Batch> rest) {
        DurableTable table = own(transaction.existing(name));
        List<Field> fields = table.definition().fields();
        try (TableEdit edit = table.edit()) {
            boolean hasRows = !first.isEmpty();
            first.forEach(batch -> edit.insert(LiveStream.widen(batch, fields)));
            for (Batch batch = rest.get(); batch != null; batch = rest.get()) {
                edit.insert(LiveStream.widen(batch, fields));
                hasRows = true;
            }
            if (hasRows) {
                TableEdit.Result next = edit.finish();
                transaction.changeRows(next.table(), next.changes());
            }
        }
    }

    private void change(QualifiedName target, Consumer<Transaction> work) {
        session.catalog().write(target, NO_KEYS, transaction -> {
            work.accept(transaction);
            return null;
        });
    }

    /** Saves, if that is due. */
    void afterChange() {
        hasWritten = true;
        trySave(() -> live.hasRowsToRemove()
                || Duration.between(lastSave, database.clock().instant()).abs().compareTo(BETWEEN_SAVES) >= 0);
    }

    private void trySave(BooleanSupplier isDue) {
        if (!saving.tryLock()) {
            return;
        }
        try (Reclaimer.Guard _ = session.runner().guardTables()) {
            var _ = Failures.guard(() -> isDue.getAsBoolean() && save());
        } catch (SheafException _) {
            // Nothing is lost: more rows stay, and more will be read again, until a later try succeeds.
        } finally {
            saving.unlock();
        }
    }

    private boolean save() {
        lastSave = database.clock().instant();
        LiveStream.Backlog backlog = live.backlog();
        Snapshot catalog = catalog();
        for (SummaryTable summary : SummaryTable.allOf(own(catalog.get(name)), catalog)) {
            for (UnsavedStates states : backlog.states()) {
                if (states.summaryId().equals(summary.role().id())) {
                    change(summary.table().name(), transaction -> summary.save(states, transaction, session.runner()));
                }
            }
        }
        if (backlog.horizon() != TableRole.NEVER) {
            change(name, transaction -> removeExpired(backlog.horizon(), transaction));
        }
        return true;
    }

    /** A file goes only when every summary has saved, as final, all the windows that its rows lie in. */
    private void removeExpired(long horizon, Transaction transaction) {
        DurableTable table = own(transaction.existing(name));
        long through = SummaryTable.allOf(table, catalog()).stream()
                .mapToLong(SummaryTable::frozenThrough)
                .reduce(horizon, Math::min);
        var expired = new HashMap<String, Long>();
        for (TableFiles.File file : table.dataFiles()
                .list(LiveStream.timeField(name.toString(), table.definition().fields()))) {
            TableFiles.Span times = file.bounds();
            if (times != null && times.max() <= through) {
                expired.put(file.key(), times.max());
            }
        }
        if (!expired.isEmpty()) {
            DurableTable rest = table.without(expired.keySet());
            transaction.redefine(rest);
            transaction.redefine(rest.withRole(roleOf(table).afterExpiryThrough(Collections.max(expired.values()))));
        }
    }

    void saveAndClose() {
        trySave(() -> hasWritten);
        close();
    }

    void close() {
        try (session) {
            live.close();
        }
    }
}
