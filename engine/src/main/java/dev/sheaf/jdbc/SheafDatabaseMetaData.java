package dev.sheaf.jdbc;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.logical.statement.Statement.Index;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists a session's tables with their columns and keys, and its functions. None has a catalog or a schema. */
final class SheafDatabaseMetaData extends FixedListings {
    private static final String TABLE = "TABLE";
    private static final String VIEW = "VIEW";

    private final SheafConnection connection;
    private final ClientContext database;

    SheafDatabaseMetaData(SheafConnection connection, ClientContext database) {
        this.connection = connection;
        this.database = database;
    }

    @Override
    public Connection getConnection() {
        return connection;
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
        return level == Connection.TRANSACTION_NONE;
    }

    @Override
    public ResultSet getTableTypes() throws SQLException {
        return new Listing("TABLE_TYPE").add(TABLE).add(VIEW).query(connection);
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
        for (CatalogEntry entry : entries(catalog, schemaPattern)) {
            String type = entry.kind() == Statement.Kind.VIEW ? VIEW : TABLE;
            if (types == null || Arrays.asList(types).contains(type)) {
                listing.add(null, null, entry.name().name(), type);
            }
        }
        return listing.like("TABLE_NAME", tablePattern)
                .orderBy("TABLE_TYPE, TABLE_NAME")
                .query(connection);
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
        try (ResultSet tables = getTables(catalog, schemaPattern, tablePattern, null)) {
            while (tables.next()) {
                for (CatalogEntry table : named(catalog, schemaPattern, tables.getString("TABLE_NAME"))) {
                    addColumns(listing, table);
                }
            }
        }
        return listing.like("COLUMN_NAME", columnPattern)
                .orderBy("TABLE_NAME, ORDINAL_POSITION")
                .query(connection);
    }

    @Override
    public ResultSet getFunctions(
            @Nullable String catalog, @Nullable String schemaPattern, @Nullable String namePattern)
            throws SQLException {
        var listing = new Listing("FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS #FUNCTION_TYPE SPECIFIC_NAME");
        if (admitsUnqualified(catalog, schemaPattern)) {
            database.functions().names().stream()
                    .filter(name -> Character.isJavaIdentifierStart(name.charAt(0)))
                    .distinct()
                    .forEach(name -> listing.add(null, null, name, null, functionNoTable, name));
            database.tableFunctionNames()
                    .forEach(name -> listing.add(null, null, name, null, functionReturnsTable, name));
        }
        return listing.like("FUNCTION_NAME", namePattern)
                .orderBy("FUNCTION_NAME, FUNCTION_TYPE")
                .query(connection);
    }

    @Override
    public ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, String table)
            throws SQLException {
        var listing = new Listing("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #KEY_SEQ PK_NAME");
        for (CatalogEntry entry : named(catalog, schema, table)) {
            List<String> key = primaryKey(entry);
            key.forEach(column -> listing.add(null, null, entry.name().name(), column, key.indexOf(column) + 1));
        }
        return listing.orderBy("COLUMN_NAME").query(connection);
    }

    @Override
    public ResultSet getBestRowIdentifier(
            @Nullable String catalog, @Nullable String schema, String table, int scope, boolean nullable)
            throws SQLException {
        var listing = new Listing(ROW_IDENTIFIERS);
        for (CatalogEntry entry : named(catalog, schema, table)) {
            for (Field field : fieldsOf(entry.name().name())) {
                if (primaryKey(entry).contains(field.name())) {
                    JdbcType type = JdbcType.of(field.type());
                    listing.add(
                                    bestRowSession,
                                    field.name(),
                                    type.code(),
                                    field.type().kind().name(),
                                    type.precision())
                            .set("DECIMAL_DIGITS", type.scale())
                            .set("PSEUDO_COLUMN", bestRowNotPseudo);
                }
            }
        }
        return listing.query(connection);
    }

    private static List<String> primaryKey(CatalogEntry table) {
        return table.indexes().stream()
                .filter(Index::primary)
                .flatMap(key -> key.columns().stream())
                .toList();
    }

    @Override
    public ResultSet getIndexInfo(
            @Nullable String catalog, @Nullable String schema, String table, boolean unique, boolean approximate)
            throws SQLException {
        var listing = new Listing("""
                TABLE_CAT TABLE_SCHEM TABLE_NAME ?NON_UNIQUE INDEX_QUALIFIER INDEX_NAME #TYPE #ORDINAL_POSITION
                COLUMN_NAME ASC_OR_DESC #CARDINALITY #PAGES FILTER_CONDITION""");
        for (CatalogEntry entry : named(catalog, schema, table)) {
            entry.indexes().stream()
                    .filter(index -> index.unique() || !unique)
                    .forEach(index -> addIndex(listing, entry.name().name(), index));
        }
        return listing.orderBy("NON_UNIQUE, INDEX_NAME, ORDINAL_POSITION").query(connection);
    }

    /** Clients tell indexes apart by name, so a key gets one in PostgreSQL's style. */
    private static void addIndex(Listing listing, String table, Index index) {
        String name = index.name().isEmpty() ? table + "_" + String.join("_", index.columns()) + "_key" : index.name();
        for (String column : index.columns()) {
            int position = index.columns().indexOf(column) + 1;
            listing.add(null, null, table, !index.unique(), null, name, tableIndexOther, position, column);
        }
    }

    private List<CatalogEntry> named(@Nullable String catalog, @Nullable String schema, String table) {
        return entries(catalog, schema).stream()
                .filter(entry -> entry.name().name().equalsIgnoreCase(table))
                .toList();
    }

    private List<CatalogEntry> entries(@Nullable String catalog, @Nullable String schemaPattern) {
        return admitsUnqualified(catalog, schemaPattern) ? database.catalogEntries() : List.of();
    }

    /** Whether a search includes what has no catalog and no schema. Some clients give a pattern for the catalog too. */
    private static boolean admitsUnqualified(@Nullable String catalog, @Nullable String schemaPattern) {
        return (catalog == null || catalog.matches("%*")) && (schemaPattern == null || schemaPattern.matches("%*"));
    }

    /** A table whose files are gone, or a view whose table is, has no columns, and does not hide those of the others. */
    private List<Field> fieldsOf(String table) throws SQLException {
        try {
            return database.describe(Query.table(table));
        } catch (SheafException e) {
            if (e.kind() == ErrorKind.FILE || e.kind() == ErrorKind.NAME) {
                return List.of();
            }
            throw SqlErrors.translate(e);
        }
    }

    private void addColumns(Listing listing, CatalogEntry table) throws SQLException {
        List<Field> fields = fieldsOf(table.name().name());
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            JdbcType type = JdbcType.of(field.type());
            boolean isNotNull = table.constraints(field.name()).contains(ColumnConstraint.NOT_NULL);
            listing.add(
                            null,
                            null,
                            table.name().name(),
                            field.name(),
                            type.code(),
                            field.type().kind().name(),
                            type.precision())
                    .set("DECIMAL_DIGITS", type.scale())
                    .set("NUM_PREC_RADIX", DECIMAL_RADIX)
                    .set("NULLABLE", isNotNull ? columnNoNulls : columnNullable)
                    .set("ORDINAL_POSITION", i + 1)
                    .set("IS_NULLABLE", isNotNull ? "NO" : "YES")
                    .set("IS_AUTOINCREMENT", "NO")
                    .set("IS_GENERATEDCOLUMN", "NO");
        }
    }
}
