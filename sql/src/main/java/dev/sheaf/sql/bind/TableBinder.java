package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.TableMacro;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.NamedColumns;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.FunctionTableContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.TableArgumentContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds the leaves of FROM: CTEs, views, tables, files and table functions. */
final class TableBinder {
    /** A view's parse tree lives as long as the view does, so that its text is parsed once. */
    private static final Map<Relation.View, QueryContext> PARSED_VIEWS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final Environment environment;
    private final Binding binding;
    private final NamedColumns wanted;

    TableBinder(Environment environment) {
        this(environment, NamedColumns.ANY);
    }

    /** For one table, of which nothing but {@code wanted} will be named. */
    TableBinder(Environment environment, NamedColumns wanted) {
        this.wanted = wanted;
        this.environment = environment;
        this.binding = environment.binding();
    }

    FromItem named(QualifiedNameContext syntax) {
        return syntax.label().isEmpty() ? named(Name.of(syntax)) : named(new TableNames(binding).resolve(syntax));
    }

    boolean isCommonTable(QualifiedNameContext syntax) {
        return syntax.label().isEmpty()
                && environment
                        .visibleCommonTables()
                        .anyMatch(table -> Name.of(syntax).matches(table.name()));
    }

    /** A CTE, or else what the catalog has. */
    FromItem named(Name name) {
        return environment
                .visibleCommonTables()
                .filter(table -> name.matches(table.name()))
                .findFirst()
                .map(table -> FromItem.of(name.text(), reference(table)))
                .orElseGet(() -> named(new TableNames(binding).resolve(name)));
    }

    FromItem named(QualifiedName name) {
        if (binding.isWithin(name)) {
            String cycle = Stream.concat(binding.expansions().stream().map(Binding.Expansion::name), Stream.of(name))
                    .map(QualifiedName::toString)
                    .collect(Collectors.joining(" reads "));
            throw Errors.invalid("The view " + Errors.quote(name) + " is cyclic: " + cycle);
        }
        FromItem source = switch (relation(name)) {
            case Relation.Stored(Table table) -> scan(name.name(), table);
            case Relation.View view -> FromItem.of(name.name(), expand(name, view));
            case Relation.Built view ->
                FromItem.of(name.name(), binding.adopt(binding.builtViews().apply(name.toString(), view)));
        };
        return new FromItem(source.node(), source.namespace().inSchemaOf(name));
    }

    /** What the catalog holds under the name. */
    Relation relation(QualifiedName name) {
        return binding.catalog().relation(name, wanted).orElseThrow(() -> unknown(name));
    }

    private SheafException unknown(QualifiedName name) {
        Catalog catalog = binding.catalog();
        boolean isSearched = binding.searchPath().stream().anyMatch(name.schema()::equalsIgnoreCase);
        var names = new TableNames(binding);
        if (!isSearched && !names.hasSchema(name.schema())) {
            return names.unknownSchema(name.schema());
        }
        List<String> candidates = Stream.concat(
                        environment.visibleCommonTables().map(Environment.CommonTable::name),
                        catalog.relationNames(isSearched ? binding.searchPath() : List.of(name.schema())).stream())
                .toList();
        String reader = binding.expansions().stream()
                .map(Binding.Expansion::name)
                .filter(outer -> catalog.view(outer).isPresent())
                .reduce((_, inner) -> inner)
                .map(view -> ", which the view " + Errors.quote(view) + " reads")
                .orElse("");
        return Errors.name(
                SqlState.UNKNOWN_TABLE,
                "Unknown table " + Errors.quote(name) + reader + Suggestions.hint(name.name(), candidates));
    }

    private Plan.Root reference(Environment.CommonTable table) {
        binding.limits().reach(table.height());
        List<String> names = table.query().names();
        List<Column> source = table.query().node().columns();
        List<Column> columns = IntStream.range(0, names.size())
                .mapToObj(i -> Column.fresh(names.get(i), source.get(i).type()))
                .toList();
        return new Plan.Root(new PlanNode.Reference(table.ordinal(), columns), names);
    }

    /** A view sees only the catalog: neither the CTEs nor the rows around its use. */
    Plan.Root expand(QualifiedName name, Relation.View view) {
        QueryContext query = parsed(view);
        binding.limits().repeat(query);
        NamedColumns named = view.columnNames().isEmpty() ? wanted : NamedColumns.ANY;
        binding.expansions()
                .add(new Binding.Expansion(name, view.searchPath(), List.of(), LoneTableColumns.behind(query, named)));
        Plan.Root bound = new QueryBinder(Environment.topLevel(binding)).bind(query);
        binding.expansions().removeLast();
        return new Plan.Root(bound.node(), FromItem.rename(bound.names(), view.columnNames(), name.name()));
    }

