package dev.sheaf.logical.statement;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.ExternalFiles;
import dev.sheaf.logical.catalog.FileLayout;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.SequenceDefinition;
import dev.sheaf.logical.catalog.SqlMacro;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.plan.Plan;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement whose queries are bound. Each {@link Plan} here has one root. */
public sealed interface Statement {
    /** The most that EVERY and RETAIN take. */
    Duration LONGEST_INTERVAL = Duration.ofDays(3660);
    /** What CREATE does when the name is taken. */
    enum OnConflict {
        FAIL,
        IGNORE,
        REPLACE
    }

    /** What a name in the catalog stands for. */
    enum Kind {
        SCHEMA,
        TABLE,
        VIEW,
        SEQUENCE,
        STREAM,
        SUMMARY,
        RECURRING_QUERY,
        MACRO,
        TYPE
    }

    /** A statement that makes, changes or removes one entry of the catalog. */
    sealed interface Change extends Statement {
        QualifiedName target();
    }

    record Query(Plan plan) implements Statement {}

    record Explain(Plan plan, boolean analyze) implements Statement {}

    /** Changes of which only the first can fail, such as that of a table and then those of its sequences. */
    record Steps(QualifiedName target, List<Change> changes) implements Change {
        public static Change of(QualifiedName target, List<Change> changes) {
            return changes.size() == 1 ? changes.getFirst() : new Steps(target, List.copyOf(changes));
        }
    }

    /** A table: empty, or filled by {@code rows}. */
    record CreateTable(
            QualifiedName target,
            TableDefinition definition,
            FileLayout layout,
            @Nullable ChangeRows rows,
            OnConflict onConflict)
            implements Change {}

    /**
     * Gives a table another definition.
     *
     * @param added for the id of each new column, the value that it has in the rows that exist
     * @param rows inserts all the table's rows as they are under the new definition
     * @param checksRows whether they may violate it
     * @param rewritesRows whether they differ by more than {@code added} and casts
     */
    record AlterTable(
            QualifiedName target,
            TableDefinition definition,
            Map<Integer, Scalar> added,
            ChangeRows rows,
            boolean checksRows,
            boolean rewritesRows)
            implements Change {}

    /** Of a table or a view, within its schema. With {@code isView} it must be a view. */
    record Rename(QualifiedName target, boolean isView, String newName) implements Change {}

    record CommentOnView(QualifiedName target, @Nullable String text) implements Change {}

    record CreateSequence(QualifiedName target, SequenceDefinition definition, OnConflict onConflict)
            implements Change {}

    record CreateIndex(QualifiedName target, TableDefinition.Index index, boolean ifNotExists) implements Change {}

    /** Without a {@code schema}, it is sought as a table would be. */
    record DropIndex(@Nullable String schema, String name, boolean ifExists) implements Statement {}

    record CreateExternalTable(QualifiedName target, ExternalFiles files, OnConflict onConflict) implements Change {}

    record CreateView(QualifiedName target, Relation.View view, OnConflict onConflict) implements Change {}

    record CreateMacro(QualifiedName target, SqlMacro macro, OnConflict onConflict) implements Change {}

    record CreateType(QualifiedName target, DataType type, OnConflict onConflict) implements Change {}

    /** An ENUM of the texts in the one column of {@code labels}, in the order of their first rows. */
    record CreateEnum(QualifiedName target, Plan labels, OnConflict onConflict) implements Change {}

    /** {@code value} gives one row of one column. Without it, the variable is removed. */
    record SetVariable(String name, @Nullable Plan value) implements Statement {}

    /** ANALYZE, or a PRAGMA or a SET that tunes something which only another engine has. */
    record Hint() implements Statement {}

    record CreateSchema(QualifiedName target, OnConflict onConflict) implements Change {}

    /** {@code sql} is one statement. Its leading parameters are cast to {@code types}. */
    record Prepare(String name, List<DataType> types, String sql) implements Statement {}

    /** It has either {@code values} or, for parameters such as {@code $region}, {@code named} ones. */
    record Execute(String name, List<Scalar> values, Map<String, Scalar> named) implements Statement {}

    record Deallocate(String name) implements Statement {}

