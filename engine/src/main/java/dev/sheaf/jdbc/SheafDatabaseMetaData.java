package dev.sheaf.jdbc;

import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.SqlType;
import dev.sheaf.error.SheafException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lists schemas, tables, columns, keys and functions, as {@code information_schema} and {@code DESCRIBE} give them. */
final class SheafDatabaseMetaData extends FixedListings {
    private final SheafConnection connection;

    private record Table(
            String tableCatalog,
            String tableSchema,
            String tableName,
            String tableType,
            @Nullable String tableComment) {}

    private record ColumnOptions(
            String tableCatalog,
            String tableSchema,
            String tableName,
            String columnName,
            @Nullable String columnDefault,
            boolean isGenerated,
            @Nullable String columnComment) {
        static final ColumnOptions NONE = new ColumnOptions("", "", "", "", null, false, null);

        List<String> key() {
            return List.of(tableCatalog, tableSchema, tableName, columnName);
        }

        boolean isCounted() {
            return columnDefault != null
                    && columnDefault.toLowerCase(Locale.ROOT).startsWith("nextval(");
        }
    }

    private record TableColumn(int position, String name, SqlType type, boolean isNullable) {}

    private record IndexColumn(
            String tableCatalog,
            String tableSchema,
            String tableName,
            String indexName,
            boolean isUnique,
            boolean isPrimary,
            String columnName,
            int ordinalPosition) {}

    SheafDatabaseMetaData(SheafConnection connection) {
        this.connection = connection;
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public boolean usesLocalFiles() {
        return connection.url().folder() != null;
    }

    @Override
    public String getURL() {
        return connection.url().toString();
    }

    @Override
    public boolean supportsResultSetType(int type) {
        return type == ResultSet.TYPE_FORWARD_ONLY;
    }

    @Override
    public boolean supportsResultSetConcurrency(int type, int concurrency) {
        return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
    }

    @Override
    public boolean supportsResultSetHoldability(int holdability) {
        return holdability == getResultSetHoldability();
    }

    @Override
    public boolean supportsTransactionIsolationLevel(int level) {
        return SheafConnection.supportsIsolation(level);
    }

    @Override
    public ResultSet getTableTypes() throws SQLException {
        return new Listing("TABLE_TYPE")
                .add("LOCAL TEMPORARY")
                .add("TABLE")
                .add("VIEW")
                .query(connection);
    }

    @Override
    public ResultSet getCatalogs() throws SQLException {
        var listing = new Listing("TABLE_CAT");
        connection
                .ask(session -> session.execute("SHOW DATABASES").get(0).toList())
                .forEach(row -> listing.add(row.getString(0)));
        return listing.orderBy("TABLE_CAT").query(connection);
    }

    @Override
    public ResultSet getSchemas() throws SQLException {
        return getSchemas(null, null);
    }

    @Override
    public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern) throws SQLException {
        record Schema(String catalogName, String schemaName) {}
        var listing = new Listing("TABLE_SCHEM TABLE_CATALOG");
        matching(Schema.class, "schemata", List.of("catalog_name", "schema_name"), scope(catalog), scope(schemaPattern))
                .forEach(schema -> listing.add(schema.schemaName(), schema.catalogName()));
        return listing.orderBy("TABLE_CATALOG, TABLE_SCHEM").query(connection);
    }

    @Override
    public ResultSet getTables(
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String tablePattern,
            String @Nullable [] types)
            throws SQLException {
        var listing = new Listing("""
                TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
                SELF_REFERENCING_COL_NAME REF_GENERATION""");
        for (Table table : ofTables(Table.class, "tables", catalog, schemaPattern, tablePattern)) {
            String type = table.tableType().equals("BASE TABLE") ? "TABLE" : table.tableType();
            if (types == null || Arrays.asList(types).contains(type)) {
                listing.add(table.tableCatalog(), table.tableSchema(), table.tableName(), type, table.tableComment());
            }
        }
        return listing.orderBy("TABLE_TYPE, TABLE_CAT, TABLE_SCHEM, TABLE_NAME").query(connection);
    }

