package dev.sheaf.catalog;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.catalog.ExternalFiles;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.SqlMacro;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableDefinition.Index;
import dev.sheaf.logical.statement.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a name in the catalog stands for. Immutable: a change puts another entry in its place. */
public interface CatalogEntry {
    /** As it was spelled at creation. */
    QualifiedName name();

    default Statement.Kind kind() {
        return Statement.Kind.TABLE;
    }

    /** What COMMENT ON has said of it. */
    default @Nullable String comment() {
        return null;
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
        String kind = kind().name().replace('_', ' ');
        return kind.charAt(0) + kind.substring(1).toLowerCase(Locale.ROOT) + " \"" + name() + "\"";
    }

    record Schema(QualifiedName name) implements CatalogEntry {
        @Override
        public Statement.Kind kind() {
            return Statement.Kind.SCHEMA;
        }
    }

    /** Files, which are looked up anew for each statement. Without a format, their extensions decide. */
    record External(
            QualifiedName name, String location, @Nullable String format) implements CatalogEntry {}

    /**
     * Files under columns or options that the user declared: a table to the user, and a view of casts to the binder.
     *
     * @param folder null unless INSERT may add files to it. Its options are those of the writer
     */
    record DeclaredExternal(
            QualifiedName name,
            Relation.View casts,
            @Nullable ExternalFiles folder) implements CatalogEntry {}

    /** Rows that the application supplies. */
    record Provided(QualifiedName name, Table table, Runnable whenDropped) implements CatalogEntry {
        @Override
        public void release() {
            whenDropped.run();
        }
    }

    record Macro(QualifiedName name, SqlMacro macro) implements CatalogEntry {
        @Override
        public Statement.Kind kind() {
            return Statement.Kind.MACRO;
        }
    }

    /** Another name for a type. A column has the type itself, so nothing depends on the entry. */
    record Type(QualifiedName name, DataType type) implements CatalogEntry {
        @Override
        public Statement.Kind kind() {
            return Statement.Kind.TYPE;
        }
    }

    /**
     * A recurring query of a database folder.
     *
     * @param id stays the same from turn to turn
     * @param schema the current one when it was created
     * @param settings those of its creator that it runs under, as SET takes them
     * @param lastTurn the latest for which it has inserted, or else when it was created
     */
    record Recurring(
            QualifiedName name,
            String id,
            Duration period,
            String sql,
            boolean inserts,
            String schema,
            Map<String, String> settings,
            Instant lastTurn)
            implements CatalogEntry {
        public Recurring after(Instant turn) {
            return new Recurring(name, id, period, sql, inserts, schema, settings, turn);
        }

        @Override
        public Statement.Kind kind() {
            return Statement.Kind.RECURRING_QUERY;
        }
    }

    record View(QualifiedName name, Relation view, @Nullable String comment) implements CatalogEntry {
        public View(QualifiedName name, Relation view) {
            this(name, view, null);
        }

        @Override
        public Statement.Kind kind() {
            return Statement.Kind.VIEW;
        }
    }
}
