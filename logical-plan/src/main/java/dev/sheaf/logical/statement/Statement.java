package dev.sheaf.logical.statement;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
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
        TABLE,
        VIEW,
        STREAM,
        SUMMARY
    }

    record Query(Plan plan) implements Statement {}

    record Explain(Plan plan, boolean analyze) implements Statement {}

    /** An in-memory table: empty, or filled by {@code rows}, whose types are those of the fields. */
    record CreateTable(
            String name,
            List<ColumnDefinition> columns,
            List<Index> keys,
            @Nullable Plan rows,
            OnConflict onConflict) implements Statement {}

    record ColumnDefinition(Field field, boolean notNull) {}

    /** A unique index is a constraint, and any other only a hint. The key of a CREATE TABLE has an empty name. */
    record Index(String name, List<String> columns, boolean unique, boolean primary) {}

    record CreateIndex(String table, Index index, boolean ifNotExists) implements Statement {}

    record DropIndex(String name, boolean ifExists) implements Statement {}

    /** {@code format} is in lower case, or null to go by extension. {@code fields} is empty unless declared. */
    record CreateExternalTable(
            String name, List<Field> fields, @Nullable String format, String location, OnConflict onConflict)
            implements Statement {}

    record CreateView(String name, Relation.View view, OnConflict onConflict) implements Statement {}

    /** {@code sql} is one statement. Its leading parameters are cast to {@code types}. */
    record Prepare(String name, List<DataType> types, String sql) implements Statement {}

    record Execute(String name, List<Scalar> values) implements Statement {}

    record Deallocate(String name) implements Statement {}

    record Drop(String name, Kind kind, boolean ifExists) implements Statement {}

    record CreateStream(
            String name,
            List<ColumnDefinition> columns,
            @Nullable String location,
            OnConflict onConflict) implements Statement {}

    /** {@code sql} is a query. Without a {@code retention}, windows are kept for good. */
    record CreateSummary(
            String name, Duration width, @Nullable Duration retention, String sql, OnConflict onConflict)
            implements Statement {}

    /** {@code sql} is a query. */
    record CreateRecurringQuery(String name, Duration period, String sql, OnConflict onConflict) implements Statement {}

    record DropRecurringQuery(String name, boolean ifExists) implements Statement {}

    record ExplainWorkload(boolean analyze) implements Statement {}

    /** {@code rows} has every column of the table, in its order and types. */
    record Insert(String table, Plan rows) implements Statement {}

    /** {@code kept} gives the rows that stay, of the table as it was when it was {@code read}. */
    record Delete(String table, Table read, Plan kept) implements Statement {}

    /** {@code rows} gives every row with its new values, and then a column that says whether it matched. */
    record Update(String table, Table read, Plan rows) implements Statement {}

    /** The names of {@code options} are in lower case, and their values unquoted. */
    record CopyTo(Plan rows, String location, Map<String, String> options) implements Statement {}

    /** {@code value} is unquoted, or null to restore the default. */
    record Set(String name, @Nullable String value) implements Statement {}
}
