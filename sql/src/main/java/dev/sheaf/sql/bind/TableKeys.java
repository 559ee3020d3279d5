package dev.sheaf.sql.bind;

import dev.sheaf.error.SqlState;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition.Index;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.ColumnConstraintContext;
import dev.sheaf.sql.parser.SqlParser.ColumnDefinitionContext;
import dev.sheaf.sql.parser.SqlParser.ColumnDefinitionsContext;
import dev.sheaf.sql.parser.SqlParser.CreateIndexContext;
import dev.sheaf.sql.parser.SqlParser.KeyContext;
import dev.sheaf.sql.parser.SqlParser.TableConstraintContext;
import java.util.ArrayList;
import java.util.List;

/** Binds the PRIMARY KEY and UNIQUE constraints of a table, and its indexes. */
final class TableKeys {
    private final List<String> columns;
    private final List<Index> keys = new ArrayList<>();
    private List<String> primary = List.of();

    TableKeys(ColumnDefinitionsContext syntax) {
        columns = syntax.columnDefinition().stream()
                .map(column -> Name.of(column).text())
                .toList();
        for (ColumnDefinitionContext column : syntax.columnDefinition()) {
            for (ColumnConstraintContext constraint : column.columnConstraint()) {
                if (constraint.key() != null) {
                    add(constraint.key(), List.of(Name.of(column)));
                }
            }
        }
        for (TableConstraintContext constraint : syntax.tableConstraint()) {
            add(constraint.key(), Name.listOf(constraint.nameList()));
        }
    }

    private void add(KeyContext syntax, List<Name> names) {
        List<String> key = resolve(names, columns);
        keys.add(new Index("", key, syntax.PRIMARY() != null ? Index.Kind.PRIMARY_KEY : Index.Kind.UNIQUE_KEY));
        if (syntax.PRIMARY() != null) {
            if (!primary.isEmpty()) {
                throw Errors.invalid("A table can have only one PRIMARY KEY");
            }
            primary = key;
        }
    }

    List<Index> keys() {
        return List.copyOf(keys);
    }

    boolean forbidsNull(ColumnDefinitionContext column) {
        return primary.contains(Name.of(column).text())
                || column.columnConstraint().stream().anyMatch(constraint -> constraint.NOT() != null);
    }

    static Statement createIndex(CreateIndexContext syntax, Environment environment) {
        QualifiedName table = new TableNames(environment.binding()).resolve(syntax.qualifiedName());
        List<String> columns =
                new TableBinder(environment).named(table).namespace().columnNames();
        List<Name> key = syntax.identifier().stream().map(Name::of).toList();
        String name = TableNames.unqualified(syntax.newName().qualifiedName());
        var index = new Index(
                name, resolve(key, columns), syntax.UNIQUE() != null ? Index.Kind.UNIQUE_INDEX : Index.Kind.INDEX);
        return new Statement.CreateIndex(table, index, syntax.newName().IF() != null);
    }

    /** The columns that {@code names} stand for, each once. */
    static List<String> resolve(List<Name> names, List<String> columns) {
        return names.stream()
                .map(name -> name.select(columns, column -> column).stream()
                        .findFirst()
                        .orElseThrow(() -> Errors.name(
                                SqlState.UNKNOWN_COLUMN,
                                "Unknown column " + name + Suggestions.hint(name.text(), columns))))
                .distinct()
                .toList();
    }
}
