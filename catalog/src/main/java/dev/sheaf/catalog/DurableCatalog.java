package dev.sheaf.catalog;

import dev.sheaf.datasource.FileFormats;
import dev.sheaf.datasource.listed.ListedTables;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.stop.TaskRunner;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.storage.ConfinedStorage;
import dev.sheaf.storage.Secrets;
import dev.sheaf.storage.WriteOnceObjects;
import dev.sheaf.storage.WriteOnceStorage;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Entries that outlast the process, and that other processes may change at any time. Thread-safe. Its tables are
 * {@link DurableTable}s.
 */
public interface DurableCatalog extends TableEntry.Factory, AutoCloseable {
    /** Opens database folders. An optional module provides it through {@link java.util.ServiceLoader}. */
    interface Provider {
        /** Creates the database if the folder is missing or empty. Any other folder that is none is left as it is. */
        DurableCatalog open(String folder, Host host);

        /** Opens a folder or another kind of catalog, within the paths that the host is confined to. */
        Attached attach(Statement.Attach request, Host host);
    }

    /**
     * What ATTACH has opened. Its names are all within the catalog that the statement named.
     *
     * @param reach a session may use the catalog if it may use all this
     */
    record Attached(DurableCatalog catalog, boolean isReadOnly, AllowedPaths reach) {}

    /**
     * What the database lends it.
     *
     * @param formats unconfined for the database's own catalog, since a session's {@code allowed_paths} do not limit its use of the database
     * @param scanner lends all rows of a table, in order and in dense batches. It passes the caller's checkpoints
     * @param dataLocation the URL below which new tables keep their files, or empty for the database's own folder
     */
    record Host(
            FileFormats formats,
            MemoryBudget budget,
            TaskRunner workers,
            BiConsumer<Table, Consumer<Batch>> scanner,
            InstantSource clock,
            Supplier<String> dataLocation) {
        /** For a catalog that a session with these rights attaches. */
        public Host confinedTo(AllowedPaths rights) {
            return new Host(
                    formats.confinedTo(() -> rights, () -> Secrets.NONE), budget, workers, scanner, clock, () -> "");
        }

        public ListedTables tables() {
            return formats.allowedPaths().covers(AllowedPaths.ANYWHERE)
                    ? formats.storedTables()
                    : formats.listedTables();
        }

        /** Adds the stores to {@code local}, and confines both. */
        public WriteOnceStorage storage(WriteOnceStorage local) {
            return new WriteOnceObjects(new ConfinedStorage(local, formats.allowedPaths()), formats.storage(), budget);
        }
    }

    /** All that anybody has committed. An entry that has not changed is the same object, and so may the whole be. */
    Snapshot latest();

    /**
     * Until the result is run, no process removes a file of what {@link #latest} gives from now on, or one that is written
     * from now on, if the catalog can prevent it.
     */
    Runnable pin();

    default <T extends @Nullable Object> T pinned(Supplier<T> work) {
        Runnable unpin = pin();
        try {
            return work.get();
        } finally {
            unpin.run();
        }
    }

    /** For a new sequence. */
    SequenceCounter newCounter();

    /**
     * Does {@code work} while the other processes that write these names wait, if the catalog can make them. It spares
     * retries, and nothing relies on it. It is reentrant, and waiting passes checkpoints.
     */
    <T extends @Nullable Object> T inTurn(Collection<QualifiedName> names, Supplier<T> work);

    /**
     * Makes all the changes last, or none. The entries stay the caller's, and {@link #latest} gives equivalent ones.
     *
     * @param changes null for a name that is dropped
     * @param check sees what the catalog would hold, and may throw
     * @return false if one of the names has changed since {@code base}
     */
    boolean commit(Snapshot base, Map<QualifiedName, @Nullable CatalogEntry> changes, Consumer<Snapshot> check);

    /** The caller holds no pin, for which this would wait. */
    void carryOut(Statement.Upkeep command);

    /** Gives background work a moment to finish, and ends it. Call it while the {@link Host} still works. */
    void stopUpkeep();

    @Override
    void close();
}
