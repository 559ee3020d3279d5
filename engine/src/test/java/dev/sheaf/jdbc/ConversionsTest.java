package dev.sheaf.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Values on their way in and out, as other classes than their own. */
class ConversionsTest extends ConnectionFixture {
    @Test
    void wholeGettersDropAFractionButNeverWrap() throws SQLException {
        ResultSet row =
                firstRow("SELECT 1.9, -1.9::DOUBLE, ' 2.5 ', '1e-999999999', 128.5, 'nan'::DOUBLE, '1e999999999'");
        assertThat(new long[] {row.getInt(1), row.getLong(2), row.getShort(3), row.getByte(4)})
                .containsExactly(1, -1, 2, 0);
        assertThatThrownBy(() -> row.getByte(5)).hasFieldOrPropertyWithValue("SQLState", "22003");
        assertThatThrownBy(() -> row.getInt(6)).isInstanceOf(SQLDataException.class);
        assertThatThrownBy(() -> row.getLong(7)).hasFieldOrPropertyWithValue("SQLState", "22003");
    }

    @Test
    void textReadsAsWhatItSpells() throws SQLException {
        ResultSet row = firstRow("SELECT 'true', '0', '2024-01-02', '03:04:05', 'NaN', 'é'");
        assertThat(row.getBoolean(1)).isTrue();
        assertThat(row.getObject(2, boolean.class)).isFalse();
        assertThat(row.getDate(3)).hasToString("2024-01-02");
        assertThat(row.getObject(3, LocalDate.class)).hasToString("2024-01-02");
        assertThat(row.getTime(4)).hasToString("03:04:05");
        assertThat(row.getDouble(5)).isNaN();
        assertThat(row.getBytes(6)).isEqualTo("é".getBytes(UTF_8));
        assertThatThrownBy(() -> row.getBoolean(6)).isInstanceOf(SQLDataException.class);
        assertThatThrownBy(() -> row.getDate(6)).isInstanceOf(SQLDataException.class);
    }

    @Test
    void readsStreamsBlobsAndClobs() throws SQLException, IOException {
        ResultSet row = firstRow("SELECT x'00FF10' AS bytes, 'naïve' AS text, NULL::BLOB AS absent, ''::BLOB AS empty");
        assertThat(row.getBinaryStream("bytes")).hasBinaryContent(new byte[] {0, -1, 16});
        assertThat(row.getBlob("bytes").getBytes(2, 9)).containsExactly(-1, 16);
        assertThat(row.getBlob("bytes").position(new byte[] {16}, 1)).isEqualTo(3);
        assertThat(row.getBlob("empty").getBytes(1, 0)).isEmpty();
        assertThat(row.getCharacterStream("text").readAllAsString()).isEqualTo("naïve");
        assertThat(row.getClob("text").getSubString(3, 2)).isEqualTo("ïv");
        assertThatThrownBy(() -> row.getClob("text").getSubString(0, 1)).hasMessageContaining("counts from 1");
        assertThat(row.getBlob("absent")).isNull();
    }

    @Test
    void writesStreamsBlobsAndClobs() throws SQLException, IOException {
        Blob blob = connection.createBlob();
        blob.setBinaryStream(1).write(new byte[] {1, 2, -3, 4});
        blob.setBytes(2, new byte[] {-1});
        blob.truncate(3);
        Clob clob = connection.createClob();
        clob.setCharacterStream(1).append("one ").append("€");
        assertThat(answer("SELECT hex(?) || ?", blob, clob)).isEqualTo("01FFFDone €");

        PreparedStatement echo = connection.prepareStatement("SELECT ? AS v");
        echo.setAsciiStream(1, new ByteArrayInputStream("abc".getBytes(UTF_8)), 2);
        assertThat(texts(echo.executeQuery(), "v")).containsExactly("ab");
        assertThatThrownBy(() -> echo.setAsciiStream(1, new ByteArrayInputStream(new byte[] {-1})))
                .hasMessageContaining("stream");
    }

    @Test
    void readsArrays() throws SQLException {
        ResultSet row = firstRow("SELECT [10, NULL, 30]");
        Array array = row.getArray(1);
        assertThat(array.getBaseType()).isEqualTo(Types.INTEGER);
        assertThat((Integer[]) array.getArray()).containsExactly(10, null, 30);
        assertThat(row.getObject(1, Long[].class)).containsExactly(10L, null, 30L);
        assertThat(texts(array.getResultSet(2, 2), "INDEX", "VALUE")).containsExactly("2 null", "3 30");
    }

    @Test
    void takesArraysOfEveryKind() throws SQLException {
        String count = "SELECT count(*) FROM range(5) AS r(i) WHERE i = ANY (?)";
        assertThat(answer(count, connection.createArrayOf("int8", new Object[] {1, "2", null})))
                .isEqualTo("2");
        assertThat(answer(count, connection.createArrayOf("INTEGER", new Object[0])))
                .isEqualTo("0");
        assertThat(answer(count, new long[] {1, 2, 9})).isEqualTo("2");
        assertThat(answer(count, Set.of(3))).isEqualTo("1");
        assertThat(answer("SELECT ?", (Object) new String[][] {{"a"}, {}})).isEqualTo("[[a], []]");
        assertThat(answer("SELECT ?", connection.createArrayOf("numeric", new Object[] {new BigDecimal("0.12345")})))
                .isEqualTo("[0.12345]");
        assertThatThrownBy(() -> connection.createArrayOf("INTEGER", new Object[] {"x"}))
                .isInstanceOf(SQLDataException.class);
    }
}
