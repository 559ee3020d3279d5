package dev.sheaf.database.catalog;

import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.logical.statement.Statement.ColumnDefinition;
import dev.sheaf.logical.statement.Statement.Index;
import dev.sheaf.streams.LiveStream;
import dev.sheaf.streams.StreamSummary;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A named table or view. */
public sealed interface CatalogEntry {
    /** As it was spelled at creation. */
    String name();

    default Statement.Kind kind() {
        return switch (this) {
            case View _ -> Statement.Kind.VIEW;
            case OfStream _ -> Statement.Kind.STREAM;
            case OfSummary _ -> Statement.Kind.SUMMARY;
            default -> Statement.Kind.TABLE;
        };
    }

    default boolean isView() {
        return this instanceof View;
    }

    default List<Index> indexes() {
        return List.of();
    }

    default Set<ColumnConstraint> constraints(String column) {
        return Set.of();
    }

    record InMemory(String name, List<ColumnDefinition> columns, MemoryTable table, List<Index> indexes)
            implements CatalogEntry {
        public InMemory withTable(MemoryTable next) {
            return new InMemory(name, columns, next, indexes);
        }

        public InMemory withIndexes(List<Index> next) {
            return new InMemory(name, columns, table, next);
        }

        @Override
        public Set<ColumnConstraint> constraints(String column) {
            Set<ColumnConstraint> constraints = EnumSet.noneOf(ColumnConstraint.class);
            if (columns.stream()
                    .anyMatch(each -> each.notNull() && each.field().name().equals(column))) {
                constraints.add(ColumnConstraint.NOT_NULL);
            }
            indexes.stream()
                    .filter(index -> index.unique() && index.columns().contains(column))
                    .forEach(key -> constraints.add(
                            key.primary() ? ColumnConstraint.PRIMARY_KEY : ColumnConstraint.UNIQUE_KEY));
            return constraints;
        }

        public long rowCount() {
            return table.exactRowCount().orElseThrow();
        }
    }

    /** Files, which are looked up anew for each statement. Without a format, their extensions decide. */
    record External(String name, String location, @Nullable String format) implements CatalogEntry {}

    /** Files under columns that the user declared: a table to the user, and a view of casts to the binder. */
    record DeclaredExternal(String name, Relation.View casts) implements CatalogEntry {}

    /** Rows that the application supplies. {@code release} runs when the table is dropped. */
    record Provided(String name, Table table, Runnable release) implements CatalogEntry {}

    record View(String name, Relation view) implements CatalogEntry {}

    record OfStream(String name, LiveStream stream) implements CatalogEntry {}

    record OfSummary(String name, LiveStream stream, StreamSummary summary) implements CatalogEntry {}
}
