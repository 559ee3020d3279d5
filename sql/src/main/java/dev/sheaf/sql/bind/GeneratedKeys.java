package dev.sheaf.sql.bind;

import dev.sheaf.error.SqlState;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.statement.Statement;
import java.util.List;
import java.util.stream.IntStream;

/** Makes a change that has no RETURNING return some columns of the rows that it writes. */
public final class GeneratedKeys {
    private GeneratedKeys() {}

    /** {@code columns} are names, or positions from 1. With none, it returns those whose values the table makes up. */
    public static Statement add(Statement statement, List<Object> columns, Catalog catalog) {
        if (!(statement instanceof Statement.ChangeRows change)
                || !change.layout().hasValues()
                || !change.layout().returned().isEmpty()) {
            return statement;
        }
        return catalog.definition(change.target())
                .<Statement>map(table -> new Statement.ChangeRows(
                        change.target(),
                        change.rows(),
                        change.layout().returning(columns.isEmpty() ? generated(table) : positions(columns, table)),
                        change.assigned()))
                .orElse(statement);
    }

    private static List<Integer> generated(TableDefinition table) {
        return IntStream.range(0, table.columns().size())
                .filter(position -> {
                    ColumnDefinition column = table.columns().get(position);
                    return ColumnExpressions.drawsOnSequence(column)
                            || (column.expression() != null
                                    && table.constraints(column.name()).contains(ColumnConstraint.PRIMARY_KEY));
                })
                .boxed()
                .toList();
    }

    private static List<Integer> positions(List<Object> columns, TableDefinition table) {
        List<String> names = table.columnNames();
        return columns.stream()
                .map(column -> switch (column) {
                    case Integer position when position >= 1 && position <= names.size() -> position - 1;
                    case String name ->
                        names.indexOf(new Name(name, true)
                                .select(names, each -> each).stream()
                                        .findFirst()
                                        .orElseThrow(() -> Errors.unknown("column", name, names)));
                    default ->
                        throw Errors.name(
                                SqlState.UNKNOWN_COLUMN,
                                "There is no column " + column + ": the table has " + names.size());
                })
                .toList();
    }
}
