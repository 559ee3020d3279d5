package dev.sheaf.logical.catalog;

import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Field;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that is declared of a table. It is plain data, with expressions as SQL, so that it can be stored.
 *
 * @param lastColumnId the highest that a column has had, dropped ones included
 * @param timeZone that in which its checks and computed columns are evaluated, whoever writes
 */
public record TableDefinition(
        List<ColumnDefinition> columns,
        int lastColumnId,
        List<Index> indexes,
        List<Check> checks,
        String timeZone,
        @Nullable String comment) {

    /** A key of the table, or an index that CREATE INDEX made. */
    public record Index(String name, List<String> columns, Kind kind) {
        public enum Kind {
            PRIMARY_KEY,
            UNIQUE_KEY,
            UNIQUE_INDEX,
            /** Only a hint. */
            INDEX
        }

        public boolean unique() {
            return kind != Kind.INDEX;
        }

        public boolean primary() {
            return kind == Kind.PRIMARY_KEY;
        }

        /** Whether its name is the table's own affair, and not one of the schema's that DROP INDEX finds. */
        public boolean isKey() {
            return kind == Kind.PRIMARY_KEY || kind == Kind.UNIQUE_KEY;
        }
    }

    /** No row may make {@code condition}, which is SQL, false. */
    public record Check(String name, String condition) {}

    /** A table without constraints. */
    public static TableDefinition of(List<Field> fields) {
        List<ColumnDefinition> columns = IntStream.range(0, fields.size())
                .mapToObj(i -> ColumnDefinition.of(i + 1, fields.get(i)))
                .toList();
        return new TableDefinition(columns, fields.size(), List.of(), List.of(), TimeZone.UTC.name(), null);
    }

    public List<Field> fields() {
        return columns.stream().map(ColumnDefinition::field).toList();
    }

    public List<String> columnNames() {
        return columns.stream().map(ColumnDefinition::name).toList();
    }

    /** The position of the column with this id, or -1. */
    public int positionOf(int columnId) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).id() == columnId)
                .findFirst()
                .orElse(-1);
    }

    /** Whether it has a check or a computed column. */
    public boolean evaluatesRows() {
        return !checks.isEmpty()
                || columns.stream().anyMatch(column -> column.origin() == ColumnDefinition.Origin.COMPUTED);
    }

    public Set<ColumnConstraint> constraints(String column) {
        Set<ColumnConstraint> constraints = EnumSet.noneOf(ColumnConstraint.class);
        if (columns.stream().anyMatch(each -> each.notNull() && each.name().equals(column))) {
            constraints.add(ColumnConstraint.NOT_NULL);
        }
        indexes.stream()
                .filter(index -> index.unique() && index.columns().contains(column))
                .forEach(key ->
                        constraints.add(key.primary() ? ColumnConstraint.PRIMARY_KEY : ColumnConstraint.UNIQUE_KEY));
        return constraints;
    }

    public TableDefinition withColumns(List<ColumnDefinition> next) {
        int lastId = next.stream().mapToInt(ColumnDefinition::id).reduce(lastColumnId, Math::max);
        return new TableDefinition(List.copyOf(next), lastId, indexes, checks, timeZone, comment);
    }

    public TableDefinition withIndexes(List<Index> next) {
        return new TableDefinition(columns, lastColumnId, List.copyOf(next), checks, timeZone, comment);
    }

    public TableDefinition withChecks(List<Check> next) {
        return new TableDefinition(columns, lastColumnId, indexes, List.copyOf(next), timeZone, comment);
    }

    public TableDefinition withTimeZone(String next) {
        return new TableDefinition(columns, lastColumnId, indexes, checks, next, comment);
    }

    public TableDefinition withComment(@Nullable String next) {
        return new TableDefinition(columns, lastColumnId, indexes, checks, timeZone, next);
    }
}
