package dev.sheaf.catalog;

import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.logical.statement.Statement.ColumnDefinition;
import dev.sheaf.logical.statement.Statement.Index;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a name in the catalog stands for. Immutable: a change puts another entry in its place. */
public interface CatalogEntry {
    /** As it was spelled at creation. */
    QualifiedName name();

    default Statement.Kind kind() {
        return Statement.Kind.TABLE;
    }

    default List<Index> indexes() {
        return List.of();
    }

    default Set<ColumnConstraint> constraints(String column) {
        return Set.of();
    }

    /** Throws if something depends on it, so that it may be neither dropped nor replaced. */
    default void requireRemovable() {}

    /** Frees what it holds. The catalog or the transaction that has it calls this once, when it is gone from there. */
    default void release() {}

    /** For the start of a message, as in {@code Table "orders"}. */
    default String describe() {
        String kind = kind().name();
        return kind.charAt(0) + kind.substring(1).toLowerCase(Locale.ROOT) + " \"" + name() + "\"";
    }

    record Schema(QualifiedName name) implements CatalogEntry {
        @Override
        public Statement.Kind kind() {
            return Statement.Kind.SCHEMA;
        }
    }

    /** It is one holder of its {@code table}. */
    record InMemory(QualifiedName name, List<ColumnDefinition> columns, MemoryTable table, List<Index> indexes)
            implements CatalogEntry {
        /** A table without constraints. */
        public static InMemory of(QualifiedName name, MemoryTable table) {
            List<ColumnDefinition> columns = table.fields().stream()
                    .map(field -> new ColumnDefinition(field, false))
                    .toList();
            return new InMemory(name, columns, table, List.of());
        }

        /** Takes over the caller's hold of {@code next}. */
        public InMemory withTable(MemoryTable next) {
            return new InMemory(name, columns, next, indexes);
        }

        public InMemory withIndexes(List<Index> next) {
            return new InMemory(name, columns, table.retain(), next);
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

        @Override
        public void release() {
            table.release();
        }
    }

    /** Files, which are looked up anew for each statement. Without a format, their extensions decide. */
    record External(
            QualifiedName name, String location, @Nullable String format) implements CatalogEntry {}

    /** Files under columns that the user declared: a table to the user, and a view of casts to the binder. */
    record DeclaredExternal(QualifiedName name, Relation.View casts) implements CatalogEntry {}

    /** Rows that the application supplies. */
    record Provided(QualifiedName name, Table table, Runnable whenDropped) implements CatalogEntry {
        @Override
        public void release() {
            whenDropped.run();
        }
    }

    record View(QualifiedName name, Relation view) implements CatalogEntry {
        @Override
        public Statement.Kind kind() {
            return Statement.Kind.VIEW;
        }
    }
}
