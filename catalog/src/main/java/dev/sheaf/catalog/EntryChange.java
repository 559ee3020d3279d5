package dev.sheaf.catalog;

import org.jspecify.annotations.Nullable;

/**
 * What has become of one name.
 *
 * @param entry null if it was dropped
 * @param rows null unless it is the same table with the same definition, and only its rows differ
 */
record EntryChange(@Nullable CatalogEntry entry, @Nullable RowChanges rows) {
    EntryChange then(EntryChange next) {
        return new EntryChange(next.entry, rows == null || next.rows == null ? null : rows.then(next.rows));
    }

    void release() {
        if (entry != null) {
            entry.release();
        }
    }
}
