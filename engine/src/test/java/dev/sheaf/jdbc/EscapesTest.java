package dev.sheaf.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EscapesTest extends ConnectionFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {d '2024-01-02'} + 1                                             | 2024-01-03
            { T '03:04:05' }                                                 | 03:04:05
            {ts '2024-01-02 03:04:05.123456789'}                             | 2024-01-02 03:04:05.123456789
            'a%' LIKE 'a!%' {escape '!'}                                     | true
            b FROM {oj range(1) AS l(a) LEFT JOIN range(1) AS r(b) ON a = b} | 0
            i FROM range(9) AS r(i) ORDER BY i {limit 1 offset 4}            | 4
            {fn ucase({fn concat('a,}', {fn char(98)})})}                    | A,}B
            {fn concat('a', NULL)} IS NULL                                   | true
            {fn length('ab  ')} + {fn locate('c', 'abc')}                    | 5
            {fn log({fn exp(2)})}                                            | 2.0
            {fn truncate(1.29, 1)}                                           | 1.2
            {fn dayofweek({d '2024-06-02'})}                                 | 1
            {fn timestampadd(SQL_TSI_MONTH, 1 + 1, {d '2024-01-02'})}        | 2024-03-02 00:00:00
            {fn timestampdiff(SQL_TSI_DAY, {d '2024-01-02'}, {d '2024-01-05'})} | 3
            {fn convert('7', SQL_INTEGER)} + {fn ifnull(NULL, 1)}            | 8
            {fn curdate()} = {fn current_date}                               | true
            """)
    void translates(String selected, String expected) throws SQLException {
        assertThat(firstRow("SELECT " + selected).getString(1)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 'it''s {d ''x''}', \"{fn a()}\", $${t 'x'}$$, E'\\'{d ''x''}' -- {call p}",
                "SELECT /* /* */ {call p} */ {d: 1, fn : 2}, {'ts': 1}, MAP {d + 1: t}, MAP {fn :1}",
                "SELECT } {d 'never closed"
            })
    void leavesTextAndStructsAlone(String sql) throws SQLException {
        assertThat(connection.nativeSQL(sql)).isEqualTo(sql);
    }

    @Test
    void keepsParametersInTheirOrder() throws SQLException {
        assertThat(answer("SELECT {fn locate(?, ?)}", "c", "abc")).isEqualTo("3");
        assertThat(answer("SELECT {fn timestampadd(SQL_TSI_DAY, ?, {d ?})}", 2, "2024-01-02"))
                .startsWith("2024-01-04");
    }

    @Test
    void everyListedFunctionIsKnown() throws SQLException {
        DatabaseMetaData lists = connection.getMetaData();
        String names = String.join(
                ",",
                lists.getNumericFunctions(),
                lists.getStringFunctions(),
                lists.getTimeDateFunctions(),
                lists.getSystemFunctions());
        for (String name : names.split(",", -1)) {
            String call = switch (name) {
                case "EXTRACT" -> "EXTRACT(YEAR FROM now())";
                case "POSITION" -> "POSITION('a' IN 'b')";
                case "TIMESTAMPADD" -> "TIMESTAMPADD(SQL_TSI_DAY, 1, now())";
                case "TIMESTAMPDIFF" -> "TIMESTAMPDIFF(SQL_TSI_DAY, now(), now())";
                default -> name + "(%s)";
            };
            assertThat(new String[] {"", "NULL", "NULL, NULL", "NULL, NULL, NULL"})
                    .as(name)
                    .anySatisfy(arguments -> assertThatCode(
                                    () -> statement.execute("SELECT {fn " + call.formatted(arguments) + "}"))
                            .doesNotThrowAnyException());
        }
    }

    @Test
    void refusesCallsAndCanBeTurnedOff() throws SQLException {
        assertThatThrownBy(() -> statement.execute("{? = call p(1)}"))
                .isInstanceOf(SQLFeatureNotSupportedException.class);
        assertThatThrownBy(() -> statement.execute("SELECT " + "{fn abs(".repeat(50_000) + ")}".repeat(50_000)))
                .hasMessageContaining("nested");
        statement.setEscapeProcessing(false);
        assertThatThrownBy(() -> statement.execute("SELECT {d '2024-01-02'}"))
                .isInstanceOf(SQLSyntaxErrorException.class);
    }
}
