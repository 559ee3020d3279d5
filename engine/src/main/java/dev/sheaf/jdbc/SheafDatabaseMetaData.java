package dev.sheaf.jdbc;

import dev.sheaf.engine.Database;
import dev.sheaf.engine.Query;
import dev.sheaf.engine.catalog.CatalogEntry;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists a session's tables and their columns. There are no catalogs, schemas or keys. */
final class SheafDatabaseMetaData extends DatabaseProperties {
    private static final String TABLE = "TABLE";
    private static final String VIEW = "VIEW";
    private static final int DECIMAL_RADIX = 10;

    private final SheafConnection connection;
    private final Database database;

    SheafDatabaseMetaData(SheafConnection connection, Database database) {
        this.connection = connection;
        this.database = database;
    }

    @Override
    public Connection getConnection() {
        return connection;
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
    public ResultSet getCatalogs() throws SQLException {
        return new Listing("TABLE_CAT").query(connection);
    }

    @Override
    public ResultSet getSchemas() throws SQLException {
        return new Listing("TABLE_SCHEM TABLE_CATALOG").query(connection);
    }

    @Override
    public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern) throws SQLException {
        return getSchemas();
    }

    @Override
    public ResultSet getTableTypes() throws SQLException {
        return new Listing("TABLE_TYPE").add(TABLE).add(VIEW).query(connection);
    }

    @Override
    public ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, String table)
            throws SQLException {
        return new Listing("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #KEY_SEQ PK_NAME").query(connection);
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
        for (CatalogEntry entry : database.catalogEntries()) {
            String type = entry.isView() ? VIEW : TABLE;
            if (types == null || Arrays.asList(types).contains(type)) {
                listing.add(null, null, entry.name(), type);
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
                addColumns(listing, tables.getString("TABLE_NAME"));
            }
        }
        return listing.like("COLUMN_NAME", columnPattern)
                .orderBy("TABLE_NAME, ORDINAL_POSITION")
                .query(connection);
    }

    private void addColumns(Listing listing, String table) throws SQLException {
        List<Field> fields;
        try {
            fields = database.describe(Query.table(table));
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            JdbcType type = JdbcType.of(field.type());
            listing.add(
                            null,
                            null,
                            table,
                            field.name(),
                            type.code(),
                            field.type().kind().name(),
                            type.precision())
                    .set("DECIMAL_DIGITS", type.scale())
                    .set("NUM_PREC_RADIX", DECIMAL_RADIX)
                    .set("NULLABLE", columnNullableUnknown)
                    .set("ORDINAL_POSITION", i + 1)
                    .set("IS_NULLABLE", "")
                    .set("IS_AUTOINCREMENT", "NO")
                    .set("IS_GENERATEDCOLUMN", "NO");
        }
    }
}
