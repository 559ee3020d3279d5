package dev.sheaf.sql.bind;

import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.builder.RowScope;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlLexer;
import dev.sheaf.sql.parser.SqlParser.ColumnDefinitionsContext;
import dev.sheaf.sql.parser.SqlParser.CopyContext;
import dev.sheaf.sql.parser.SqlParser.CopyOptionContext;
import dev.sheaf.sql.parser.SqlParser.CreateExternalTableContext;
import dev.sheaf.sql.parser.SqlParser.CreateIndexContext;
import dev.sheaf.sql.parser.SqlParser.CreatePrefixContext;
import dev.sheaf.sql.parser.SqlParser.CreateRecurringQueryContext;
import dev.sheaf.sql.parser.SqlParser.CreateStreamContext;
import dev.sheaf.sql.parser.SqlParser.CreateSummaryContext;
import dev.sheaf.sql.parser.SqlParser.CreateTableContext;
import dev.sheaf.sql.parser.SqlParser.CreateViewContext;
import dev.sheaf.sql.parser.SqlParser.DeallocateContext;
import dev.sheaf.sql.parser.SqlParser.DeleteContext;
import dev.sheaf.sql.parser.SqlParser.DescribeContext;
import dev.sheaf.sql.parser.SqlParser.DropContext;
import dev.sheaf.sql.parser.SqlParser.DropIndexContext;
import dev.sheaf.sql.parser.SqlParser.DropRecurringQueryContext;
import dev.sheaf.sql.parser.SqlParser.ExecuteContext;
import dev.sheaf.sql.parser.SqlParser.ExplainContext;
import dev.sheaf.sql.parser.SqlParser.ExplainWorkloadContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.InsertContext;
import dev.sheaf.sql.parser.SqlParser.NewNameContext;
import dev.sheaf.sql.parser.SqlParser.OptionValueContext;
import dev.sheaf.sql.parser.SqlParser.PrepareContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.QueryStatementContext;
import dev.sheaf.sql.parser.SqlParser.ResetContext;
import dev.sheaf.sql.parser.SqlParser.SetContext;
import dev.sheaf.sql.parser.SqlParser.ShowTablesContext;
import dev.sheaf.sql.parser.SqlParser.StatementContext;
import dev.sheaf.sql.parser.SqlParser.UpdateContext;
import dev.sheaf.sql.parser.Syntax;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/** Binds one statement. */
public final class StatementBinder {
    private final Binding binding;
    private final Environment environment;

    public StatementBinder(
            Catalog catalog,
            BiFunction<String, Relation.Built, Plan> builtViews,
            FunctionRegistry functions,
            Instant now,
            Map<Token, Scalar> parameters) {
        this.binding = new Binding(catalog, builtViews, functions, now, parameters);
        this.environment = Environment.topLevel(binding);
    }

    public Statement bind(StatementContext syntax) {
        return switch (syntax) {
            case QueryStatementContext query -> new Statement.Query(binding.plan(query(query.query())));
            case ExplainContext explain ->
                new Statement.Explain(binding.plan(query(explain.query())), explain.ANALYZE() != null);
            case CreateTableContext create -> createTable(create);
            case CreateExternalTableContext create -> createExternalTable(create);
            case CreateViewContext create -> createView(create);
            case DropContext drop ->
                new Statement.Drop(
                        Name.ofTable(drop.qualifiedName()).text(),
                        Statement.Kind.valueOf(drop.kind.getText().toUpperCase(Locale.ROOT)),
                        drop.IF() != null);
            case CreateStreamContext create -> new StandingBinder(environment).stream(create);
            case CreateSummaryContext create -> new StandingBinder(environment).summary(create);
            case CreateRecurringQueryContext create -> new StandingBinder(environment).recurringQuery(create);
            case DropRecurringQueryContext drop ->
                new Statement.DropRecurringQuery(
                        Name.ofTable(drop.qualifiedName()).text(), drop.IF() != null);
            case ExplainWorkloadContext explain -> new Statement.ExplainWorkload(explain.ANALYZE() != null);
            case CreateIndexContext create -> TableKeys.createIndex(create, environment);
            case DropIndexContext drop ->
                new Statement.DropIndex(Name.ofTable(drop.qualifiedName()).text(), drop.IF() != null);
            case DeleteContext delete ->
                new RewriteBinder(environment, delete.qualifiedName()).delete(delete.expression());
            case UpdateContext update -> new RewriteBinder(environment, update.qualifiedName()).update(update);
            case InsertContext insert -> insert(insert);
            case CopyContext copy -> copy(copy);
            case SetContext set ->
                new Statement.Set(
                        settingName(set.qualifiedName()),
                        set.optionValue().start.getType() == SqlLexer.DEFAULT ? null : value(set.optionValue()));
            case ResetContext reset -> new Statement.Set(settingName(reset.qualifiedName()), null);
            case ShowTablesContext _ -> new Statement.Query(binding.plan(Listings.tables(binding.catalog())));
            case DescribeContext describe -> new Statement.Query(binding.plan(describe(describe)));
            case PrepareContext prepare ->
                new Statement.Prepare(
                        Name.of(prepare.identifier()).text(),
                        prepare.type().stream().map(Types::of).toList(),
                        Syntax.source(prepare.preparable()));
            case ExecuteContext execute -> execute(execute);
            case DeallocateContext deallocate ->
                new Statement.Deallocate(Name.of(deallocate.identifier()).text());
            default -> throw new IllegalStateException("Not a statement: " + syntax.getText());
        };
    }

