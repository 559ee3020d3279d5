package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.catalog.ExternalFiles;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.CreateExternalTableContext;
import dev.sheaf.sql.parser.SqlParser.SortKeyContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds CREATE EXTERNAL TABLE. Nothing checks that the files keep to WITH ORDER, so no plan relies on it. */
record ExternalBinder(Environment environment) {
    Statement bind(CreateExternalTableContext syntax) {
        Binding binding = environment.binding();
        ExternalClauses clauses = ExternalClauses.of(syntax.externalClause());
        String location = clauses.location();
        if (location == null) {
            throw Errors.invalid("CREATE EXTERNAL TABLE needs a LOCATION");
        }
        var fields = new ArrayList<Field>();
        if (syntax.columnDefinitions() != null) {
            TableDraft.plainColumns(environment, syntax.columnDefinitions(), "an external table")
                    .forEach(column -> fields.add(column.field()));
        }
        List<String> names = clauses.partitionNames();
        List<Field> partitions = IntStream.range(0, names.size())
                .mapToObj(
                        i -> partition(names.get(i), clauses.partitions().get(i).type(), fields))
                .toList();
        if (!fields.isEmpty()) {
            partitions.stream().filter(field -> !fields.contains(field)).forEach(fields::add);
            checkOrder(
                    clauses.order(),
                    Relations.requireDistinct(fields.stream().map(Field::name).toList()),
                    fields);
        }
        return new Statement.CreateExternalTable(
                new TableNames(binding).created(syntax.createPrefix(), syntax.newName()),
                new ExternalFiles(location, clauses.format(), List.copyOf(fields), partitions, clauses.options()),
                StatementBinder.onConflict(syntax.createPrefix(), syntax.newName()));
    }

    /** Without a type it is one of the declared columns, if there are any. */
    private Field partition(String name, @Nullable TypeContext type, List<Field> declared) {
        if (type != null || declared.isEmpty()) {
            return new Field(name, type == null ? DataType.NULL : Types.of(type, environment.binding()));
        }
        return new Name(name, true)
                .select(declared, Field::name).stream()
                        .findFirst()
                        .orElseThrow(() -> Errors.unknown(
                                "column",
                                name,
                                declared.stream().map(Field::name).toList()));
    }

    private void checkOrder(List<SortKeyContext> order, List<String> names, List<Field> fields) {
        List<Column> columns = fields.stream()
                .map(field -> Column.fresh(field.name(), field.type()))
                .toList();
        Scope scope = Scope.of(environment, Namespace.of("", names, columns), Clause.EXTERNAL_ORDER);
        order.forEach(key -> scope.bind(key.expression()));
    }
}
