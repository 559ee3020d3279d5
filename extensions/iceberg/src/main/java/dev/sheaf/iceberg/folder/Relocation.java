package dev.sheaf.iceberg.folder;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.catalog.Snapshot;
import dev.sheaf.error.SheafException;
import dev.sheaf.iceberg.commit.StoredTable;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/**
 * Makes a folder that was moved or copied readable for other engines, which know nothing of its {@link Locations}. Each
 * table gets a snapshot that lists its files where they are now, in metadata that names no other place. No data is written.
 */
final class Relocation {
    /** The parts of metadata that lead to older files. Sheaf still finds the snapshots in its archive. */
    private static final List<String> HISTORY = List.of(
            "current-snapshot-id",
            "refs",
            "snapshots",
            "snapshot-log",
            "metadata-log",
            "statistics",
            "partition-statistics");

    private Relocation() {}

    /** A table that fails here, being damaged or short of disk, is tried again at the next opening. Sheaf itself needs none of it. */
    static void settle(DurableCatalog folder, Locations locations, Sqlite catalog) {
        if (catalog.query("SELECT location FROM sheaf_database", row -> row.getString(1))
                .contains(locations.root())) {
            return;
        }
        boolean isWhole = true;
        for (CatalogEntry entry : folder.latest().entries()) {
            try {
                isWhole &= folder.inTurn(List.of(entry.name()), () -> settle(folder, locations, entry.name()));
            } catch (SheafException _) {
                isWhole = false;
            }
        }
        if (isWhole) {
            catalog.execute("UPDATE sheaf_database SET location = ?", locations.root());
        }
    }

    private static boolean settle(DurableCatalog folder, Locations locations, QualifiedName name) {
        Snapshot base = folder.latest();
        if (!(base.get(name) instanceof StoredTable table
                && locations.hasMoved(table.metadata().location()))) {
            return true;
        }
        ObjectNode json = JsonUtil.parse(TableMetadataParser.toJson(table.metadata()), ObjectNode.class::cast);
        json.remove(HISTORY).put("location", locations.resolve(table.metadata().location()));
        TableMetadata moved = TableMetadataParser.fromJson(json.toString());
        StoredTable listed = table.listedAnew(moved);
        try {
            return folder.commit(base, Map.of(name, listed), _ -> {});
        } finally {
            listed.release();
        }
    }
}
