package dev.sheaf.jdbc;

import dev.sheaf.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;

/** The listings that do not depend on a session's tables: the types, and those of things that Sheaf has none of. */
abstract class FixedListings extends DatabaseProperties {
    static final int DECIMAL_RADIX = 10;

    /** One type of each name. */
    private static final String TYPES = """
            BOOLEAN; TINYINT; SMALLINT; INTEGER; BIGINT; DECIMAL(38,38); REAL; DOUBLE; DATE; TIME; TIMESTAMP; TIMESTAMP_NS;
            TIMESTAMPTZ; INTERVAL; VARCHAR; JSON; BLOB; UUID; INTEGER[]; STRUCT(field INTEGER); MAP(INTEGER, INTEGER)""";

    private static final String FOREIGN_KEYS = """
            PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME
            #KEY_SEQ #UPDATE_RULE #DELETE_RULE FK_NAME PK_NAME #DEFERRABILITY""";

    static final String ROW_IDENTIFIERS =
            "#SCOPE COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS #PSEUDO_COLUMN";

    private ResultSet empty(String columns) throws SQLException {
        return new Listing(columns).query(getConnection());
    }

    @Override
    public ResultSet getTypeInfo() throws SQLException {
        var listing = new Listing("""
                TYPE_NAME #DATA_TYPE #PRECISION LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS #NULLABLE ?CASE_SENSITIVE
                #SEARCHABLE ?UNSIGNED_ATTRIBUTE ?FIXED_PREC_SCALE ?AUTO_INCREMENT LOCAL_TYPE_NAME #MINIMUM_SCALE
                #MAXIMUM_SCALE #SQL_DATA_TYPE #SQL_DATETIME_SUB #NUM_PREC_RADIX""");
        for (String text : TYPES.split(";", -1)) {
            SqlType type = SqlType.of(text);
            JdbcType jdbc = JdbcType.of(type);
            boolean isText = jdbc.code() == Types.VARCHAR;
            boolean isDecimal = jdbc.code() == Types.DECIMAL;
            listing.add(type.name(), jdbc.code(), jdbc.precision())
                    .set("NULLABLE", typeNullable)
                    .set("CASE_SENSITIVE", jdbc.isCaseSensitive())
                    .set("SEARCHABLE", isText ? typeSearchable : typePredBasic)
                    .set("UNSIGNED_ATTRIBUTE", false)
                    .set("FIXED_PREC_SCALE", isDecimal)
                    .set("AUTO_INCREMENT", false)
                    .set("MINIMUM_SCALE", isDecimal ? 0 : jdbc.scale())
                    .set("MAXIMUM_SCALE", jdbc.scale())
                    .set("NUM_PREC_RADIX", DECIMAL_RADIX);
            if (isDecimal) {
                listing.set("CREATE_PARAMS", "precision,scale");
            } else if (!type.isNumeric() && !jdbc.isNested() && jdbc.code() != Types.BOOLEAN) {
                listing.set("LITERAL_PREFIX", isText ? "'" : type + " '").set("LITERAL_SUFFIX", "'");
            }
        }
        return listing.orderBy("DATA_TYPE, TYPE_NAME").query(getConnection());
    }

    @Override
    public ResultSet getProcedures(String catalog, String schemaPattern, String procedureNamePattern)
            throws SQLException {
        return empty("""
                PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED_1 RESERVED_2 RESERVED_3 REMARKS
                #PROCEDURE_TYPE SPECIFIC_NAME""");
    }

    @Override
    public ResultSet getProcedureColumns(
            String catalog, String schemaPattern, String procedureNamePattern, String columnNamePattern)
            throws SQLException {
        return empty("""
                PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME #COLUMN_TYPE #DATA_TYPE TYPE_NAME
                #PRECISION #LENGTH #SCALE #RADIX #NULLABLE REMARKS COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB
                #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME""");
    }

    @Override
    public ResultSet getColumnPrivileges(String catalog, String schema, String table, String columnNamePattern)
            throws SQLException {
        return empty("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE");
    }

    @Override
    public ResultSet getTablePrivileges(String catalog, String schemaPattern, String tableNamePattern)
            throws SQLException {
        return empty("TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE");
    }

    @Override
    public ResultSet getVersionColumns(String catalog, String schema, String table) throws SQLException {
        return empty(ROW_IDENTIFIERS);
    }

    @Override
    public ResultSet getImportedKeys(String catalog, String schema, String table) throws SQLException {
        return empty(FOREIGN_KEYS);
    }

    @Override
    public ResultSet getExportedKeys(String catalog, String schema, String table) throws SQLException {
        return empty(FOREIGN_KEYS);
    }

    @Override
    public ResultSet getCrossReference(
            String parentCatalog,
            String parentSchema,
            String parentTable,
            String foreignCatalog,
            String foreignSchema,
            String foreignTable)
            throws SQLException {
        return empty(FOREIGN_KEYS);
    }

    @Override
    public ResultSet getUDTs(String catalog, String schemaPattern, String typeNamePattern, int[] types)
            throws SQLException {
        return empty("TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME #DATA_TYPE REMARKS #BASE_TYPE");
    }

    @Override
    public ResultSet getSuperTypes(String catalog, String schemaPattern, String typeNamePattern) throws SQLException {
        return empty("TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME");
    }

    @Override
    public ResultSet getSuperTables(String catalog, String schemaPattern, String tableNamePattern) throws SQLException {
        return empty("TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME");
    }

    @Override
    public ResultSet getAttributes(
            String catalog, String schemaPattern, String typeNamePattern, String attributeNamePattern)
            throws SQLException {
        return empty("""
                TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME #DATA_TYPE ATTR_TYPE_NAME #ATTR_SIZE #DECIMAL_DIGITS
                #NUM_PREC_RADIX #NULLABLE REMARKS ATTR_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH
                #ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE""");
    }

    @Override
    public ResultSet getClientInfoProperties() throws SQLException {
        return empty("NAME #MAX_LEN DEFAULT_VALUE DESCRIPTION");
    }

    @Override
    public ResultSet getPseudoColumns(
            String catalog, String schemaPattern, String tableNamePattern, String columnNamePattern)
            throws SQLException {
        return empty("""
                TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #DATA_TYPE #COLUMN_SIZE #DECIMAL_DIGITS
                #NUM_PREC_RADIX COLUMN_USAGE REMARKS #CHAR_OCTET_LENGTH IS_NULLABLE""");
    }
}
