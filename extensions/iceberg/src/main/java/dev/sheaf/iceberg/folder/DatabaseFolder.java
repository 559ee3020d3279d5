package dev.sheaf.iceberg.folder;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.catalog.SequenceCounter;
import dev.sheaf.catalog.Snapshot;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.iceberg.commit.StoredTable;
import dev.sheaf.iceberg.commit.Warehouse;
import dev.sheaf.iceberg.read.IcebergReader;
import dev.sheaf.iceberg.write.Drafts;
import dev.sheaf.logical.catalog.FileLayout;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.storage.WriteOnceStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The catalog of a database folder. {@code docs/reference/folder-format.md} describes what it writes. Thread-safe. */
final class DatabaseFolder implements DurableCatalog {
    private final Path root;
    private final CatalogFile file;
    private final String catalogName;
    private final LockFile locks;
    private final Turns turns;
    private final Pins pins;
    private final Upkeep upkeep;
    private final Locations locations;
    private final Counters counters;
    private final DefinitionCodec codec;
    private final Warehouse warehouse;

    /** The metadata of the last commit, which need not be read back. */
    private final Map<String, TableMetadata> justWritten = new ConcurrentHashMap<>();

    /** The last that this process has seen. */
    private volatile long epoch;

    private Contents contents = new Contents(-1, Map.of(), Map.of(), Snapshot.EMPTY);

    /** The catalog as it was last read. SQLite's {@code dataVersion} changes with any other connection's commit. */
    private record Contents(
            long dataVersion,
            Map<QualifiedName, CatalogRow> rows,
            Map<CatalogRow, CatalogEntry> entries,
            Snapshot snapshot) {}

    private DatabaseFolder(Path root, CatalogFile file, WriteOnceStorage storage, Host host, String catalogName)
            throws IOException {
        String mark = file.reader()
                .query("SELECT mark FROM sheaf_upkeep", row -> row.getString(1))
                .getFirst();
        this.root = root;
        this.catalogName = catalogName;
        this.file = file;
        this.locks = LockFile.open(root);
        this.turns = new Turns(locks);
        this.pins = new Pins(locks);
        this.locations = new Locations(root, host.dataLocation());
        this.counters = new Counters(file.counters());
        this.codec = new DefinitionCodec(counters, catalogName);
        this.warehouse = new Warehouse(
                host,
                new IcebergReader(host.tables(), locations::resolve),
                new Drafts(storage, host.budget().reclaimer()),
                mark,
                uuid -> CatalogCommit.archiveOf(file.reader(), uuid));
        this.upkeep = new Upkeep(this);
    }

    /** Takes over {@code file}. Tables' files go to {@code storage}. */
    static DatabaseFolder open(
            Path root, CatalogFile file, WriteOnceStorage storage, Host host, FolderProvider.Purpose purpose)
            throws IOException {
        DatabaseFolder folder = null;
        try {
            folder = new DatabaseFolder(root, file, storage, host, purpose.catalogName());
            var _ = folder.latest();
            if (!purpose.isReadOnly()) {
                folder.locations.register(file.writer());
                Relocation.settle(folder, folder.locations, file.writer());
                folder.upkeep.start();
            }
            return folder;
        } catch (IOException | RuntimeException e) {
            if (folder == null) {
                file.close();
            } else {
                folder.close();
            }
            throw e;
        }
    }

    @Override
    public Snapshot latest() {
        return refresh().snapshot;
    }

