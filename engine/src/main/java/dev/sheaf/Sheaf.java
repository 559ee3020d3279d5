package dev.sheaf;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.DatabaseInstance;
import dev.sheaf.database.settings.Setting;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;

/**
 * The way in.
 *
 * {@snippet :
 * try (Session session = Sheaf.open();
 *         Result result = session.sql("SELECT count(*) FROM 'trips.parquet'").execute()) {
 *     for (Row row : result.rows()) {
 *         System.out.println(row.getLong(0));
 *     }
 * }
 * }
 */
public final class Sheaf {
    private Sheaf() {}

    /** A new database in memory, with no tables and the default settings. */
    public static Database database() {
        return database(InstantSource.system());
    }

    /** As {@link #database()}, where {@code clock} gives {@code now()} and says when recurring queries are due. */
    public static Database database(InstantSource clock) {
        return new Database(new DatabaseInstance(clock));
    }

    /**
     * Opens the database in a folder, or creates it if the folder is missing or empty. It needs {@code sheaf-iceberg} on the
     * class path. Other processes may have the same folder open.
     */
    public static Database database(Path folder) {
        return database(folder, InstantSource.system());
    }

    /** As {@link #database(Path)}, with a clock as for {@link #database(InstantSource)}. */
    public static Database database(Path folder, InstantSource clock) {
        return new Database(new DatabaseInstance(clock, folder.toString()));
    }

    /** The one session of a new private database, which closes with it. */
    public static Session open() {
        return new Session(new ClientContext());
    }

    /** As {@link #open()}, where {@code clock} gives {@code now()} and says when recurring queries are due. */
    public static Session open(InstantSource clock) {
        return new Session(new ClientContext(clock));
    }

    /** The names that {@link Session#set} takes. */
    public static List<String> settingNames() {
        return Setting.ALL.stream().map(Setting::name).toList();
    }
}
