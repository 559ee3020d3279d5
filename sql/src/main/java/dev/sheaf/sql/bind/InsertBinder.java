package dev.sheaf.sql.bind;

import dev.sheaf.error.SqlState;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.LocalTimes;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.DefaultContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.QueryTermContext;
import dev.sheaf.sql.parser.SqlParser.ValuesContext;
import dev.sheaf.sql.parser.SqlParser.ValuesRowContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Binds the rows of an INSERT or a COPY to the columns and types of its table. */
final class InsertBinder {
    private final Environment environment;
    private final QualifiedName table;
    private final List<Field> fields;

    /** For each value of a row, the index of the field that it fills. */
    private final List<Integer> targets;

    InsertBinder(Environment environment, QualifiedName table, List<Name> columns) {
        this.environment = environment;
        this.table = table;
        this.fields = environment
                .binding()
                .catalog()
                .streamDefinition(table)
                .orElseGet(() -> stored(environment, table))
                .fields();
        this.targets =
                columns.isEmpty() ? IntStream.range(0, fields.size()).boxed().toList() : positions(columns);
    }

    private static Table stored(Environment environment, QualifiedName table) {
        if (!(new TableBinder(environment).relation(table) instanceof Relation.Stored(Table stored))) {
            throw Errors.invalid("Cannot insert into " + Errors.quote(table) + ", which is a view or a summary");
        }
        return stored;
    }

    private List<Integer> positions(List<Name> columns) {
        var index = new NameIndex<>(
                IntStream.range(0, fields.size()).boxed().toList(),
                field -> fields.get(field).name());
        var positions = new LinkedHashSet<Integer>();
        for (Name column : columns) {
            List<Integer> matching = index.select(column);
            if (matching.isEmpty()) {
                throw Errors.name(
                        SqlState.UNKNOWN_COLUMN,
                        "Unknown column " + column + " in table " + Errors.quote(table)
                                + Suggestions.hint(column.text(), names()));
            }
            if (!positions.add(matching.getFirst())) {
                throw Errors.name("The column " + column + " is named twice in INSERT");
            }
        }
        return List.copyOf(positions);
    }

    private List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    Plan.Root bind(QueryContext syntax) {
        QueryTermContext term = QueryBinder.onlyTerm(syntax);
        boolean isBareValues = syntax.getChildCount() == 1 && term != null && term.values() != null;
        return new Plan.Root(term != null && isBareValues ? values(term.values()) : query(syntax), names());
    }

    /** Each value is cast straight to its column, so the rows need no type in common. */
    private PlanNode values(ValuesContext syntax) {
        Scope scope = Scope.of(environment, Namespace.EMPTY, Clause.VALUES);
        var rows = new ArrayList<List<Expr>>();
        for (ValuesRowContext row : syntax.valuesRow()) {
            rows.add(environment
                    .binding()
                    .limits()
                    .query(() -> assign(row.expressions().expression().stream()
                            .map(value -> Syntax.unwrap(value) instanceof DefaultContext
                                    ? Exprs.nullOf(DataType.NULL)
                                    : scope.bind(value))
                            .toList())));
        }
        return Relations.values(names(), rows);
    }

    private PlanNode query(QueryContext syntax) {
        PlanNode input = new QueryBinder(environment).bind(syntax).node();
        return project(input, input.columns());
    }

    /** The rows of {@code COPY ... FROM}. Columns match by name if the files have just those names, else by position. */
    Plan.Root bindFiles(String location, Map<String, String> options) {
        List<Field> wanted = targets.stream().map(fields::get).toList();
        Table files = environment.binding().catalog().open(location, options, wanted);
        if (files.fields().size() != wanted.size()) {
            throw Errors.invalid(
                    "COPY into " + Errors.quote(table) + " needs " + wanted.size() + " columns, but '" + location
                            + "' has " + files.fields().size() + ": "
                            + files.fields().stream().map(Field::name).collect(Collectors.joining(", ")));
        }
        PlanNode input = TableBinder.scan(files.name(), files).node();
        List<Column> byName = wanted.stream()
                .flatMap(field ->
                        input.columns().stream().filter(column -> column.name().equalsIgnoreCase(field.name())))
                .toList();
        return new Plan.Root(project(input, byName.size() == wanted.size() ? byName : input.columns()), names());
    }

    private PlanNode project(PlanNode input, List<Column> values) {
        List<Expr> row = assign(
                values.stream().map(value -> LocalTimes.source(input, value)).toList());
        var projection = new Projection();
        for (int i = 0; i < row.size(); i++) {
            projection.add(fields.get(i).name(), row.get(i));
        }
        return projection.over(input);
    }

    /** A whole row of the table, with NULL in the columns that get no value. */
    private List<Expr> assign(List<Expr> values) {
        if (values.size() != targets.size()) {
            throw Errors.invalid("INSERT into " + Errors.quote(table) + " needs values for " + targets.size()
                    + " columns, but has " + values.size());
        }
        var row = new ArrayList<Expr>();
        fields.forEach(field -> row.add(Exprs.nullOf(field.type())));
        for (int i = 0; i < values.size(); i++) {
            Field field = fields.get(targets.get(i));
            Expr value = values.get(i);
            if (!value.type().equals(field.type()) && !Casts.exists(value.type(), field.type())) {
                throw Errors.invalid("Cannot insert a value of type " + value.type() + " into the " + field.type()
                        + " column " + Errors.quote(field.name()));
            }
            row.set(targets.get(i), Conversions.cast(value, field.type()));
        }
        return row;
    }
}
