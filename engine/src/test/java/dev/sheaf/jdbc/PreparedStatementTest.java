package dev.sheaf.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.Arrays;
import java.util.Calendar;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class PreparedStatementTest extends ConnectionFixture {
    private interface Setter {
        void set(PreparedStatement statement) throws SQLException;
    }

    private String echo(Setter setter) throws SQLException {
        try (PreparedStatement echo = connection.prepareStatement("SELECT ? AS v")) {
            setter.set(echo);
            return echo.getParameterMetaData().getParameterTypeName(1) + " "
                    + texts(echo.executeQuery(), "v").getFirst();
        }
    }

    @Test
    void settersKeepValueAndType() throws SQLException {
        Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
        assertThat(echo(s -> s.setBoolean(1, true))).isEqualTo("BOOLEAN true");
        assertThat(echo(s -> s.setLong(1, Long.MIN_VALUE))).isEqualTo("BIGINT -9223372036854775808");
        assertThat(echo(s -> s.setBigDecimal(1, new BigDecimal("1E+3")))).isEqualTo("DECIMAL 1000");
        assertThat(echo(s -> s.setNull(1, Types.INTEGER))).isEqualTo("NULL null");
        assertThat(echo(s -> s.setDate(1, Date.valueOf("1500-03-01")))).isEqualTo("DATE 1500-03-01");
        assertThat(echo(s -> s.setTime(1, Time.valueOf("01:02:03")))).isEqualTo("TIME 01:02:03");
        assertThat(echo(s -> s.setTimestamp(1, Timestamp.from(Instant.EPOCH), tokyo)))
                .isEqualTo("TIMESTAMP 1970-01-01 09:00:00");
        assertThat(echo(s -> s.setObject(1, "2024-02-29", Types.DATE))).isEqualTo("DATE 2024-02-29");
        assertThat(echo(s -> s.setObject(1, 1.25, Types.NUMERIC))).isEqualTo("DECIMAL 1.25");
        assertThat(echo(s -> s.setObject(1, "1.25", Types.DECIMAL, 1))).isEqualTo("DECIMAL 1.3");
        assertThat(echo(s -> s.setCharacterStream(1, new StringReader("abc"), 2)))
                .isEqualTo("VARCHAR ab");
        assertThat(echo(s -> s.setBinaryStream(1, new ByteArrayInputStream(new byte[] {65}))))
                .isEqualTo("BLOB A");
    }

    @Test
    void valuesStayUntilTheyAreChangedOrCleared() throws SQLException {
        PreparedStatement query =
                connection.prepareStatement("SELECT i FROM range(9) AS r(i) WHERE i > ? ORDER BY i LIMIT ?");
        assertThat(query.getParameterMetaData().getParameterCount()).isEqualTo(2);
        assertThat(query.getMetaData().getColumnTypeName(1)).isEqualTo("BIGINT");
        query.setInt(1, 2);
        query.setInt(2, 2);
        assertThat(texts(query.executeQuery(), "i")).containsExactly("3", "4");
        query.setString(1, "6");
        assertThat(texts(query.executeQuery(), "i")).containsExactly("7", "8");
        query.clearParameters();
        assertThatThrownBy(query::executeQuery).hasMessage("The parameter 1 has no value");
        assertThatThrownBy(() -> query.setInt(3, 0)).hasMessageContaining("no parameter 3");
        assertThatThrownBy(() -> query.execute("SELECT 1")).hasMessageContaining("only its own SQL");
        assertThatThrownBy(() -> connection.prepareStatement("SELEC ?")).isInstanceOf(SQLSyntaxErrorException.class);
    }

    @Test
    void aBatchInsertsEveryRow() throws SQLException {
        statement.execute("CREATE TABLE t (i INTEGER, s VARCHAR)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
        for (int i = 1; i <= 5000; i++) {
            insert.setInt(1, i);
            insert.setString(2, i % 2 == 0 ? null : "odd");
            insert.addBatch();
        }
        assertThat(insert.executeBatch()).hasSize(5000).containsOnly(1);
        assertThat(insert.executeBatch()).isEmpty();
        assertThat(texts(statement.executeQuery("SELECT sum(i) AS total, count(s) AS odd FROM t"), "total", "odd"))
                .containsExactly("12502500 2500");
    }

    @Test
    void aBatchStopsAtItsFirstFailure() throws SQLException {
        statement.execute("CREATE TABLE t (i INTEGER NOT NULL)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
        for (Integer value : Arrays.asList(1, 2, null, 4)) {
            insert.setObject(1, value);
            insert.addBatch();
        }
        assertThatExceptionOfType(BatchUpdateException.class)
                .isThrownBy(insert::executeBatch)
                .withMessageContainingAll("Entry 3", "NOT NULL")
                .satisfies(error -> assertThat(error.getUpdateCounts()).containsExactly(1, 1));
        assertThat(texts(statement.executeQuery("FROM t"), "i")).containsExactly("1", "2");
    }

    @Test
    void eachEntryOfABatchSeesThoseBeforeIt() throws SQLException {
        statement.addBatch("CREATE TABLE t (i BIGINT)");
        statement.addBatch("INSERT INTO t VALUES (1), (2)");
        assertThat(statement.executeBatch()).containsExactly(0, 2);
        statement.addBatch("INSERT INTO t VALUES ((SELECT count(*) + 1 FROM t))");
        statement.addBatch("INSERT INTO t VALUES ((SELECT count(*) + 1 FROM t))");
        assertThat(statement.executeBatch()).containsExactly(1, 1);
        assertThat(texts(statement.executeQuery("FROM t"), "i")).containsExactly("1", "2", "3", "4");
    }
}
