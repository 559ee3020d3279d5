package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.LocalTimes;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.ChangeContext;
import dev.sheaf.sql.parser.SqlParser.InsertContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.QueryTermContext;
import dev.sheaf.sql.parser.SqlParser.ReturningContext;
import dev.sheaf.sql.parser.SqlParser.ValuesContext;
import dev.sheaf.sql.parser.SqlParser.ValuesRowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds the rows of an INSERT or a COPY to the columns and types of its table. */
final class InsertBinder {
    private final ChangeTarget target;
    private final Environment environment;

    /** Whole rows of the table, and the positions of the columns for which the statement has values. */
    record NewRows(PlanNode node, List<Integer> given) {}

    private InsertBinder(ChangeTarget target) {
        this.target = target;
        this.environment = target.environment();
    }

    static Statement.ChangeRows bind(
            Environment environment, InsertContext syntax, @Nullable ReturningContext returning) {
        var target = new ChangeTarget(environment, syntax.qualifiedName(), syntax.identifier());
        var binder = new InsertBinder(target);
        if (target.appendOnly() != null && returning != null) {
            throw Errors.unsupported("RETURNING from " + target.appendOnly());
        }
        NewRows rows = binder.rows(syntax);
        if (syntax.OR() != null || syntax.onConflict() != null) {
            return new UpsertBinder(target, syntax, rows).bind().bind(returning);
        }
        return binder.adding(rows.node()).bind(returning);
    }

    static Optional<InsertedValues> plainValues(Environment environment, ChangeContext change) {
        InsertContext syntax = change.insert();
        boolean isPlain = syntax != null
                && change.getChildCount() == 1
                && syntax.OR() == null
                && syntax.BY() == null
                && syntax.onConflict() == null;
        ValuesContext values = isPlain && syntax.query() != null ? bareValues(syntax.query()) : null;
        if (values == null) {
            return Optional.empty();
        }
        var target = new ChangeTarget(environment, syntax.qualifiedName(), null);
        List<Integer> positions = target.positions(Name.listOf(syntax.nameList()), width(values));
        List<List<Expr>> rows = new InsertBinder(target).bindRows(values, positions);
        return rows.stream().anyMatch(row -> row.stream().anyMatch(Subqueries::occurIn))
                ? Optional.empty()
                : Optional.of(new InsertedValues(target.name(), rows));
    }

    /** {@code COPY ... FROM}. Columns match by name if the files have just those names, else by position. */
    static Statement copy(ChangeTarget target, List<Name> columns, String location, Map<String, String> options) {
        List<Integer> positions = columns.isEmpty() ? target.writablePositions() : target.positions(columns);
        List<Field> wanted = positions.stream()
                .map(position -> target.columns().get(position).field())
                .toList();
        Table files = target.environment().binding().catalog().open(location, options, wanted);
        if (files.fields().size() != wanted.size()) {
            throw Errors.invalid(
                    "COPY into " + Errors.quote(target.name()) + " needs " + wanted.size() + " columns, but '"
                            + location + "' has " + files.fields().size() + ": "
                            + files.fields().stream().map(Field::name).collect(Collectors.joining(", ")));
        }
        PlanNode input = TableBinder.scan(files.name(), files).node();
        List<Column> byName = wanted.stream()
                .flatMap(field ->
                        input.columns().stream().filter(column -> column.name().equalsIgnoreCase(field.name())))
                .toList();
        var binder = new InsertBinder(target);
        NewRows rows = binder.project(input, byName.size() == wanted.size() ? byName : input.columns(), positions);
        return binder.adding(rows.node()).bind(null);
    }

    /** The rows of a CREATE TABLE that declares its columns. */
    static Statement.ChangeRows fill(ChangeTarget target, QueryContext query) {
        var binder = new InsertBinder(target);
        return binder.adding(binder.byPosition(List.of(), query).node()).bind(null);
    }

    private ChangePlan adding(PlanNode rows) {
        List<Expr.ColumnRef> values = rows.columns().stream().map(Column::ref).toList();
        return new ChangePlan(target, rows, List.of(RowAction.insert(Exprs.TRUE, values)));
    }

    private NewRows rows(InsertContext syntax) {
        List<Name> columns = Name.listOf(syntax.nameList());
        if (!columns.isEmpty() && (syntax.query() == null || syntax.NAME_WORD() != null)) {
            throw Errors.invalid((syntax.query() == null ? "DEFAULT VALUES" : "BY NAME") + " takes no list of columns");
        }
        if (syntax.query() == null) {
            List<Expr> defaults = target.newRow(List.of(), List.of());
            return new NewRows(Relations.values(target.definition().columnNames(), List.of(defaults)), List.of());
        }
        if (syntax.NAME_WORD() == null) {
            return byPosition(columns, syntax.query());
        }
        if (bareValues(syntax.query()) != null) {
            throw Errors.invalid("INSERT BY NAME needs a query, since the columns of VALUES have no names");
        }
        Plan.Root query = new QueryBinder(environment).bind(syntax.query());
        List<Name> names =
                query.names().stream().map(name -> new Name(name, false)).toList();
        return project(query.node(), query.node().columns(), target.positions(names));
    }

    private NewRows byPosition(List<Name> columns, QueryContext syntax) {
        ValuesContext values = bareValues(syntax);
        if (values != null) {
            return values(values, columns);
        }
        PlanNode input = new QueryBinder(environment).bind(syntax).node();
        return project(
                input,
                input.columns(),
                target.positions(columns, input.columns().size()));
    }

    private static @Nullable ValuesContext bareValues(QueryContext syntax) {
        QueryTermContext term = QueryBinder.onlyTerm(syntax);
        return syntax.getChildCount() == 1 && term != null ? term.values() : null;
    }

    private static int width(ValuesContext syntax) {
        return syntax.valuesRow(0).expressions().expression().size();
    }

    private NewRows values(ValuesContext syntax, List<Name> columns) {
        List<Integer> positions = target.positions(columns, width(syntax));
        return new NewRows(Relations.values(target.definition().columnNames(), bindRows(syntax, positions)), positions);
    }

    /** Each value is cast straight to its column, so the rows need no type in common. */
    private List<List<Expr>> bindRows(ValuesContext syntax, List<Integer> positions) {
        Scope scope = Scope.of(environment, Namespace.EMPTY, Clause.VALUES);
        var rows = new ArrayList<List<Expr>>();
        for (ValuesRowContext row : syntax.valuesRow()) {
            rows.add(environment
                    .binding()
                    .limits()
                    .query(() -> target.newRow(
                            positions,
                            row.expressions().expression().stream()
                                    .map(value -> ChangeTarget.given(value, scope))
                                    .toList())));
        }
        return rows;
    }

    private NewRows project(PlanNode input, List<Column> values, List<Integer> positions) {
        List<Expr> row = target.newRow(
                positions,
                values.stream()
                        .map(value -> Optional.of(LocalTimes.source(input, value)))
                        .toList());
        var projection = new Projection();
        for (int i = 0; i < row.size(); i++) {
            projection.add(target.columns().get(i).name(), row.get(i));
        }
        return new NewRows(projection.over(input), positions);
    }
}
