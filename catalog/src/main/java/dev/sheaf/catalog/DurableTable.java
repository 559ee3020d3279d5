package dev.sheaf.catalog;

import dev.sheaf.logical.catalog.Table;

/** A table of a {@link DurableCatalog}. Its changes may meet those of another process, so it merges them itself. */
public interface DurableTable extends TableEntry {
    /**
     * The outcome of a merge.
     *
     * @param table the caller holds it
     * @param written the rows of it that the transaction has inserted or updated
     */
    record Merged(TableEntry table, Table written) {}

    /**
     * Applies this version's uncommitted changes, which are to rows only, to what has been committed under its name since.
     * Throws a {@linkplain Transaction#conflict conflict} unless that is the same table, with the same definition, in
     * which the changed rows are still as they were.
     */
    Merged mergedInto(DurableTable latest);
}
