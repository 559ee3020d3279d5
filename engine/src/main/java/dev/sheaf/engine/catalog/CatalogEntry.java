package dev.sheaf.engine.catalog;

import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.statement.Statement.ColumnDefinition;
import dev.sheaf.logical.statement.Statement.Index;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A named table or view. */
public sealed interface CatalogEntry {
    /** As it was spelled at creation. */
    String name();

    default boolean isView() {
        return this instanceof View;
    }

    record InMemory(String name, List<ColumnDefinition> columns, MemoryTable table, List<Index> indexes)
            implements CatalogEntry {
        public InMemory withTable(MemoryTable next) {
            return new InMemory(name, columns, next, indexes);
        }

        public InMemory withIndexes(List<Index> next) {
            return new InMemory(name, columns, table, next);
        }

        public long rowCount() {
            return table.exactRowCount().orElseThrow();
        }
    }
    default Set<String> notNullColumns() {
        return this instanceof InMemory memory
                ? memory.columns().stream()
                        .filter(ColumnDefinition::notNull)
                        .map(column -> column.field().name())
                        .collect(Collectors.toSet())
                : Set.of();
    }


    /** Files, which are looked up anew for each statement. Without a format, their extensions decide. */
    record External(String name, String location, @Nullable String format) implements CatalogEntry {}

    /** Files under columns that the user declared: a table to the user, and a view of casts to the binder. */
    record DeclaredExternal(String name, Relation.View casts) implements CatalogEntry {}

    record View(String name, Relation.View view) implements CatalogEntry {}
}
