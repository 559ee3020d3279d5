package dev.sheaf.catalog;

import dev.sheaf.datasource.FileFormats;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.stop.TaskRunner;
import dev.sheaf.logical.catalog.QualifiedName;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Map;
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
    }

    /**
     * What the database lends it.
     *
     * @param formats unconfined, since a session's {@code allowed_paths} do not limit its use of the database
     * @param dataLocation the URL below which new tables keep their files, or empty for the database's own folder
     */
    record Host(
            FileFormats formats,
            MemoryBudget budget,
            TaskRunner workers,
            InstantSource clock,
            Supplier<String> dataLocation) {}

    /** All that anybody has committed. An entry that has not changed is the same object, and so is the whole. */
    Snapshot latest();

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

    @Override
    void close();
}
