package dev.sheaf.iceberg.folder;

import dev.sheaf.catalog.Snapshot;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.iceberg.commit.StoredTable;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes the catalog forget what stopped being current at {@code cutoffMillis} or before. It removes no file: a {@link Sweep}
 * does, later.
 */
record Expiry(DatabaseFolder folder, long cutoffMillis) {
    /** The current snapshot stays, and so do those that another engine's tags and branches name. */
    void expireSnapshots(QualifiedName name) {
        if (!(folder.latest().get(name) instanceof StoredTable table)) {
            return;
        }
        String uuid = table.metadata().uuid();
        Set<Long> expired = replacedEarly(table);
        if (!expired.isEmpty() && folder.inTurn(List.of(name), () -> moveToArchive(name, uuid, expired))) {
            Sqlite catalog = folder.file().writer();
            var _ = catalog.writing(() -> {
                expired.forEach(id -> catalog.execute(
                        "DELETE FROM sheaf_snapshots WHERE table_uuid = ? AND snapshot_id = ?", uuid, id));
                return true;
            });
        }
    }

    private Set<Long> replacedEarly(StoredTable table) {
        var ids = new HashSet<Long>();
        long replacedAt = table.metadata().lastUpdatedMillis();
        for (org.apache.iceberg.Snapshot snapshot : table.snapshots().reversed()) {
            if (replacedAt <= cutoffMillis) {
                ids.add(snapshot.snapshotId());
            }
            replacedAt = snapshot.timestampMillis();
        }
        table.metadata().refs().values().forEach(ref -> ids.remove(ref.snapshotId()));
        return ids;
    }

    /** False if another engine or another table has got in between. */
    private boolean moveToArchive(QualifiedName name, String uuid, Set<Long> expired) {
        Snapshot base = folder.latest();
        if (!(base.get(name) instanceof StoredTable table
                && table.metadata().uuid().equals(uuid)
                && table.metadata().refs().values().stream().noneMatch(ref -> expired.contains(ref.snapshotId())))) {
            return false;
        }
        var listed = table.metadata().snapshots().stream()
                .filter(snapshot -> expired.contains(snapshot.snapshotId()))
                .toList();
        return listed.isEmpty() || folder.commit(base, Map.of(name, table.withoutSnapshots(listed)), _ -> {});
    }

    void expireDroppedTables() {
        Sqlite catalog = folder.file().writer();
        List<String> expired = catalog.query(
                "SELECT metadata_location FROM sheaf_dropped WHERE timestamp_ms <= ?",
                row -> row.getString(1),
                cutoffMillis);
        for (String location : expired) {
            Checkpoint.pass();
            // Its snapshots are found by its folder, since its metadata may be damaged.
            String within = "/" + Locations.tableFolderOf(location) + "/";
            var _ = catalog.writing(() -> {
                catalog.execute("DELETE FROM sheaf_dropped WHERE metadata_location = ?", location);
                catalog.execute("""
                        DELETE FROM sheaf_snapshots WHERE instr(snapshot ->> 'manifest-list', ?1)
                        AND NOT EXISTS (SELECT 1 FROM iceberg_tables WHERE instr(metadata_location, ?1))""", within);
                return true;
            });
        }
    }
}
