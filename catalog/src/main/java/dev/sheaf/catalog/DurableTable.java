package dev.sheaf.catalog;

import dev.sheaf.logical.catalog.Table;
import java.util.Optional;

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

    /** Whether nothing but merges of files and expiry of snapshots has led to this committed version from the other. */
    boolean isUpkeepOf(DurableTable earlier);

    /**
     * This version as if it had started from {@code now}, which {@link #isUpkeepOf} the version that it did start from, under
     * any name. The caller holds it. Empty if this is a version of another table.
     */
    Optional<TableEntry> restartedFrom(DurableTable now);
}
