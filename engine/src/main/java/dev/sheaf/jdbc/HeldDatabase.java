package dev.sheaf.jdbc;

import dev.sheaf.Database;
import dev.sheaf.Sheaf;
import dev.sheaf.error.SheafException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A database that stays open while a connection or a data source holds it. Thread-safe.
 *
 * <p>The last release gives up the name under the same lock under which a hold is taken. So a new connection gets either
 * the database whole or a new one, and never one that is closing.
 */
final class HeldDatabase {
    /** Also the lock over every count of holds. */
    private static final Map<String, HeldDatabase> NAMED = new HashMap<>();

    private final Database database;
    private final @Nullable String name;
    private int holds = 1;

    private HeldDatabase(Database database, @Nullable String name) {
        this.database = database;
        this.name = name;
    }

    /** Holds the database that the URL names, or else a new one. */
    static HeldDatabase open(JdbcUrl url) throws SQLException {
        Path folder = url.folder();
        if (folder == null && url.name() == null) {
            return new HeldDatabase(Sheaf.database(), null);
        }
        String name = folder == null
                ? url.toString()
                : folder.toAbsolutePath().normalize().toString();
        synchronized (NAMED) {
            HeldDatabase held = NAMED.get(name);
            if (held != null) {
                return held.hold();
            }
            try {
                held = new HeldDatabase(folder == null ? Sheaf.database() : Sheaf.database(folder), name);
            } catch (SheafException e) {
                throw new SQLNonTransientConnectionException(e.getMessage(), "08001", e);
            }
            NAMED.put(name, held);
            return held;
        }
    }

    /** Holds a database beside the application, whose own hold is never released here. */
    static HeldDatabase borrow(Database database) {
        return new HeldDatabase(database, null).hold();
    }

    /** Takes one more hold. The caller must have one. */
    HeldDatabase hold() {
        synchronized (NAMED) {
            holds++;
            return this;
        }
    }

    Database database() {
        return database;
    }

    /** Call once for each hold. */
    void release() {
        synchronized (NAMED) {
            if (--holds > 0) {
                return;
            }
            NAMED.remove(name);
        }
        database.close();
    }
}
