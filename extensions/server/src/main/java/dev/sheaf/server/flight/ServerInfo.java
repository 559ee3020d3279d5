package dev.sheaf.server.flight;

import static org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedElementActions.SQL_ELEMENT_IN_INDEX_DEFINITIONS;

import dev.sheaf.server.access.Role;
import java.sql.DatabaseMetaData;
import java.sql.Types;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.SqlInfoBuilder;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlNullOrdering;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlOuterJoinsSupportLevel;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedCaseSensitivity;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedGroupBy;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedResultSetType;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedSubqueries;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedTransaction;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedUnions;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlTransactionIsolationLevel;
import org.apache.arrow.flight.sql.impl.FlightSql.SupportedAnsi92SqlGrammarLevel;
import org.apache.arrow.flight.sql.impl.FlightSql.SupportedSqlGrammar;

/** What the server tells drivers of itself and of its SQL. The JDBC driver fails on a fact that is missing. */
final class ServerInfo {
    private static final String VERSION = "0.1.0";
    private static final String ARROW_FORMAT_VERSION = "1.5";
    private static final int NO_LIMIT = 0;

    /** The protocol has the codes of JDBC and ODBC. */
    private record Type(String name, int code, int size, String literalPrefix) {}

    private static final List<Type> TYPES = List.of(
            new Type("BOOLEAN", Types.BIT, 1, ""),
            new Type("TINYINT", Types.TINYINT, 3, ""),
            new Type("SMALLINT", Types.SMALLINT, 5, ""),
            new Type("INTEGER", Types.INTEGER, 10, ""),
            new Type("BIGINT", Types.BIGINT, 19, ""),
            new Type("DECIMAL", Types.DECIMAL, 38, ""),
            new Type("REAL", Types.REAL, 9, ""),
            new Type("DOUBLE", Types.DOUBLE, 17, ""),
            new Type("VARCHAR", Types.VARCHAR, Integer.MAX_VALUE, "'"),
            new Type("BLOB", Types.VARBINARY, Integer.MAX_VALUE, "BLOB '"),
            new Type("UUID", Types.BINARY, 16, "UUID '"),
            new Type("DATE", Types.DATE, 10, "DATE '"),
            new Type("TIME", Types.TIME, 15, "TIME '"),
            new Type("TIMESTAMP", Types.TIMESTAMP, 26, "TIMESTAMP '"),
            new Type("TIMESTAMPTZ", Types.TIMESTAMP, 29, "TIMESTAMPTZ '"));

    private ServerInfo() {}

    static Stream<Map<String, Object>> types() {
        return TYPES.stream().sorted(Comparator.comparingInt(Type::code)).map(ServerInfo::describe);
    }

    private static Map<String, Object> describe(Type type) {
        var row = new HashMap<String, Object>(Map.of(
                "type_name", type.name,
                "data_type", type.code,
                "sql_data_type", type.code,
                "column_size", type.size,
                "nullable", DatabaseMetaData.typeNullable,
                "case_sensitive", type.code == Types.VARCHAR,
                "searchable", DatabaseMetaData.typeSearchable,
                "fixed_prec_scale", type.code == Types.DECIMAL));
        if (!type.literalPrefix.isEmpty()) {
            row.putAll(Map.of("literal_prefix", type.literalPrefix, "literal_suffix", "'"));
        }
        return row;
    }

    /** Whether {@link #facts} has this one, without which it fails. Arrow's builder cannot hold those of concurrency. */
    static boolean knows(int code) {
        SqlInfo fact = SqlInfo.forNumber(code);
        return fact != null && !fact.name().startsWith("SQL_SUPPORTED_CONCURRENCIES");
    }

    static SqlInfoBuilder facts(Role role) {
        SqlInfoBuilder server = new SqlInfoBuilder()
                .withFlightSqlServerName("Sheaf")
                .withFlightSqlServerVersion(VERSION)
                .withFlightSqlServerArrowVersion(ARROW_FORMAT_VERSION)
                .withFlightSqlServerReadOnly(role == Role.READER)
                .withFlightSqlServerSql(true)
                .withFlightSqlServerSubstrait(false)
                .withFlightSqlServerSubstraitMinVersion("")
                .withFlightSqlServerSubstraitMaxVersion("")
                .withFlightSqlServerStatementTimeout(NO_LIMIT)
                .withFlightSqlServerTransactionTimeout(NO_LIMIT)
                .withFlightSqlServerTransaction(SqlSupportedTransaction.SQL_SUPPORTED_TRANSACTION_TRANSACTION)
                .withFlightSqlServerCancel(true)
                .withFlightSqlServerBulkIngestion(true)
                .withFlightSqlServerBulkIngestionTransaction(true);
        return withoutLimits(withTransactions(withGrammar(withNames(server))));
    }

    /** The lists of functions are those of JDBC's escapes, which nothing on this path translates. */
    private static SqlInfoBuilder withNames(SqlInfoBuilder facts) {
        return facts.withSqlIdentifierQuoteChar("\"")
                .withSqlSearchStringEscape("\\")
                .withSqlExtraNameCharacters("")
                .withSqlIdentifierCase(SqlSupportedCaseSensitivity.SQL_CASE_SENSITIVITY_CASE_INSENSITIVE)
                .withSqlQuotedIdentifierCase(SqlSupportedCaseSensitivity.SQL_CASE_SENSITIVITY_CASE_INSENSITIVE)
                .withSqlCatalogTerm("catalog")
                .withSqlSchemaTerm("schema")
                .withSqlProcedureTerm("procedure")
                .withSqlCatalogAtStart(true)
                .withSqlKeywords(new String[] {"ILIKE", "LIMIT", "OFFSET", "QUALIFY"})
                .withSqlNumericFunctions(new String[0])
                .withSqlStringFunctions(new String[0])
                .withSqlSystemFunctions(new String[0])
                .withSqlDatetimeFunctions(new String[0])
                .withSqlSupportsConvert(Map.of());
    }

