package dev.sheaf.catalog;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.storage.AllowedPaths;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The catalog as one session has it: the schemas of the database and of what is attached to it, a temporary one of its own, and its transaction.
 * Thread-safe. Outside a transaction each statement commits by itself; inside one, the session's writers take turns.
 */
public final class SessionCatalog implements AutoCloseable {
    private static final long CHECKPOINT_MILLIS = 20;

    private final Catalogs catalogs;
    private final Supplier<AllowedPaths> rights;
    private final CatalogStore temporary;
    private final InstantSource clock;

    /** Statements that commit by themselves share it. Whatever begins, uses or ends the transaction has it alone. */
    private final ReadWriteLock writers = new ReentrantReadWriteLock();

    private volatile String currentSchema = QualifiedName.MAIN;
    private volatile boolean isReadOnly;
    private volatile boolean isAutoCommit = true;

    /** From BEGIN to the end of the transaction, which takes its snapshot only with its first statement. */
    private @Nullable Access begun;

    private @Nullable SessionTransaction open;

    private enum Access {
        READ_ONLY,
        READ_WRITE
    }

    /**
     * What one statement or one batch sees.
     *
     * @param catalogs by their names, in any case
     * @param began when its transaction did, or else the moment itself
     */
    public record View(
            Map<String, Snapshot> catalogs, Snapshot temporary, String currentSchema, Instant began, Instant now) {
        /** The snapshot that has this schema, if any has. */
        public Snapshot of(String schema) {
            return schema.equalsIgnoreCase(QualifiedName.TEMP) ? temporary : ofCatalog(QualifiedName.catalogOf(schema));
        }

        /** Throws if there is none, as after another session has detached the current one. */
        public Snapshot ofCatalog(String name) {
            Snapshot snapshot = catalogs.get(name);
            if (snapshot == null) {
                throw unknownCatalog(name);
            }
            return snapshot;
        }

        public @Nullable CatalogEntry get(QualifiedName name) {
            return of(name.home()).get(name);
        }

        /** The schemas of one catalog, and then their entries. */
        public Collection<CatalogEntry> entries(String catalog) {
            return ofCatalog(catalog)
                    .plus(catalog.equals(QualifiedName.CATALOG) ? temporary : Snapshot.EMPTY)
                    .entries();
        }

        /** Whether nothing has been written between the two. */
        public boolean hasSameEntriesAs(View other) {
            return catalogs.equals(other.catalogs) && temporary.equals(other.temporary);
        }
    }

    /** It has the attached catalogs that its {@code rights} cover at the time. */
    public SessionCatalog(
            Catalogs catalogs, Supplier<AllowedPaths> rights, TableEntry.Factory temporaryTables, InstantSource clock) {
        this.catalogs = catalogs;
        this.rights = rights;
        this.temporary = new CatalogStore(QualifiedName.TEMP, temporaryTables);
        this.clock = clock;
    }

    /** For a statement of the session. In a transaction, the first call fixes the snapshot. */
    public View view() {
        Instant now = clock.instant();
        SessionTransaction transaction = transaction(now);
        if (transaction == null) {
            return committed(now);
        }
        var snapshots = new TreeMap<String, Snapshot>(String.CASE_INSENSITIVE_ORDER);
        transaction.addTo(snapshots);
        return new View(snapshots, transaction.temporary().snapshot(), currentSchema, transaction.began(), now);
    }

    /** For work beside the session's statements, which is no part of their transaction. */
    public View committed(Instant now) {
        var snapshots = new TreeMap<String, Snapshot>(String.CASE_INSENSITIVE_ORDER);
        catalogs.forEach(
                rights.get(), hold -> snapshots.put(hold.name(), hold.store().latest()));
        return new View(snapshots, temporary.latest(), currentSchema, now, now);
    }

    private synchronized @Nullable SessionTransaction transaction(Instant now) {
        if (open == null && isInTransaction()) {
            open = new SessionTransaction(temporary.begin(), now);
        }
        if (open != null) {
            open.join(catalogs, rights.get());
        }
        return open;
    }

    public synchronized boolean isInTransaction() {
        return begun != null || !isAutoCommit;
    }

    /** Whether a COMMIT or a ROLLBACK would have a transaction to end. */
    public synchronized boolean hasBegun() {
        return begun != null || open != null;
    }

