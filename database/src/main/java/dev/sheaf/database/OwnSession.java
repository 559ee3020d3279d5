package dev.sheaf.database;

import dev.sheaf.catalog.MemoryEntry;
import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.database.catalog.Binders;
import dev.sheaf.database.catalog.SessionSequences;
import dev.sheaf.database.settings.SessionSettings;
import dev.sheaf.datasource.FileFormats;
import dev.sheaf.storage.Secrets;
import java.util.Map;

/** A session of the database's own, for work that no client's session may own or outlive. */
record OwnSession(SessionCatalog catalog, Binders binders, QueryRunner runner) implements AutoCloseable {
    /** It starts with the database's settings as they are now, and then takes {@code changed}. */
    static OwnSession open(DatabaseInstance database, Map<String, String> changed) {
        var settings = new SessionSettings(database.settings());
        changed.forEach(settings::adopt);
        var runner = new QueryRunner(database.resources(), settings);
        var catalog = new SessionCatalog(
                database.catalogs(), runner.rights(), MemoryEntry.factory(runner.budget()), database.clock());
        var sequences = new SessionSequences(catalog::requireWritable);
        FileFormats files = database.formats().confinedTo(runner.rights(), () -> Secrets.NONE);
        return new OwnSession(
                catalog,
                new Binders(
                        files,
                        database.functions(),
                        sequences,
                        Map.of(),
                        settings,
                        runner::rows,
                        database.storedStreams()),
                runner);
    }

    @Override
    public void close() {
        try (catalog) {
            runner.close();
        }
    }
}