    @Override
    public ResultSet getColumns(
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String tablePattern,
            @Nullable String columnPattern)
            throws SQLException {
        var listing = new Listing("""
                TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH
                #DECIMAL_DIGITS #NUM_PREC_RADIX #NULLABLE REMARKS COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB
                #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE
                #SOURCE_DATA_TYPE IS_AUTOINCREMENT IS_GENERATEDCOLUMN""");
        Map<List<String>, ColumnOptions> declared =
                ofTables(ColumnOptions.class, "column_options", catalog, schemaPattern, tablePattern).stream()
                        .collect(Collectors.toMap(ColumnOptions::key, options -> options));
        for (Table table : ofTables(Table.class, "tables", catalog, schemaPattern, tablePattern)) {
            for (TableColumn column : columnsOf(table.tableCatalog(), table.tableSchema(), table.tableName())) {
                JdbcType type = JdbcType.of(column.type());
                ColumnOptions options = declared.getOrDefault(
                        List.of(table.tableCatalog(), table.tableSchema(), table.tableName(), column.name()),
                        ColumnOptions.NONE);
                listing.add(table.tableCatalog(), table.tableSchema(), table.tableName(), column.name(), type.code())
                        .set("TYPE_NAME", column.type().name())
                        .set("COLUMN_SIZE", type.precision())
                        .set("DECIMAL_DIGITS", type.scale())
                        .set("NUM_PREC_RADIX", DECIMAL_RADIX)
                        .set("NULLABLE", column.isNullable() ? columnNullable : columnNoNulls)
                        .set("ORDINAL_POSITION", column.position())
                        .set("IS_NULLABLE", column.isNullable() ? "YES" : "NO")
                        .set("REMARKS", options.columnComment())
                        .set("COLUMN_DEF", options.columnDefault())
                        .set("IS_AUTOINCREMENT", options.isCounted() ? "YES" : "NO")
                        .set("IS_GENERATEDCOLUMN", options.isGenerated() ? "YES" : "NO");
            }
        }
        return listing.like("COLUMN_NAME", columnPattern)
                .orderBy("TABLE_CAT, TABLE_SCHEM, TABLE_NAME, ORDINAL_POSITION")
                .query(connection);
    }

    /** Functions belong to no catalog or schema, and every search includes them. */
    @Override
    public ResultSet getFunctions(
            @Nullable String catalog, @Nullable String schemaPattern, @Nullable String namePattern)
            throws SQLException {
        record Routine(String routineName, boolean returnsTable) {}
        var listing = new Listing("FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS #FUNCTION_TYPE SPECIFIC_NAME");
        for (Routine routine : matching(Routine.class, "routines", List.of("routine_name"), namePattern)) {
            int type = routine.returnsTable() ? functionReturnsTable : functionNoTable;
            listing.add(null, null, routine.routineName(), null, type, routine.routineName());
        }
        return listing.orderBy("FUNCTION_NAME, FUNCTION_TYPE").query(connection);
    }