    static QueryContext parsed(Relation.View view) {
        return PARSED_VIEWS.computeIfAbsent(view, _ -> Parsing.query(view.sql()));
    }

    /** The table goes by the file's name up to its first dot. */
    FromItem file(String location) {
        String file = location.substring(location.lastIndexOf('/') + 1);
        int dot = file.indexOf('.');
        return scan(dot < 0 ? file : file.substring(0, dot), binding.catalog().open(location, wanted));
    }

    FromItem function(FunctionTableContext syntax) {
        String name = Name.of(syntax.word()).lowerCase();
        Scope scope = Scope.of(environment, Namespace.EMPTY, Clause.TABLE_ARGUMENT);
        Plan.Root expanded = new MacroBinder(scope).table(syntax);
        if (expanded != null) {
            return FromItem.of(name, expanded);
        }
        if (Pragmas.isFunction(name)) {
            return FromItem.of(name, new Pragmas(environment).function(name, syntax.tableArgument()));
        }
        if (name.equals("query_table") || name.equals("query")) {
            return FromItem.of(name, new NamedByText(scope).bind(name, syntax.tableArgument()));
        }
        if (name.equals("unnest")) {
            return new NestedBinder(scope).unnest(syntax);
        }
        if (HistogramTable.NAMES.contains(name) && syntax.ORDINALITY() == null) {
            return FromItem.of(
                    name,
                    binding.limits().query(() -> new HistogramTable(environment, name, syntax.tableArgument()).bind()));
        }
        List<Expr> values = syntax.tableArgument().stream()
                .map(argument -> scope.bind(argument.expression()))
                .toList();
        if (JsonBinder.isTable(name)) {
            return new JsonBinder(scope).table(name, values, syntax);
        }
        if (isSeriesFromList(name, syntax, values)) {
            return new NestedBinder(scope).unnest(name, List.of(binding.calls().scalar(name, values)), syntax);
        }
        if (syntax.ORDINALITY() != null) {
            throw Errors.unsupported("WITH ORDINALITY after any function but UNNEST, generate_series and range");
        }
        if (binding.catalog().macro(name).orElse(null) instanceof TableMacro macro) {
            if (syntax.tableArgument().stream().anyMatch(argument -> argument.identifier() != null)) {
                throw Errors.invalid(name + " takes no named arguments");
            }
            List<Scalar> constants = values.stream().map(scope::evaluate).toList();
            return FromItem.of(name, new MacroCall(environment).expand(macro, constants));
        }
        TableFunction function = binding.catalog()
                .tableFunction(name)
                .orElseThrow(() -> new DefinedNames(binding)
                        .unknown(
                                "table function",
                                name,
                                QualifiedName.Space.TABLE_MACRO,
                                Stream.of(
                                                binding.catalog().tableFunctionNames(),
                                                BuiltInMacros.names(),
                                                List.of("unnest", "query", "query_table"))
                                        .flatMap(List::stream)
                                        .toList()));
        var arguments = new ArrayList<Scalar>();
        var options = new LinkedHashMap<String, Scalar>();
        for (int i = 0; i < values.size(); i++) {
            TableArgumentContext argument = syntax.tableArgument(i);
            Scalar value = scope.evaluate(values.get(i));
            if (argument.identifier() == null) {
                arguments.add(value);
            } else if (options.put(Name.of(argument).lowerCase(), value) != null) {
                throw Errors.invalid("The argument " + Name.of(argument) + " of " + name + " is given twice");
            }
        }
        return scan(name, function.apply(arguments, options, wanted));
    }

    /** A table cannot depend on a row or number its own, but the list function of the same name can be unnested. */
    private static boolean isSeriesFromList(String name, FunctionTableContext syntax, List<Expr> values) {
        return (name.equals("generate_series") || name.equals("range"))
                && syntax.tableArgument().stream().allMatch(argument -> argument.identifier() == null)
                && (syntax.ORDINALITY() != null || !values.stream().allMatch(Conversions::isConstant));
    }

    static FromItem scan(String name, Table table) {
        List<Field> fields = table.fields();
        List<Column> columns = fields.stream()
                .map(field -> Column.fresh(field.name(), field.type()))
                .toList();
        var scan = new PlanNode.Scan(
                table, IntStream.range(0, fields.size()).boxed().toList(), columns);
        return new FromItem(
                scan, Namespace.of(name, fields.stream().map(Field::name).toList(), columns));
    }
}
