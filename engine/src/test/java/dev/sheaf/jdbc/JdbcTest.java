package dev.sheaf.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcTest extends ConnectionFixture {
    private static final String ENDLESS = "SELECT sum(i % 7) AS n FROM generate_series(1, 1000000000000000) AS s(i)";

    @Test
    void eachConnectionIsAFreshSession() throws SQLException {
        statement.execute("CREATE TABLE t (i INTEGER)");
        try (Connection other = DriverManager.getConnection("jdbc:sheaf:", "someone", "")) {
            assertThatThrownBy(() -> other.createStatement().execute("SELECT * FROM t"))
                    .isInstanceOf(SQLSyntaxErrorException.class);
        }
    }

    @Test
    void refusesAnotherDriversUrlAndABadSetting() {
        var properties = new Properties();
        properties.setProperty("threads", "none");
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:sheaf:", properties))
                .hasMessageContaining("threads");
        for (String rest : List.of(":memory:", "//host/db", "file:db", "~/db", "threads=2", "db;threads=2", "mem:")) {
            assertThatThrownBy(() -> DriverManager.getConnection("jdbc:sheaf:" + rest))
                    .hasMessageContaining("jdbc:sheaf:PATH");
        }
    }

    @Test
    void walksAScriptWithGetMoreResults() throws SQLException {
        assertThat(
                        statement.execute(
                                "CREATE TABLE t (i INTEGER); INSERT INTO t VALUES (1), (2); SELECT max(i) AS m FROM t; SELECT 7 AS m"))
                .isFalse();
        assertThat(statement.getUpdateCount()).isZero();
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(2);

        assertThat(statement.getMoreResults()).isTrue();
        ResultSet first = statement.getResultSet();
        assertThat(texts(first, "m")).containsExactly("2");
        assertThat(statement.getMoreResults()).isTrue();
        assertThat(first.isClosed()).isTrue();
        assertThat(texts(statement.getResultSet(), "M")).containsExactly("7");

        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
    }

    @Test
    void statementsAfterAQueryRunEvenIfNobodyAsksForTheirResults() throws SQLException {
        statement.execute("SELECT 1; CREATE TABLE t AS SELECT 5 AS i");
        assertThat(firstRow("SELECT i FROM t").getInt(1)).isEqualTo(5);
    }

    @Test
    void aFailedQueryThrowsWhenReachedAndLeavesTheRest() throws SQLException {
        assertThat(statement.execute("SELECT 1; SELECT absent; SELECT 3 AS n")).isTrue();
        assertThatThrownBy(statement::getMoreResults)
                .isInstanceOf(SQLSyntaxErrorException.class)
                .hasMessageContaining("absent");
        assertThat(statement.getMoreResults()).isTrue();
        assertThat(texts(statement.getResultSet(), "n")).containsExactly("3");
    }

    @Test
    void executeUpdateAndExecuteQueryRefuseTheOtherKind() throws SQLException {
        assertThat(statement.executeUpdate("CREATE TABLE t AS VALUES (1), (2); INSERT INTO t VALUES (3)"))
                .isEqualTo(3);
        assertThatThrownBy(() -> statement.executeUpdate("SELECT 1")).hasMessageContaining("no update count");
        assertThatThrownBy(() -> statement.executeQuery("SET threads = 1")).hasMessageContaining("not a query");
    }

    @Test
    void getObjectGivesTheClassThatTheMetadataNames() throws SQLException {
        ResultSet row = firstRow("""
                SELECT true, 1::SMALLINT, 2, 3::BIGINT, 4.50, 5.5::REAL, 6.5::DOUBLE, 'x', 'a'::BLOB, DATE '2024-02-29',
                  TIME '01:02:03.000004', TIMESTAMP '2024-01-01 10:00:00.5', TIMESTAMPTZ '2024-01-01 01:00:00+01',
                  INTERVAL '2 days'""");
        var values = new ArrayList<Object>();
        for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            values.add(row.getObject(column));
            assertThat(values.getLast().getClass().getName())
                    .isEqualTo(row.getMetaData().getColumnClassName(column));
        }
        assertThat(values)
                .containsExactly(
                        true,
                        (short) 1,
                        2,
                        3L,
                        new BigDecimal("4.50"),
                        5.5f,
                        6.5,
                        "x",
                        new byte[] {'a'},
                        Date.valueOf("2024-02-29"),
                        LocalTime.parse("01:02:03.000004"),
                        Timestamp.valueOf("2024-01-01 10:00:00.5"),
                        OffsetDateTime.parse("2024-01-01T00:00Z"),
                        "2 days");
    }

    @Test
    void aDateThatTheOldCalendarLacksIsNotShifted() throws SQLException {
        assertThat(firstRow("SELECT DATE '1582-10-10'").getObject(1)).isEqualTo(LocalDate.of(1582, 10, 10));
    }

    @Test
    void aCalendarPlacesOnlyTimestampsThatHaveNoZone() throws SQLException {
        Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
        ResultSet row = firstRow("SELECT TIMESTAMP '2024-01-01 09:00:00', TIMESTAMPTZ '2024-01-01 00:00:00+00'");
        Instant midnight = Instant.parse("2024-01-01T00:00:00Z");
        assertThat(row.getTimestamp(1, tokyo).toInstant()).isEqualTo(midnight);
        assertThat(row.getTimestamp(2, tokyo).toInstant()).isEqualTo(midnight);
    }

    @Test
    void gettersConvertOrRefuse() throws SQLException {
        ResultSet row = firstRow("SELECT NULL::INTEGER AS absent, '12' AS text, 3000000000 AS large");
        assertThat(row.getInt("absent")).isZero();
        assertThat(row.wasNull()).isTrue();
        assertThat(row.getLong("text")).isEqualTo(12);
        assertThat(row.wasNull()).isFalse();
        assertThatThrownBy(() -> row.getInt("large")).isInstanceOf(SQLDataException.class);
        assertThatThrownBy(() -> row.getInt(4)).hasMessageContaining("columns 1 to 3");
        assertThat(row.next()).isFalse();
        assertThatThrownBy(() -> row.getInt(1)).hasMessageContaining("not on a row");
    }

    @Test
    void describesColumnsOfAnEmptyResult() throws SQLException {
        ResultSetMetaData columns = statement
                .executeQuery("SELECT 1::DECIMAL(9,3) AS price WHERE false")
                .getMetaData();
        assertThat(columns.getColumnLabel(1)).isEqualTo("price");
        assertThat(columns.getColumnType(1)).isEqualTo(Types.DECIMAL);
        assertThat(columns.getPrecision(1)).isEqualTo(9);
        assertThat(columns.getScale(1)).isEqualTo(3);
    }

    @Test
    void maxRowsEndsAnEndlessResult() throws SQLException {
        statement.setMaxRows(3);
        assertThat(texts(statement.executeQuery("SELECT i FROM generate_series(1, 1000000000000) AS s(i)"), "i"))
                .hasSize(3);
    }

    @Test
    void aTimeoutLeavesTheStatementUsable() throws SQLException {
        statement.setQueryTimeout(1);
        assertThatThrownBy(() -> statement.execute(ENDLESS)).isInstanceOf(SQLTimeoutException.class);
        assertThat(firstRow("SELECT 1").getInt(1)).isEqualTo(1);
    }

    @Test
    void aTimeoutSparesTheSlowReaderOfAFinishedQueryButNoEndlessOne() throws Exception {
        statement.setQueryTimeout(2);
        ResultSet finished = firstRow("SELECT i FROM range(3) AS r(i)");
        try (Statement other = connection.createStatement()) {
            other.setQueryTimeout(2);
            ResultSet endless = other.executeQuery("FROM range(1000000000000000)");
            assertThatThrownBy(() -> {
                        while (endless.next()) {
                            Thread.sleep(10);
                        }
                    })
                    .isInstanceOf(SQLTimeoutException.class);
        }
        assertThat(texts(finished, "i")).containsExactly("1", "2");
    }

    @Test
    void asksForKeysAndGetsNone() throws SQLException {
        statement.execute("CREATE TABLE t (i INT)", Statement.NO_GENERATED_KEYS);
        assertThat(statement.executeUpdate("INSERT INTO t VALUES (1)", Statement.RETURN_GENERATED_KEYS))
                .isOne();
        assertThat(statement.getGeneratedKeys().next()).isFalse();
        assertThat(connection
                        .prepareStatement("INSERT INTO t VALUES (2)", new String[] {"i"})
                        .executeUpdate())
                .isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INSERT INTO t VALUES (1, 'b')          | 23505 | SQLIntegrityConstraintViolationException
            UPDATE t SET name = NULL               | 23502 | SQLIntegrityConstraintViolationException
            SELECT 1 / (id - 1) FROM t             | 22012 | SQLDataException
            SELECT id + 2147483647 FROM t          | 22003 | SQLDataException
            SELECT (id * 1000)::TINYINT FROM t     | 22003 | SQLDataException
            SELECT name::INT FROM t                | 22P02 | SQLDataException
            SELECT name::DATE FROM t               | 22007 | SQLDataException
            SELECT (FROM range(2))                 | 21000 | SQLDataException
            SELEC 1                                | 42601 | SQLSyntaxErrorException
            FROM absent                            | 42P01 | SQLSyntaxErrorException
            DROP TABLE absent                      | 42P01 | SQLSyntaxErrorException
            DELETE FROM absent                     | 42P01 | SQLSyntaxErrorException
            FROM absent.t                          | 3F000 | SQLSyntaxErrorException
            SELECT absent FROM t                   | 42703 | SQLSyntaxErrorException
            UPDATE t SET absent = 1                | 42703 | SQLSyntaxErrorException
            INSERT INTO t (absent) VALUES (1)      | 42703 | SQLSyntaxErrorException
            SELECT id FROM t, t AS u               | 42702 | SQLSyntaxErrorException
            SELECT absent(1)                       | 42883 | SQLSyntaxErrorException
            CREATE TABLE t (i INT)                 | 42P07 | SQLSyntaxErrorException
            BEGIN READ ONLY; DELETE FROM t         | 25006 | SQLException
            FROM 'absent.parquet'                  | 58030 | SQLException
            SET memory_limit = '1MB'; CREATE TABLE u AS SELECT random() FROM range(9000000) | 53200 | SQLException
            """)
    void aFailureHasPostgresStateAndJdbcsClass(String sql, String state, String type) throws SQLException {
        statement.execute("CREATE TABLE t (id INT PRIMARY KEY, name TEXT NOT NULL); INSERT INTO t VALUES (1, 'a')");
        SQLException error = catchThrowableOfType(SQLException.class, () -> statement.execute(sql));
        assertThat(error.getSQLState()).as(error.getMessage()).isEqualTo(state);
        assertThat(error.getClass().getSimpleName()).isEqualTo(type);
    }

    @Test
    void cancelStopsAWriteFromAnotherThread() throws Exception {
        var write = new FutureTask<>(() -> statement.execute("CREATE TABLE t AS " + ENDLESS));
        Thread writer = Thread.ofPlatform().start(write);
        while (!writer.join(Duration.ofMillis(50))) {
            statement.cancel();
        }
        assertThatThrownBy(write::get).cause().isInstanceOf(SQLException.class).hasMessageContaining("cancelled");
        assertThat(statement.execute("CREATE TABLE t (i INTEGER)")).isFalse();
    }

    @Test
    void listsTablesAndColumns() throws SQLException {
        statement.execute(
                "CREATE TABLE a_b (id INTEGER, \"it's\" DECIMAL(5,2)); CREATE VIEW axb AS SELECT 'x' AS name");
        DatabaseMetaData metaData = connection.getMetaData();

        assertThat(texts(metaData.getTables(null, null, "%", null), "TABLE_TYPE"))
                .containsExactly("TABLE", "VIEW");
        assertThat(texts(metaData.getTables(null, null, null, new String[] {"VIEW"}), "TABLE_NAME"))
                .containsExactly("axb");
        assertThat(texts(metaData.getColumns(null, null, "a\\_b", null), "COLUMN_NAME"))
                .containsExactly("id", "it's");
        assertThat(texts(metaData.getColumns(null, null, "a_b", "%"), "TYPE_NAME"))
                .containsExactly("INTEGER", "DECIMAL", "VARCHAR");
    }

    @Test
    void saysWhatItDoesNotSupport() {
        assertThatThrownBy(() -> connection.setSavepoint())
                .isInstanceOf(SQLFeatureNotSupportedException.class)
                .hasMessageContaining("setSavepoint");
        assertThatThrownBy(() -> firstRow("SELECT 1").previous())
                .isInstanceOf(SQLFeatureNotSupportedException.class)
                .hasMessageContaining("ResultSet.previous");
    }
}