    /** Binds an expression over the row of a plan builder's operator. */
    public Expr bind(ExpressionContext syntax, RowScope row) {
        return LoneExpressionBinder.bind(syntax, row, environment);
    }

    private Plan.Root query(QueryContext syntax) {
        return new QueryBinder(environment).bind(syntax);
    }

    private Plan.Root describe(DescribeContext syntax) {
        if (syntax.qualifiedName() != null) {
            Name table = Name.ofTable(syntax.qualifiedName());
            return Listings.columns(
                    tableRows(table, List.of()).fields(),
                    column -> binding.catalog().constraints(table.text(), column));
        }
        List<Field> fields = syntax.query() != null
                ? query(syntax.query()).fields()
                : binding.catalog().open(Syntax.string(syntax.STRING())).fields();
        return Listings.columns(fields, _ -> Set.of());
    }

    private Statement execute(ExecuteContext syntax) {
        Scope scope = Scope.of(environment, Namespace.EMPTY, Clause.EXECUTE);
        List<Scalar> values = syntax.expressions() == null
                ? List.of()
                : syntax.expressions().expression().stream()
                        .map(scope::evaluate)
                        .toList();
        return new Statement.Execute(Name.of(syntax.identifier()).text(), values);
    }

    private Statement createTable(CreateTableContext syntax) {
        String name = Name.ofTable(syntax.newName().qualifiedName()).text();
        Statement.OnConflict onConflict = onConflict(syntax.createPrefix(), syntax.newName());
        if (syntax.query() == null) {
            var keys = new TableKeys(syntax.columnDefinitions());
            return new Statement.CreateTable(
                    name, columns(syntax.columnDefinitions(), keys), keys.keys(), null, onConflict);
        }
        Plan.Root query = query(syntax.query());
        List<String> names =
                Relations.requireDistinct(Source.rename(query.names(), Name.textsOf(syntax.nameList()), name));
        // A column of bare NULLs needs a type that can hold something.
        List<DataType> types = query.node().columns().stream()
                .map(column -> column.type().equals(DataType.NULL) ? DataType.INTEGER : column.type())
                .toList();
        var rows = new Plan.Root(Conversions.cast(query.node(), types), names);
        List<Statement.ColumnDefinition> columns = rows.fields().stream()
                .map(field -> new Statement.ColumnDefinition(field, false))
                .toList();
        return new Statement.CreateTable(name, columns, List.of(), binding.plan(rows), onConflict);
    }

    private static Statement createExternalTable(CreateExternalTableContext syntax) {
        List<Statement.ColumnDefinition> columns = syntax.columnDefinitions() == null
                ? List.of()
                : keylessColumns(syntax.columnDefinitions(), "an external table");
        return new Statement.CreateExternalTable(
                Name.ofTable(syntax.newName().qualifiedName()).text(),
                columns.stream().map(Statement.ColumnDefinition::field).toList(),
                Name.of(syntax.identifier()).lowerCase(),
                Syntax.string(syntax.STRING()),
                onConflict(syntax.createPrefix(), syntax.newName()));
    }

    /** The view is bound once under its own name, which finds its mistakes and any cycle that it would close. */
    private Statement createView(CreateViewContext syntax) {
        String name = Name.ofTable(syntax.newName().qualifiedName()).text();
        if (!Syntax.parameters(syntax).isEmpty()) {
            throw Errors.invalid("A view cannot have parameters");
        }
        var view = new Relation.View(Syntax.source(syntax.query()), Name.textsOf(syntax.nameList()));
        Relations.requireDistinct(
                new TableBinder(environment).expand(name, view).names());
        return new Statement.CreateView(name, view, onConflict(syntax.createPrefix(), syntax.newName()));
    }