    /** Does the {@code work} of a statement that changes {@code name}. {@link #view} then gives what that must start from. */
    public <T extends @Nullable Object> T write(QualifiedName name, KeyCheck keys, Function<Transaction, T> work) {
        requireWritable(name);

        while (true) {
            boolean wasInTransaction = isInTransaction();
            Lock lock = wasInTransaction ? writers.writeLock() : writers.readLock();
            acquire(lock);
            try {
                // The session may have closed, or another of its threads begun or ended a transaction.
                Checkpoint.pass();
                if (isInTransaction() == wasInTransaction) {
                    SessionTransaction transaction = transaction(clock.instant());
                    return transaction == null ? writeAlone(name, keys, work) : work.apply(partFor(name, transaction));
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** For work beside the session's statements: it commits by itself, and starts from {@link #committed}. */
    public <T extends @Nullable Object> T writeBeside(
            QualifiedName name, KeyCheck keys, Function<Transaction, T> work) {
        requireWritable(name);
        return writeAlone(name, keys, work);
    }

    private <T extends @Nullable Object> T writeAlone(
            QualifiedName name, KeyCheck keys, Function<Transaction, T> work) {
        if (name.isTemporary()) {
            return temporary.write(name, keys, work);
        }
        try (Catalogs.Hold hold = hold(name)) {
            return hold.store().write(name, keys, work);
        }
    }

    private static Transaction partFor(QualifiedName name, SessionTransaction transaction) {
        return found(name, name.isTemporary() ? transaction.temporary() : transaction.writing(name));
    }

    private Catalogs.Hold hold(QualifiedName name) {
        return found(name, catalogs.hold(name.catalog(), rights.get()));
    }

    private static <T> T found(QualifiedName name, @Nullable T ofItsCatalog) {
        if (ofItsCatalog == null) {
            throw unknownCatalog(name.catalog());
        }
        return ofItsCatalog;
    }

    private static SheafException unknownCatalog(String name) {
        return new SheafException(SqlState.UNKNOWN_CATALOG, "Unknown catalog \"" + name + "\"");
    }

    /** Tables in memory need none. Call it outside a statement's guard, whose files it would wait for. */
    public void carryOut(Statement.Upkeep command) {
        QualifiedName target = command.target();
        if (!isDurable(target)) {
            return;
        }
        requireNotReadOnly(target);
        if (isInTransaction()) {
            throw new SheafException(
                    SqlState.TRANSACTION_IS_OPEN, "OPTIMIZE, VACUUM and ALTER DATABASE cannot run in a transaction");
        }
        try (Catalogs.Hold hold = found(target, catalogs.holdOpen(target.catalog(), rights.get()))) {
            Objects.requireNonNull(hold.store().durable()).carryOut(command);
        }
    }

    /** It is no part of a transaction. */
    public void detach(Statement.Detach request) {
        String name = request.name();
        if (name.equalsIgnoreCase(QualifiedName.CATALOG)
                || name.equalsIgnoreCase(QualifiedName.catalogOf(currentSchema))) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "Cannot detach \"" + name + "\", which is the database's own catalog or the current one");
        }
        betweenWrites(() -> {
            synchronized (this) {
                if (open != null) {
                    open.leave(name);
                }
            }
        });
        if (!catalogs.detach(name, rights.get()) && !request.ifExists()) {
            throw unknownCatalog(name);
        }
    }

    /** Whether what CREATE makes under this name is meant to outlast the process. */
    public boolean isDurable(QualifiedName name) {
        return name.isAttached() || (catalogs.isDurable() && !name.isTemporary());
    }

    /** Throws if the session may not change {@code name}. As in PostgreSQL, a reader may still have temporary tables. */
    public void requireWritable(QualifiedName name) {
        requireNotReadOnly(name);
        String schema = name.home();
        boolean isBuiltIn = name.isSchema() && (schema.equals(QualifiedName.MAIN) || schema.equals(QualifiedName.TEMP));
        if (isBuiltIn || QualifiedName.local(schema).equalsIgnoreCase(QualifiedName.INFORMATION_SCHEMA)) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "Cannot change the schema \"" + QualifiedName.ofSchema(schema) + "\", which is built in");
        }
    }

    private synchronized void requireNotReadOnly(QualifiedName name) {
        if ((isReadOnly || begun == Access.READ_ONLY) && !name.isTemporary()) {
            throw new SheafException(
                    SqlState.READ_ONLY_TRANSACTION, "Cannot change \"" + name + "\" in a read-only transaction");
        }
        if (catalogs.isReadOnly(name.catalog())) {
            throw readOnly(name);
        }
    }

    static SheafException readOnly(QualifiedName name) {
        return new SheafException(
                SqlState.READ_ONLY_TRANSACTION, "Cannot change \"" + name + "\": its catalog is attached READ_ONLY");
    }

    public void begin(boolean readOnly) {
        betweenWrites(() -> {
            synchronized (this) {
                if (begun != null) {
                    throw new SheafException(
                            SqlState.TRANSACTION_IS_OPEN, "A transaction is already open: COMMIT or ROLLBACK it first");
                }
                begun = readOnly ? Access.READ_ONLY : Access.READ_WRITE;
            }
        });
    }

    /** Ends the transaction, if there is one. If this throws, it was rolled back. */
    public void commit(KeyCheck keys) {
        end(transaction -> transaction.commit(keys));
    }

    public void rollback() {
        end(_ -> {});
    }

    private void end(Consumer<SessionTransaction> lastStep) {
        betweenWrites(() -> {
            try (SessionTransaction ending = takeTransaction()) {
                if (ending != null) {
                    lastStep.accept(ending);
                }
            }
        });
    }

    /** It passes no checkpoint: a transaction must end even if the statement that ends it is stopped. */
    private void betweenWrites(Runnable step) {
        writers.writeLock().lock();
        try {
            step.run();
        } finally {
            writers.writeLock().unlock();
        }
    }

    private synchronized @Nullable SessionTransaction takeTransaction() {
        SessionTransaction taken = open;
        open = null;
        begun = null;
        return taken;
    }

    /** While it is off, every statement is part of a transaction. End the one that is open before turning it on. */
    public void setAutoCommit(boolean on) {
        betweenWrites(() -> isAutoCommit = on);
    }

    public boolean isAutoCommit() {
        return isAutoCommit;
    }

    public void setReadOnly(boolean on) {
        isReadOnly = on;
    }

    public boolean isReadOnly() {
        return isReadOnly;
    }

    /** {@code schema} is spelled as it was created. */
    public void use(String schema) {
        currentSchema = schema;
    }

    public String currentSchema() {
        return currentSchema;
    }

    private static void acquire(Lock lock) {
        try {
            while (!lock.tryLock(CHECKPOINT_MILLIS, TimeUnit.MILLISECONDS)) {
                Checkpoint.pass();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SheafException(ErrorKind.CANCELLED, "The statement was cancelled", e);
        }
    }

    /** Rolls back, and drops the temporary objects. It waits for the session's writers, so stop those first. */
    @Override
    public void close() {
        setAutoCommit(true);
        try (temporary) {
            rollback();
        }
    }
}
