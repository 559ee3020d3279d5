package dev.sheaf.iceberg.folder;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A folder's {@code catalog.db}: Iceberg's JDBC catalog, and Sheaf's own tables beside it. It has a connection for each
 * kind of use, so that no reader waits for a commit.
 *
 * @param writer forces each commit
 * @param counters forces none. The log is one for all, so the commit of a row forces the values that were drawn for it
 */
record CatalogFile(Sqlite reader, Sqlite writer, Sqlite counters) implements AutoCloseable {
    static final String NAME = "catalog.db";

    private static final int FORMAT_VERSION = 1;
    private static final Duration RETENTION = Duration.ofDays(1);

    private static final List<String> TABLES = List.of(
            """
            CREATE TABLE iceberg_tables (
              catalog_name VARCHAR(255) NOT NULL, table_namespace VARCHAR(255) NOT NULL, table_name VARCHAR(255) NOT NULL,
              metadata_location VARCHAR(1000), previous_metadata_location VARCHAR(1000), iceberg_type VARCHAR(5),
              PRIMARY KEY (catalog_name, table_namespace, table_name))""",
            """
            CREATE TABLE iceberg_namespace_properties (
              catalog_name VARCHAR(255) NOT NULL, namespace VARCHAR(255) NOT NULL,
              property_key VARCHAR(255), property_value VARCHAR(1000),
              PRIMARY KEY (catalog_name, namespace, property_key))""",
            "CREATE TABLE sheaf_database (format_version INTEGER NOT NULL, location TEXT NOT NULL)",
            "CREATE TABLE sheaf_locations (location TEXT PRIMARY KEY)",
            """
            CREATE TABLE sheaf_definitions (
              namespace TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, definition TEXT NOT NULL,
              PRIMARY KEY (namespace, kind, name))""",
            "CREATE TABLE sheaf_counters (id TEXT PRIMARY KEY, taken INTEGER NOT NULL)",
            """
            CREATE TABLE sheaf_snapshots (
              table_uuid TEXT NOT NULL, snapshot_id INTEGER NOT NULL, timestamp_ms INTEGER NOT NULL, snapshot TEXT NOT NULL,
              PRIMARY KEY (table_uuid, snapshot_id))""",
            "CREATE TABLE sheaf_dropped (metadata_location TEXT PRIMARY KEY, timestamp_ms INTEGER NOT NULL)",
            """
            CREATE TABLE sheaf_upkeep (
              mark TEXT NOT NULL, epoch INTEGER NOT NULL, retention_ms INTEGER NOT NULL, next_sweep_ms INTEGER NOT NULL)""");

    /** Whether it is the name of the file, or of one that SQLite keeps beside it. */
    static boolean isPartOfIt(String name) {
        return name.matches("catalog\\.db(-wal|-shm|-journal)?");
    }

    /** With {@code mayCreate}, a file that is missing or has no tables, as after a crash at this point, is set up. */
    static CatalogFile open(Path folder, boolean mayCreate) {
        Path file = folder.resolve(NAME);
        if (Files.exists(file)) {
            // A connection that may write would apply another program's log. One that may not would leave a new one.
            try (var probe = new Sqlite(file, Files.exists(folder.resolve(NAME + "-wal")))) {
                if (!mayCreate || !tableNames(probe).isEmpty()) {
                    requireFormat(probe, folder);
                }
            }
        }
        var writer = new Sqlite(file, false);
        try {
            writer.execute("PRAGMA journal_mode = WAL");
            writer.execute("PRAGMA synchronous = FULL");
            writer.execute("PRAGMA fullfsync = ON");
            if (tableNames(writer).isEmpty()) {
                var _ = writer.writing(() -> tableNames(writer).isEmpty() && create(writer, folder));
            }
            var opened = new CatalogFile(new Sqlite(file, false), writer, new Sqlite(file, false));
            opened.counters.execute("PRAGMA synchronous = NORMAL");
            return opened;
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
    }

    private static List<String> tableNames(Sqlite catalog) {
        return catalog.query("SELECT name FROM sqlite_schema", row -> row.getString(1));
    }

    private static boolean create(Sqlite catalog, Path folder) {
        TABLES.forEach(catalog::execute);
        catalog.execute("INSERT INTO sheaf_database VALUES (?, ?)", FORMAT_VERSION, folder.toString());
        catalog.execute(
                "INSERT INTO sheaf_upkeep VALUES ('sheaf' || lower(hex(randomblob(4))), 0, ?, ?)",
                RETENTION.toMillis(),
                System.currentTimeMillis() + Upkeep.BETWEEN_SWEEPS.toMillis());
        CatalogRow.MAIN.insert(catalog);
        return true;
    }

    static void requireFormat(Sqlite catalog, Path folder) {
        if (!tableNames(catalog).contains("sheaf_database")) {
            throw FolderProvider.refusal(folder, "its " + NAME + " is not that of a Sheaf database");
        }
        List<Long> versions = catalog.query("SELECT format_version FROM sheaf_database", row -> row.getLong(1));
        if (!versions.equals(List.of((long) FORMAT_VERSION))) {
            throw FolderProvider.refusal(
                    folder,
                    "it has format version " + (versions.size() == 1 ? versions.getFirst() : versions)
                            + ", and this Sheaf reads version " + FORMAT_VERSION
                            + ". A newer format needs a newer Sheaf");
        }
    }

    @Override
    public void close() {
        try (writer;
                counters) {
            reader.close();
        }
    }
}