    /** The names of its options are in lower case. */
    record CreateSecret(
            String name,
            String type,
            List<String> scopes,
            Map<String, String> options,
            boolean temporary,
            OnConflict onConflict)
            implements Statement {
        @Override
        public String toString() {
            return "CREATE SECRET " + name;
        }
    }

    record DropSecret(String name, boolean ifExists) implements Statement {}

    /** With {@code cascade}, a schema takes its entries with it. */
    record Drop(QualifiedName target, Kind kind, boolean ifExists, boolean cascade) implements Change {}

    /** Without a {@code retention}, rows are kept for good. */
    record CreateStream(
            QualifiedName target,
            List<ColumnDefinition> columns,
            @Nullable String location,
            @Nullable Duration retention,
            OnConflict onConflict)
            implements Change {
        public String name() {
            return target.toString();
        }
    }

    /** Adds columns to a stream, and with {@code setsRetention} gives it this retention, or none. */
    record AlterStream(
            QualifiedName target,
            List<Field> added,
            boolean setsRetention,
            @Nullable Duration retention) implements Change {}

    /** {@code sql} is a query. Without a {@code retention}, windows are kept for good. */
    record CreateSummary(
            QualifiedName target, Duration width, @Nullable Duration retention, String sql, OnConflict onConflict)
            implements Change {
        public String name() {
            return target.toString();
        }
    }

    /** {@code sql} is a query or an INSERT. */
    record CreateRecurringQuery(String name, Duration period, String sql, OnConflict onConflict, boolean isTemporary)
            implements Statement {}

    record DropRecurringQuery(String name, boolean ifExists) implements Statement {}

    record ExplainWorkload(boolean analyze) implements Statement {}

    /**
     * An INSERT, an UPDATE, a DELETE or a MERGE, as a query of the rows that it writes or deletes.
     *
     * @param assigned the columns in which an updated row may differ from the old one
     */
    record ChangeRows(QualifiedName target, Plan rows, ChangeLayout layout, java.util.Set<String> assigned)
            implements Change {
        /** The columns of its result, if it has one. */
        public List<Field> returnedFields() {
            List<Field> fields = layout.returned().isEmpty()
                    ? List.of()
                    : rows.roots().getFirst().fields();
            return layout.returned().stream().map(fields::get).toList();
        }
    }

    /** EXPLAIN ANALYZE of a change, which makes it. */
    record AnalyzeChange(ChangeRows change) implements Change {
        @Override
        public QualifiedName target() {
            return change.target();
        }
    }

    /** Deletes all rows. */
    record Truncate(QualifiedName target) implements Change {}

    /** The names of {@code options} are in lower case, and their values unquoted. */
    record CopyTo(Plan rows, String location, Map<String, String> options) implements Statement {}

    /**
     * SET or RESET.
     *
     * @param value unquoted, or null to restore the default
     * @param sessionOnly whether it says SESSION
     */
    record Set(String name, @Nullable String value, boolean sessionOnly) implements Statement {}

    /** Chooses the current schema: within the current catalog, or else the first of a catalog, where one part is null. */
    record Use(@Nullable String catalog, @Nullable String schema) implements Statement {}

    /** {@code options} are as in {@link CopyTo}. They and the location may hold secrets. */
    record Attach(String name, String location, Map<String, String> options, boolean ifNotExists) implements Statement {
        @Override
        public String toString() {
            return "ATTACH " + name;
        }
    }

    record Detach(String name, boolean ifExists) implements Statement {}

    /** Work on the files of a catalog, which changes no row. */
    sealed interface Upkeep extends Statement {
        /** A table, or for a whole catalog its schema {@code main}. */
        QualifiedName target();
    }

    record Optimize(QualifiedName target) implements Upkeep {}

    /** Keeps what has been current within {@code retention}. */
    record Vacuum(QualifiedName target, Duration retention) implements Upkeep {}

    /** Says how long a catalog keeps what is no longer current. */
    record Retain(QualifiedName target, Duration retention) implements Upkeep {}

    record Begin(boolean readOnly) implements Statement {}

    record Commit() implements Statement {}

    record Rollback() implements Statement {}
}