    private static SqlInfoBuilder withGrammar(SqlInfoBuilder facts) {
        return facts.withSqlDdlCatalog(false)
                .withSqlDdlSchema(true)
                .withSqlDdlTable(true)
                .withSqlAllTablesAreSelectable(true)
                .withSqlNullOrdering(SqlNullOrdering.SQL_NULLS_SORTED_HIGH)
                .withSqlNullPlusNullIsNull(true)
                .withSqlSupportsColumnAliasing(true)
                .withSqlSupportsTableCorrelationNames(true)
                .withSqlSupportsDifferentTableCorrelationNames(false)
                .withSqlSupportsExpressionsInOrderBy(true)
                .withSqlSupportsOrderByUnrelated(true)
                .withSqlSupportsLikeEscapeClause(true)
                .withSqlSupportsNonNullableColumns(true)
                .withSqlSupportsIntegrityEnhancementFacility(false)
                .withSqlSupportedGroupBy(
                        SqlSupportedGroupBy.SQL_GROUP_BY_UNRELATED, SqlSupportedGroupBy.SQL_GROUP_BY_BEYOND_SELECT)
                .withSqlSupportedGrammar(SupportedSqlGrammar.SQL_MINIMUM_GRAMMAR)
                .withSqlAnsi92SupportedLevel(SupportedAnsi92SqlGrammarLevel.ANSI92_ENTRY_SQL)
                .withSqlOuterJoinSupportLevel(
                        SqlOuterJoinsSupportLevel.SQL_LIMITED_OUTER_JOINS,
                        SqlOuterJoinsSupportLevel.SQL_FULL_OUTER_JOINS)
                .withSqlSubQueriesSupported(
                        SqlSupportedSubqueries.SQL_SUBQUERIES_IN_COMPARISONS,
                        SqlSupportedSubqueries.SQL_SUBQUERIES_IN_EXISTS,
                        SqlSupportedSubqueries.SQL_SUBQUERIES_IN_INS,
                        SqlSupportedSubqueries.SQL_SUBQUERIES_IN_QUANTIFIEDS)
                .withSqlCorrelatedSubqueriesSupported(true)
                .withSqlSupportedUnions(SqlSupportedUnions.SQL_UNION, SqlSupportedUnions.SQL_UNION_ALL)
                .withSqlSchemasSupportedActions(SQL_ELEMENT_IN_INDEX_DEFINITIONS)
                .withSqlCatalogsSupportedActions(SQL_ELEMENT_IN_INDEX_DEFINITIONS)
                .withSqlSupportedPositionedCommands()
                .withSqlSelectForUpdateSupported(false)
                .withSqlStoredProceduresSupported(false)
                .withSqlStoredFunctionsUsingCallSyntaxSupported(false)
                .withSqlNamedParametersSupported(false)
                .withSqlLocatorsUpdateCopy(false)
                .withSqlBatchUpdatesSupported(true)
                .withSqlSupportedResultSetTypes(SqlSupportedResultSetType.SQL_RESULT_SET_TYPE_FORWARD_ONLY);
    }

    private static SqlInfoBuilder withTransactions(SqlInfoBuilder facts) {
        return facts.withSqlTransactionsSupported(true)
                .withSqlDefaultTransactionIsolation(SqlTransactionIsolationLevel.SQL_TRANSACTION_REPEATABLE_READ_VALUE)
                .withSqlSupportedTransactionsIsolationLevels(
                        SqlTransactionIsolationLevel.SQL_TRANSACTION_REPEATABLE_READ)
                .withSqlDataDefinitionCausesTransactionCommit(false)
                .withSqlDataDefinitionsInTransactionsIgnored(false)
                .withSqlSavepointsSupported(false);
    }

    private static SqlInfoBuilder withoutLimits(SqlInfoBuilder facts) {
        return facts.withSqlMaxBinaryLiteralLength(NO_LIMIT)
                .withSqlMaxCharLiteralLength(NO_LIMIT)
                .withSqlMaxColumnNameLength(NO_LIMIT)
                .withSqlMaxColumnsInGroupBy(NO_LIMIT)
                .withSqlMaxColumnsInIndex(NO_LIMIT)
                .withSqlMaxColumnsInOrderBy(NO_LIMIT)
                .withSqlMaxColumnsInSelect(NO_LIMIT)
                .withSqlMaxColumnsInTable(NO_LIMIT)
                .withSqlMaxConnections(NO_LIMIT)
                .withSqlMaxCursorNameLength(NO_LIMIT)
                .withSqlMaxIndexLength(NO_LIMIT)
                .withSqlDbSchemaNameLength(NO_LIMIT)
                .withSqlMaxProcedureNameLength(NO_LIMIT)
                .withSqlMaxCatalogNameLength(NO_LIMIT)
                .withSqlMaxRowSize(NO_LIMIT)
                .withSqlMaxRowSizeIncludesBlobs(true)
                .withSqlMaxStatementLength(NO_LIMIT)
                .withSqlMaxStatements(NO_LIMIT)
                .withSqlMaxTableNameLength(NO_LIMIT)
                .withSqlMaxTablesInSelect(NO_LIMIT)
                .withSqlMaxUsernameLength(NO_LIMIT);
    }
}