    static Statement.OnConflict onConflict(CreatePrefixContext prefix, NewNameContext name) {
        if (prefix.REPLACE() == null) {
            return name.IF() == null ? Statement.OnConflict.FAIL : Statement.OnConflict.IGNORE;
        }
        if (name.IF() != null) {
            throw Errors.invalid("OR REPLACE and IF NOT EXISTS exclude each other");
        }
        return Statement.OnConflict.REPLACE;
    }

    static List<Statement.ColumnDefinition> keylessColumns(ColumnDefinitionsContext syntax, String owner) {
        var keys = new TableKeys(syntax);
        if (!keys.keys().isEmpty()) {
            throw Errors.unsupported("A PRIMARY KEY or UNIQUE constraint on " + owner);
        }
        return columns(syntax, keys);
    }

    private static List<Statement.ColumnDefinition> columns(ColumnDefinitionsContext syntax, TableKeys keys) {
        List<Statement.ColumnDefinition> columns = syntax.columnDefinition().stream()
                .map(column -> new Statement.ColumnDefinition(
                        new Field(Name.of(column).text(), Types.of(column.type())), keys.forbidsNull(column)))
                .toList();
        Relations.requireDistinct(
                columns.stream().map(column -> column.field().name()).toList());
        return columns;
    }

    private Statement insert(InsertContext syntax) {
        Name table = Name.ofTable(syntax.qualifiedName());
        Plan.Root rows = new InsertBinder(environment, table, Name.listOf(syntax.nameList())).bind(syntax.query());
        return new Statement.Insert(table.text(), binding.plan(rows));
    }

    private Statement copy(CopyContext syntax) {
        String location = Syntax.string(syntax.STRING());
        if (syntax.FROM() != null) {
            Name table = Name.ofTable(syntax.qualifiedName());
            var insert = new InsertBinder(environment, table, Name.listOf(syntax.nameList()));
            return new Statement.Insert(table.text(), binding.plan(insert.bindFiles(location, options(syntax))));
        }
        Plan.Root rows = syntax.query() != null
                ? query(syntax.query())
                : tableRows(Name.ofTable(syntax.qualifiedName()), Name.listOf(syntax.nameList()));
        Relations.requireDistinct(rows.names());
        return new Statement.CopyTo(binding.plan(rows), location, options(syntax));
    }

    private static Map<String, String> options(CopyContext syntax) {
        var options = new LinkedHashMap<String, String>();
        if (syntax.identifier() != null) {
            options.put("format", Name.of(syntax.identifier()).text());
        }
        for (CopyOptionContext option : syntax.copyOption()) {
            if (options.put(Name.of(option).lowerCase(), value(option)) != null) {
                throw Errors.invalid("The COPY option " + Name.of(option) + " is given twice");
            }
        }
        return Collections.unmodifiableMap(options);
    }

    /** The named columns of a table, or all of them. */
    private Plan.Root tableRows(Name table, List<Name> columns) {
        Source source = new TableBinder(environment).named(table);
        Namespace namespace = source.namespace();
        var entries = new ArrayList<Namespace.Entry>(columns.isEmpty() ? namespace.columns() : List.of());
        for (Name column : columns) {
            List<Namespace.Entry> matching = namespace.find(null, column);
            if (matching.isEmpty()) {
                throw Errors.unknown("column", column.text(), namespace.columnNames());
            }
            entries.addAll(matching);
        }
        var projection = new Projection();
        entries.forEach(entry -> projection.add(entry.name(), entry.column().ref()));
        return new Plan.Root(
                projection.over(source.node()),
                entries.stream().map(Namespace.Entry::name).toList());
    }

    /** An option without a value is true, and the names of a list are joined by commas. */
    private static String value(CopyOptionContext option) {
        if (option.nameList() != null) {
            return String.join(",", Name.textsOf(option.nameList()));
        }
        if (option.STAR() != null) {
            return "*";
        }
        return option.optionValue() == null ? "true" : value(option.optionValue());
    }

    private static String value(OptionValueContext syntax) {
        if (syntax.STRING() != null) {
            return Syntax.string(syntax.STRING());
        }
        return syntax.label() != null
                ? Name.of(syntax).text()
                : syntax.getText().replace("_", "");
    }

    private static String settingName(QualifiedNameContext syntax) {
        return Stream.concat(Stream.of(syntax), syntax.label().stream())
                .map(part -> Name.of(part).lowerCase())
                .collect(Collectors.joining("."));
    }
}
