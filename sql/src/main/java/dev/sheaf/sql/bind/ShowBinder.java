package dev.sheaf.sql.bind;

import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.ShowAllContext;
import dev.sheaf.sql.parser.SqlParser.ShowContext;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Binds the forms of SHOW other than SHOW TABLES. Most are queries of {@code information_schema}. */
record ShowBinder(Environment environment) {
    Plan.Root bind(ShowAllContext syntax) {
        if (syntax.qualifiedName() != null) {
            return columns(new TableNames(binding()).resolve(syntax.qualifiedName()));
        }
        if (syntax.ALL() == null || syntax.TABLES() != null) {
            return allTables();
        }
        return Listings.listing(
                List.of("name", "setting"),
                settings().entrySet().stream()
                        .map(each -> List.of(Literals.text(each.getKey()), Literals.text(each.getValue())))
                        .toList());
    }

    /** A name that is no setting's is first a table's. */
    Plan.Root bind(ShowContext syntax) {
        if (syntax.query() != null) {
            return Listings.columns(
                    new QueryBinder(environment).bind(syntax.query()).fields());
        }
        QualifiedName table = new TableNames(binding()).resolve(syntax.qualifiedName());
        if (binding().catalog().contains(table)
                || !syntax.qualifiedName().label().isEmpty()) {
            return columns(table);
        }
        String name = Name.of(syntax.qualifiedName()).lowerCase();
        return switch (name) {
            case "databases" -> databases();
            case "schemas" -> query("""
SELECT catalog_name AS database_name, schema_name,
    catalog_name = current_catalog AND schema_name = current_schema AS current
FROM information_schema.schemata WHERE schema_name NOT IN ('information_schema', 'temp')""");
            case "functions" ->
                query("SELECT routine_name AS function_name FROM information_schema.routines ORDER BY 1");
            default ->
                throw Errors.unknown(
                        "table or setting",
                        name,
                        Stream.concat(
                                        settings().keySet().stream(),
                                        binding()
                                                .catalog()
                                                .relationNames(binding().searchPath())
                                                .stream())
                                .toList());
        };
    }

    Plan.Root columns(QualifiedName table) {
        return new ListingBinder(environment).columns(table);
    }

    Plan.Root tableInfo(QualifiedName table) {
        List<Plan.Subtree> subtrees = binding().subtrees();
        Plan.Root columns = columns(table);
        Environment described =
                Environment.topLevel(binding()).withCommonTable("described", subtrees.size(), columns, 0);
        subtrees.add(new Plan.Subtree("described", columns.node(), Plan.Materialization.BY_COST));
        return query(described, """
SELECT (row_number() OVER () - 1)::INTEGER AS cid, column_name AS name, column_type AS type,
    "null" = 'NO' AS "notnull", "default" AS dflt_value, key IS NOT DISTINCT FROM 'PRI' AS pk
FROM described ORDER BY cid""");
    }

    Plan.Root allTables() {
        return query("""
SELECT table_catalog AS database, table_schema AS schema, table_name AS name,
    list(column_name ORDER BY ordinal_position) AS column_names,
    list(data_type ORDER BY ordinal_position) AS column_types, table_schema = 'temp' AS temporary
FROM information_schema.columns GROUP BY 1, 2, 3 ORDER BY 1, 2, 3""");
    }

    Plan.Root databases() {
        return Listings.listing(
                List.of("database_name"),
                binding().catalog().catalogNames().stream()
                        .sorted(String.CASE_INSENSITIVE_ORDER)
                        .map(name -> List.of(Literals.text(name)))
                        .toList());
    }

    Plan.Root query(String sql) {
        return query(Environment.topLevel(binding()), sql);
    }

    private static Plan.Root query(Environment place, String sql) {
        return new QueryBinder(place).bind(Parsing.query(sql));
    }

    private Map<String, String> settings() {
        return binding().catalog().settings();
    }

    private Binding binding() {
        return environment.binding();
    }
}