    @Override
    public ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, @Nullable String table)
            throws SQLException {
        var listing = new Listing("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #KEY_SEQ PK_NAME");
        for (IndexColumn key : indexColumns(catalog, schema, table)) {
            if (key.isPrimary()) {
                listing.add(
                        key.tableCatalog(),
                        key.tableSchema(),
                        key.tableName(),
                        key.columnName(),
                        key.ordinalPosition(),
                        key.indexName());
            }
        }
        return listing.orderBy("COLUMN_NAME").query(connection);
    }

    @Override
    public ResultSet getBestRowIdentifier(
            @Nullable String catalog, @Nullable String schema, String table, int scope, boolean nullable)
            throws SQLException {
        var listing = new Listing(ROW_IDENTIFIERS);
        for (IndexColumn key : indexColumns(catalog, schema, table)) {
            for (TableColumn column : key.isPrimary()
                    ? columnsOf(key.tableCatalog(), key.tableSchema(), key.tableName())
                    : List.<TableColumn>of()) {
                if (column.name().equals(key.columnName())) {
                    JdbcType type = JdbcType.of(column.type());
                    listing.add(
                                    bestRowSession,
                                    column.name(),
                                    type.code(),
                                    column.type().name(),
                                    type.precision())
                            .set("DECIMAL_DIGITS", type.scale())
                            .set("PSEUDO_COLUMN", bestRowNotPseudo);
                }
            }
        }
        return listing.orderBy("COLUMN_NAME").query(connection);
    }

    @Override
    public ResultSet getIndexInfo(
            @Nullable String catalog,
            @Nullable String schema,
            @Nullable String table,
            boolean unique,
            boolean approximate)
            throws SQLException {
        var listing = new Listing("""
                TABLE_CAT TABLE_SCHEM TABLE_NAME ?NON_UNIQUE INDEX_QUALIFIER INDEX_NAME #TYPE #ORDINAL_POSITION
                COLUMN_NAME ASC_OR_DESC #CARDINALITY #PAGES FILTER_CONDITION""");
        for (IndexColumn column : indexColumns(catalog, schema, table)) {
            if (column.isUnique() || !unique) {
                listing.add(column.tableCatalog(), column.tableSchema(), column.tableName(), !column.isUnique())
                        .set("INDEX_NAME", column.indexName())
                        .set("TYPE", tableIndexOther)
                        .set("ORDINAL_POSITION", column.ordinalPosition())
                        .set("COLUMN_NAME", column.columnName());
            }
        }
        return listing.orderBy("NON_UNIQUE, INDEX_NAME, ORDINAL_POSITION").query(connection);
    }

    /** {@code schema} and {@code table} are names, and not patterns. */
    private List<IndexColumn> indexColumns(@Nullable String catalog, @Nullable String schema, @Nullable String table)
            throws SQLException {
        return ofTables(IndexColumn.class, "index_columns", catalog, patternOf(schema), patternOf(table));
    }

    private static @Nullable String patternOf(@Nullable String name) {
        return name == null ? null : name.replaceAll("[\\\\%_]", "\\\\$0");
    }

    /** Everything has a catalog and a schema, so asking for what has none is taken as not narrowing the search. */
    private static @Nullable String scope(@Nullable String pattern) {
        return pattern == null || pattern.isEmpty() ? null : pattern;
    }

    private <R extends Record> List<R> ofTables(
            Class<R> type, String source, @Nullable String catalog, @Nullable String schema, @Nullable String table)
            throws SQLException {
        List<String> columns = List.of("table_catalog", "table_schema", "table_name");
        return matching(type, source, columns, scope(catalog), scope(schema), table);
    }

    /** The rows of a table of {@code information_schema} in which each column matches its pattern. Null matches all. */
    private <R extends Record> List<R> matching(
            Class<R> type, String source, List<String> columns, @Nullable String... patterns) throws SQLException {
        List<String> tests = columns.stream()
                .map(column -> column + " ILIKE coalesce(?, '%') ESCAPE '\\'")
                .toList();
        String sql = "FROM information_schema." + source + " WHERE " + String.join(" AND ", tests);
        return connection.ask(
                session -> session.prepare(sql).execute((Object[]) patterns).toList(type));
    }

    /**
     * A table whose files are gone, or a view whose table is, has no columns, and does not hide those of the others. This
     * opens one table, where {@code information_schema.columns} would open them all.
     */
    private List<TableColumn> columnsOf(String catalog, String schema, String table) throws SQLException {
        String name = Listing.name(catalog) + "." + Listing.name(schema) + "." + Listing.name(table);
        Session session = connection.session();
        try {
            List<SqlType> types = session.sql("FROM " + name).columnTypes();
            List<Row> described = session.execute("DESCRIBE " + name).get(0).toList();
            return IntStream.range(0, Math.min(types.size(), described.size()))
                    .mapToObj(i -> new TableColumn(
                            i + 1,
                            described.get(i).value(0).toString(),
                            types.get(i),
                            "YES".equals(described.get(i).getString("null"))))
                    .toList();
        } catch (SheafException e) {
            return switch (e.kind()) {
                case FILE, NAME, INVALID, UNSUPPORTED, DATA -> List.of();
                default -> throw SqlErrors.translate(e);
            };
        }
    }
}
