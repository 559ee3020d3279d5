package dev.sheaf.catalog;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFiles;
import dev.sheaf.logical.catalog.TableRole;
import dev.sheaf.logical.statement.Statement;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

    /** Null for an ordinary table, and for one that cannot be read. */
    @Nullable
    TableRole role();

    /** The role of any entry. */
    static @Nullable TableRole roleOf(@Nullable CatalogEntry entry) {
        return entry instanceof DurableTable table ? table.role() : null;
    }

    @Override
    default Statement.Kind kind() {
        return switch (role()) {
            case null -> Statement.Kind.TABLE;
            case TableRole.StreamRole _ -> Statement.Kind.STREAM;
            case TableRole.SummaryRole _ -> Statement.Kind.SUMMARY;
        };
    }

    /** The caller holds it. */
    DurableTable withRole(TableRole next);

    TableFiles dataFiles();

    /** Without the {@link #dataFiles} of these keys. The caller holds it. */
    DurableTable without(Collection<String> keys);
}
