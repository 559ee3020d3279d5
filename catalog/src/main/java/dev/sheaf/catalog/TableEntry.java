package dev.sheaf.catalog;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.catalog.FileLayout;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table that statements can change, in memory or stored. Immutable: each change gives a further version,
 * which a {@link Transaction} puts in this one's place, and which the caller must otherwise {@link #release}.
 *
 * <p>It keeps rows and a definition, and enforces nothing. Defaults and constraints are the business of whoever writes.
 */
public interface TableEntry extends CatalogEntry {
    /** Makes the tables of a catalog. */
    @FunctionalInterface
    interface Factory {
        /** A new table without rows. One that has no files ignores the layout. */
        TableEntry create(QualifiedName name, TableDefinition definition, FileLayout layout);
    }

    TableDefinition definition();

    /** Empty where {@link #definition} throws: a stored table that is damaged can still be listed and dropped. */
    default Optional<TableDefinition> readableDefinition() {
        return Optional.of(definition());
    }

    /** It has the fields of the definition, and supports {@link Table#withRowIds}. */
    Table rows();

    /** Starts one statement's change to the rows of this version. */
    TableEdit edit();

    /**
     * The same rows under another name or definition, or empty if they would have to be written anew for that. Columns
     * match by id: those that {@code next} lacks are dropped, and one with another type is cast. So it gives empty unless
     * it can read the old type as the new one without loss.
     *
     * @param added for the id of each new column, the value that it has in the rows that exist
     */
    Optional<TableEntry> redefined(QualifiedName name, TableDefinition next, Map<Integer, Scalar> added);

    /** The same table without rows, to be filled anew. A column of {@code next} that has an old id has its old type. */
    TableEntry emptied(TableDefinition next);

    @Override
    default @Nullable String comment() {
        return readableDefinition().map(TableDefinition::comment).orElse(null);
    }

    @Override
    default List<TableDefinition.Index> indexes() {
        return readableDefinition().map(TableDefinition::indexes).orElse(List.of());
    }

    @Override
    default Set<ColumnConstraint> constraints(String column) {
        return definition().constraints(column);
    }
}
