package dev.sheaf.sql.bind;

import dev.sheaf.logical.catalog.SqlMacro;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table functions that are written in SQL. Those under DuckDB's names have the columns of its own that apply here. */
final class BuiltInMacros {
    private static final Map<String, SqlMacro> BY_NAME = Map.of(
            "repeat", macro("(repeat, count) AS TABLE SELECT repeat FROM range(count)"),
            "read_json_objects", jsonObjects("auto"),
            "read_ndjson_objects", jsonObjects("newline_delimited"),
            "duckdb_schemas", macro("""
() AS TABLE SELECT catalog_name AS database_name, schema_name,
    schema_name IN ('main', 'temp', 'information_schema') AS internal
FROM information_schema.schemata"""),
            "duckdb_tables", macro("""
() AS TABLE SELECT table_catalog AS database_name, table_schema AS schema_name, table_name,
    false AS internal, table_schema = 'temp' AS temporary
FROM information_schema.tables WHERE table_type <> 'VIEW'"""),
            "duckdb_views", macro("""
() AS TABLE SELECT table_catalog AS database_name, table_schema AS schema_name, table_name AS view_name,
    false AS internal, table_schema = 'temp' AS temporary
FROM information_schema.views"""),
            "duckdb_columns", macro("""
() AS TABLE SELECT table_catalog AS database_name, table_schema AS schema_name, table_name, column_name,
    ordinal_position AS column_index, false AS internal, column_default,
    is_nullable = 'YES' AS is_nullable, data_type
FROM information_schema.columns"""),
            "duckdb_functions",
                    macro(
                            "() AS TABLE SELECT routine_name AS function_name, returns_table FROM information_schema.routines"),
            "duckdb_settings", macro("() AS TABLE SELECT name, setting AS value FROM (SHOW ALL)"));

    private BuiltInMacros() {}

    private static SqlMacro jsonObjects(String format) {
        return macro("(path, format := '" + format
                + "', ignore_errors := false) AS TABLE FROM read_json(path, format = format,"
                + " ignore_errors = ignore_errors, records = false, columns = {json: 'JSON'})");
    }

    private static SqlMacro macro(String sql) {
        return new SqlMacro(sql, List.of());
    }

    static @Nullable SqlMacro named(String name) {
        return BY_NAME.get(name);
    }

    static List<String> names() {
        return BY_NAME.keySet().stream().sorted().toList();
    }
}
