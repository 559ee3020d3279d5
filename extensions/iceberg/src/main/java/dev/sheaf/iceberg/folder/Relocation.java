package dev.sheaf.iceberg.folder;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.catalog.Snapshot;
import dev.sheaf.error.SheafException;
import dev.sheaf.iceberg.commit.StoredTable;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;

/**
 * Makes a folder that was moved or copied readable for other engines, which know nothing of its {@link Locations}. Each
 * table gets a snapshot that lists its files where they are now, in metadata that names no other place. No data is written,
 * and Sheaf still finds the older snapshots in its archive.
 */
final class Relocation {
    private Relocation() {}

    /** A table that fails here, being damaged or short of disk, is tried again at the next opening. Sheaf itself needs none of it. */
    static void settle(DurableCatalog folder, Locations locations, Sqlite catalog) {
        if (catalog.query("SELECT location FROM sheaf_database", row -> row.getString(1))
                .contains(locations.root())) {
            return;
        }
        catalog.execute("UPDATE sheaf_database SET location = ''");
        boolean isWhole = true;
        for (CatalogEntry entry : folder.latest().entries()) {
            try {
                isWhole &= folder.inTurn(
                        List.of(entry.name()), () -> folder.pinned(() -> settle(folder, locations, entry.name())));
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
        TableMetadata old = table.metadata();
        StoredTable listed = table.listedAnew(MetadataEdits.emptyAt(locations.resolve(old.location()), old));
        try {
            return folder.commit(base, Map.of(name, listed), _ -> {});
        } finally {
            listed.release();
        }
    }
}
