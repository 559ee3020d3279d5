package dev.sheaf;

import dev.sheaf.database.DatabaseInstance;
import dev.sheaf.extension.FileStore;

/**
 * Tables, views and functions, with the workers, the memory limit and the caches that all its sessions share. Queries
 * that different sessions run at the same time share their work. Thread-safe.
 *
 * {@snippet :
 * try (Database database = Sheaf.database();
 *         Session session = database.connect()) {
 *     session.execute("CREATE VIEW trips AS FROM 'trips.parquet'");
 * }
 * }
 */
public final class Database implements AutoCloseable {
    private final DatabaseInstance instance;

    Database(DatabaseInstance instance) {
        this.instance = instance;
    }

    /** A new session. It starts no thread, so one for each request or connection is cheap. */
    public Session connect() {
        return new Session(instance.connect());
    }

    /** Changes a setting of the database. For a setting that each session has, it is the value with which later ones start. */
    public void set(String name, String value) {
        instance.set(name, value);
    }

    /** Has {@code store} serve the locations that start with {@code scheme://}, for all sessions. */
    public void register(String scheme, FileStore store) {
        instance.register(scheme, store);
    }

    /** Closes every session, and drops the tables in memory. */
    @Override
    public void close() {
        instance.close();
    }
}