    private synchronized Contents refresh() {
        Sqlite catalog = file.reader();
        long version =
                catalog.query("PRAGMA data_version", row -> row.getLong(1)).getFirst();
        if (version != contents.dataVersion) {
            Map<QualifiedName, CatalogRow> rows = catalog.reading(() -> {
                CatalogFile.requireFormat(catalog, root);
                locations.reload(catalog);
                epoch = catalog.query("SELECT epoch FROM sheaf_upkeep", row -> row.getLong(1))
                        .getFirst();
                return CatalogRow.readAll(catalog);
            });
            var entries = new HashMap<CatalogRow, CatalogEntry>();
            for (CatalogRow row : rows.values()) {
                CatalogEntry known = contents.entries.get(row);
                entries.put(row, known == null ? entryOf(row) : known);
            }
            boolean isSame = entries.keySet().equals(contents.entries.keySet());
            contents = new Contents(version, rows, entries, isSame ? contents.snapshot : Snapshot.of(entries.values()));
        }
        return contents;
    }

    private CatalogEntry entryOf(CatalogRow row) {
        QualifiedName name = row.name().inCatalog(catalogName);
        return switch (row) {
            case CatalogRow.Namespace _ -> new CatalogEntry.Schema(name);
            case CatalogRow.Definition definition -> codec.decode(definition);
            case CatalogRow.Table table -> {
                TableMetadata known = justWritten.get(table.metadataLocation());
                yield StoredTable.committed(warehouse, name, () -> known == null ? load(table) : known);
            }
        };
    }

    private TableMetadata load(CatalogRow.Table table) {
        TableMetadata metadata = warehouse.reader().metadata(table.metadataLocation());
        return MetadataEdits.notAheadOf(System.currentTimeMillis(), metadata);
    }

    @Override
    public TableEntry create(QualifiedName name, TableDefinition definition, FileLayout layout) {
        return StoredTable.create(
                warehouse,
                name,
                definition,
                layout,
                locations.newTable(name.inCatalog(QualifiedName.CATALOG).toString()));
    }

    @Override
    public SequenceCounter newCounter() {
        return counters.create();
    }

    @Override
    public <T extends @Nullable Object> T inTurn(Collection<QualifiedName> names, Supplier<T> work) {
        return turns.holding(
                names.stream()
                        .map(name -> name.inCatalog(QualifiedName.CATALOG))
                        .toList(),
                work);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // An equal entry may be a later one.
    public boolean commit(Snapshot base, Map<QualifiedName, @Nullable CatalogEntry> changes, Consumer<Snapshot> check) {
        try (var commit = new CatalogCommit(codec, locations)) {
            changes.forEach(commit::add);
            var isSent = new AtomicBoolean();
            try {
                file.writer().writing(() -> {
                    Contents now = refresh();
                    if (changes.keySet().stream().allMatch(name -> now.snapshot.get(name) == base.get(name))) {
                        check.accept(now.snapshot.with(changes));
                        commit.apply(file.writer(), now.rows, System.currentTimeMillis());
                        justWritten.clear();
                        justWritten.putAll(commit.metadataFiles());
                        isSent.set(true);
                    }
                    return isSent;
                });
            } catch (SheafException e) {
                // A log that could not be forced may yet be read after a crash. One that found no room is incomplete.
                isSent.compareAndSet(true, !e.sqlState().equals(SqlState.DISK_FULL.code()));
                throw e;
            } finally {
                if (isSent.get()) {
                    commit.keep();
                    upkeep.noteCommit(changes.keySet());
                }
            }
            return isSent.get();
        }
    }

    @Override
    public Runnable pin() {
        return pins.pin(epoch);
    }

    /** See {@link Pins}. */
    long startEpoch() {
        epoch = file.writer()
                .query("UPDATE sheaf_upkeep SET epoch = epoch + 1 RETURNING epoch", row -> row.getLong(1))
                .getFirst();
        return epoch;
    }

    Pins pins() {
        return pins;
    }

    CatalogFile file() {
        return file;
    }

    Locations locations() {
        return locations;
    }

    Warehouse warehouse() {
        return warehouse;
    }

    @Override
    public void carryOut(Statement.Upkeep command) {
        upkeep.carryOut(command);
    }

    @Override
    public void stopUpkeep() {
        upkeep.stop();
    }

    @Override
    public void close() {
        upkeep.stop();
        try (locks;
                pins;
                file) {
            counters.close();
        }
    }
}
