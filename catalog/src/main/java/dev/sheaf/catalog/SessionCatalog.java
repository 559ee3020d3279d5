package dev.sheaf.catalog;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.catalog.QualifiedName;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The catalog as one session has it: the database's schemas, a temporary one of its own, and its transaction.
 * Thread-safe. Outside a transaction each statement commits by itself; inside one, the session's writers take turns.
 */
public final class SessionCatalog implements AutoCloseable {
    private static final long CHECKPOINT_MILLIS = 20;

    private final CatalogStore shared;
    private final CatalogStore temporary;
    private final InstantSource clock;

    /** Statements that commit by themselves share it. Whatever begins, uses or ends the transaction has it alone. */
    private final ReadWriteLock writers = new ReentrantReadWriteLock();

    private volatile String currentSchema = QualifiedName.MAIN;
    private volatile boolean isReadOnly;
    private volatile boolean isAutoCommit = true;

    /** From BEGIN to the end of the transaction, which takes its snapshot only with its first statement. */
    private @Nullable Access begun;

    private @Nullable Open open;

    private enum Access {
        READ_ONLY,
        READ_WRITE
    }

    private record Open(Transaction shared, Transaction temporary, Instant began) {}

    /**
     * What one statement or one batch sees.
     *
     * @param began when its transaction did, or else the moment itself
     */
    public record View(Snapshot shared, Snapshot temporary, String currentSchema, Instant began, Instant now) {
        /** The snapshot that has this schema, if any has. */
        public Snapshot of(String schema) {
            return schema.equalsIgnoreCase(QualifiedName.TEMP) ? temporary : shared;
        }

        public @Nullable CatalogEntry get(QualifiedName name) {
            return of(name.isSchema() ? name.name() : name.schema()).get(name);
        }

        /** The schemas, and then their entries. */
        public Collection<CatalogEntry> entries() {
            return shared.plus(temporary).entries();
        }

        /** Whether nothing has been written between the two. */
        public boolean hasSameEntriesAs(View other) {
            return shared.equals(other.shared) && temporary.equals(other.temporary);
        }
    }

    public SessionCatalog(CatalogStore shared, TableEntry.Factory temporaryTables, InstantSource clock) {
        this.shared = shared;
        this.temporary = new CatalogStore(QualifiedName.TEMP, temporaryTables);
        this.clock = clock;
    }

    /** For a statement of the session. In a transaction, the first call fixes the snapshot. */
    public View view() {
        Instant now = clock.instant();
        Open transaction = transaction(now);
        return transaction == null
                ? committed(now)
                : new View(
                        transaction.shared.snapshot(),
                        transaction.temporary.snapshot(),
                        currentSchema,
                        transaction.began,
                        now);
    }

    /** For work beside the session's statements, which is no part of their transaction. */
    public View committed(Instant now) {
        return new View(shared.latest(), temporary.latest(), currentSchema, now, now);
    }

    private synchronized @Nullable Open transaction(Instant now) {
        if (open == null && isInTransaction()) {
            open = new Open(shared.begin(), temporary.begin(), now);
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
        boolean isTemporary = name.isTemporary();
        while (true) {
            boolean wasInTransaction = isInTransaction();
            Lock lock = wasInTransaction ? writers.writeLock() : writers.readLock();
            acquire(lock);
            try {
                // The session may have closed, or another of its threads begun or ended a transaction.
                Checkpoint.pass();
                if (isInTransaction() == wasInTransaction) {
                    Open transaction = transaction(clock.instant());
                    return transaction == null
                            ? (isTemporary ? temporary : shared).write(name, keys, work)
                            : work.apply(isTemporary ? transaction.temporary : transaction.shared);
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** Whether what CREATE makes under this name is meant to outlast the process. */
    public boolean isDurable(QualifiedName name) {
        return shared.isDurable() && !name.isTemporary();
    }

    /** Throws if the session may not change {@code name}. As in PostgreSQL, a reader may still have temporary tables. */
    public synchronized void requireWritable(QualifiedName name) {
        if ((isReadOnly || begun == Access.READ_ONLY) && !name.isTemporary()) {
            throw new SheafException(
                    SqlState.READ_ONLY_TRANSACTION, "Cannot change \"" + name + "\" in a read-only transaction");
        }
        String schema = name.isSchema() ? name.name() : name.schema();
        boolean isBuiltIn = name.isSchema() && (schema.equals(QualifiedName.MAIN) || schema.equals(QualifiedName.TEMP));
        if (isBuiltIn || schema.equalsIgnoreCase(QualifiedName.INFORMATION_SCHEMA)) {
            throw new SheafException(
                    ErrorKind.INVALID, "Cannot change the schema \"" + schema + "\", which is built in");
        }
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
        end(transaction -> {
            transaction.shared.commit(keys);
            transaction.temporary.commit(keys);
        });
    }

    public void rollback() {
        end(_ -> {});
    }

    private void end(Consumer<Open> lastStep) {
        betweenWrites(() -> {
            Open ending = takeTransaction();
            if (ending != null) {
                try (Transaction _ = ending.shared;
                        Transaction _ = ending.temporary) {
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

    private synchronized @Nullable Open takeTransaction() {
        Open taken = open;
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
