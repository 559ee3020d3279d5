package dev.sheaf.iceberg.folder;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.iceberg.commit.StoredTable;
import dev.sheaf.iceberg.commit.TableCommit;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One commit to a folder: first the files of all its tables, forced, and then the rows for one transaction of the catalog.
 * For one thread.
 *
 * <p>A metadata file lists its table's snapshots, and is written whole each time. So it keeps only the newest, and the
 * others move to the catalog's archive, where a commit adds one row however old the table is.
 */
final class CatalogCommit implements AutoCloseable {
    private static final int SNAPSHOTS_IN_METADATA = 20;

    private final DefinitionCodec codec;
    private final Locations locations;
    private final Map<QualifiedName, @Nullable CatalogRow> rows = new TreeMap<>();
    private final List<TableCommit> tables = new ArrayList<>();
    private final Map<String, TableMetadata> written = new HashMap<>();
    private final Map<String, List<Snapshot>> archived = new HashMap<>();

    /** The metadata files whose tables go on, under any name. */
    private final Set<String> succeeded = new HashSet<>();

    CatalogCommit(DefinitionCodec codec, Locations locations) {
        this.codec = codec;
        this.locations = locations;
    }

    void add(QualifiedName name, @Nullable CatalogEntry entry) {
        if (entry != null && !CatalogRow.isUsable(QualifiedName.local(name.home()))) {
            throw new SheafException(ErrorKind.NAME, "A database folder cannot have the schema \"" + name + "\"");
        }
        rows.put(
                name.inCatalog(QualifiedName.CATALOG),
                switch (entry) {
                    case null -> null;
                    case CatalogEntry.Schema schema ->
                        new CatalogRow.Namespace(
                                QualifiedName.local(schema.name().name()));
                    case StoredTable table -> write(table);
                    default -> codec.encode(entry);
                });
    }

    private CatalogRow write(StoredTable table) {
        TableCommit commit = table.prepareCommit();
        tables.add(commit);
        TableMetadata metadata = commit.write(withoutOldSnapshots(commit.next()));
        commit.force();
        written.put(metadata.metadataFileLocation(), metadata);
        TableMetadata base = commit.base();
        if (base != null) {
            succeeded.add(locations.resolve(base.metadataFileLocation()));
            archived.put(
                    base.uuid(),
                    base.snapshots().stream()
                            .filter(snapshot -> metadata.snapshot(snapshot.snapshotId()) == null)
                            .toList());
        }
        return new CatalogRow.Table(
                QualifiedName.local(table.name().schema()),
                table.name().name(),
                metadata.metadataFileLocation(),
                base == null || locations.hasMoved(base.location()) ? null : base.metadataFileLocation());
    }

    /** Another engine's tags and branches keep theirs. */
    private static TableMetadata withoutOldSnapshots(TableMetadata table) {
        List<Long> named =
                table.refs().values().stream().map(SnapshotRef::snapshotId).toList();
        List<Snapshot> old = table.snapshots().stream()
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber)
                        .thenComparingLong(Snapshot::timestampMillis)
                        .reversed())
                .skip(SNAPSHOTS_IN_METADATA)
                .filter(snapshot -> !named.contains(snapshot.snapshotId()))
                .toList();
        return old.isEmpty()
                ? table
                : TableMetadata.buildFrom(table).removeSnapshots(old).build();
    }

    /** By their locations. */
    Map<String, TableMetadata> metadataFiles() {
        return written;
    }

    /** Changes the rows, in the caller's transaction. {@code before} are all that the catalog has. */
    void apply(Sqlite catalog, Map<QualifiedName, CatalogRow> before, long nowMillis) {
        rows.forEach((name, row) -> {
            CatalogRow old = before.get(name);
            if (old != null) {
                old.delete(catalog);
            }
            if (old instanceof CatalogRow.Table table
                    && !succeeded.contains(locations.resolve(table.metadataLocation()))) {
                catalog.execute(
                        "INSERT OR IGNORE INTO sheaf_dropped VALUES (?, ?)", table.metadataLocation(), nowMillis);
            }
            if (row != null) {
                row.insert(catalog);
            }
        });
        archived.forEach((uuid, snapshots) -> snapshots.forEach(snapshot -> catalog.execute(
                "INSERT OR IGNORE INTO sheaf_snapshots VALUES (?, ?, ?, ?)",
                uuid,
                snapshot.snapshotId(),
                snapshot.timestampMillis(),
                SnapshotParser.toJson(snapshot, false))));
    }

    static List<Snapshot> archiveOf(Sqlite catalog, String tableUuid) {
        return catalog.query(
                "SELECT snapshot FROM sheaf_snapshots WHERE table_uuid = ?",
                row -> SnapshotParser.fromJson(row.getString(1)),
                tableUuid);
    }

    /** Call it once the catalog has, or may have, the rows. */
    void keep() {
        tables.forEach(TableCommit::keep);
    }

    @Override
    public void close() {
        tables.forEach(TableCommit::close);
    }
}
