package dev.sheaf.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Generated keys, RETURNING, and what the metadata says of defaults. */
class ChangesTest extends ConnectionFixture {
    @BeforeEach
    void createTable() throws SQLException {
        statement.execute("""
                CREATE TABLE t (id SERIAL PRIMARY KEY, name VARCHAR UNIQUE, n INTEGER DEFAULT 1 CHECK (n > 0), twice AS (n * 2))""");
    }

    @Test
    void givesTheKeysThatWereAskedFor() throws SQLException {
        String insert = "INSERT INTO t (n) VALUES (3), (4)";
        assertThat(statement.executeUpdate(insert, Statement.RETURN_GENERATED_KEYS))
                .isEqualTo(2);
        assertThat(lines(statement.getGeneratedKeys())).containsExactly("1", "2");

        assertThat(statement.execute(insert, new String[] {"TWICE", "id"})).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(2);
        assertThat(lines(statement.getGeneratedKeys())).containsExactly("6 3", "8 4");

        statement.executeUpdate("UPDATE t SET n = 9 WHERE id = 1", new int[] {4});
        assertThat(lines(statement.getGeneratedKeys())).containsExactly("18");

        statement.executeUpdate(insert);
        assertThat(lines(statement.getGeneratedKeys())).isEmpty();
    }

    @Test
    void returningIsAResultOrElseTheKeys() throws SQLException {
        assertThat(lines(statement.executeQuery("INSERT INTO t (name) VALUES ('a') RETURNING id, name")))
                .containsExactly("1 a");
        assertThat(statement.executeUpdate("DELETE FROM t RETURNING name")).isEqualTo(1);
        assertThat(lines(statement.getGeneratedKeys())).containsExactly("a");
    }

    @ParameterizedTest
    @CsvSource({"''", "ON CONFLICT (name) DO UPDATE SET n = 2"})
    void aBatchGivesTheKeysOfAllItsEntries(String suffix) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO t (name) VALUES (?) " + suffix, Statement.RETURN_GENERATED_KEYS)) {
            for (String name : List.of("a", "b", "c")) {
                insert.setString(1, name);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(1, 1, 1);
            assertThat(lines(insert.getGeneratedKeys())).containsExactly("1", "2", "3");
        }
    }

    @Test
    void aBatchStopsAtTheEntryThatFailsACheck() throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t (n) VALUES (?)")) {
            for (int n : new int[] {5, 0, 6}) {
                insert.setInt(1, n);
                insert.addBatch();
            }
            assertThatExceptionOfType(BatchUpdateException.class)
                    .isThrownBy(insert::executeBatch)
                    .satisfies(e -> assertThat(e.getUpdateCounts()).containsExactly(1));
        }
        assertThat(lines(statement.executeQuery("SELECT twice FROM t"))).containsExactly("10");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            23514 | INSERT INTO t (n) VALUES (0)
            21000 | INSERT INTO t (id) VALUES (1), (1) ON CONFLICT (id) DO UPDATE SET n = 2
            42P10 | INSERT INTO t (id) VALUES (1) ON CONFLICT (n) DO NOTHING
            428C9 | UPDATE t SET twice = 1
            2BP01 | DROP SEQUENCE t_id_seq
            42710 | ALTER TABLE t ADD CONSTRAINT t_pkey CHECK (n > 0)
            55000 | SELECT currval('t_id_seq')
            2200H | CREATE SEQUENCE s MAXVALUE 2; CREATE TABLE u AS SELECT nextval('s') FROM range(3)
            """)
    void failuresHavePostgresStates(String state, String sql) {
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> statement.execute(sql))
                .satisfies(e -> assertThat(e.getSQLState()).isEqualTo(state));
    }

    @Test
    void metadataShowsWhatIsDeclared() throws SQLException {
        statement.execute("COMMENT ON COLUMN t.name IS 'Who'; COMMENT ON TABLE t IS 'All'");
        ResultSet columns = connection.getMetaData().getColumns(null, null, "t", null);
        var seen = new ArrayList<String>();
        while (columns.next()) {
            seen.add(String.join(
                    " ",
                    columns.getString("COLUMN_DEF"),
                    columns.getString("IS_AUTOINCREMENT"),
                    columns.getString("IS_GENERATEDCOLUMN"),
                    columns.getString("REMARKS")));
        }
        assertThat(seen)
                .containsExactly(
                        "nextval('\"t_id_seq\"') YES NO null", "null NO NO Who", "1 NO NO null", "null NO YES null");
        assertThat(lines(connection.getMetaData().getTables(null, null, "t", null))
                        .getFirst())
                .contains("TABLE All");
    }

    @Test
    void sessionsShareASequenceButNotItsValues() throws SQLException {
        try (Connection first = DriverManager.getConnection("jdbc:sheaf:mem:sequences");
                Connection second = DriverManager.getConnection("jdbc:sheaf:mem:sequences")) {
            Statement one = first.createStatement();
            Statement other = second.createStatement();
            one.execute("CREATE SEQUENCE s; SET sharing = 'always'; CREATE TABLE big AS FROM range(5000)");
            String draw = "SELECT sum(nextval('s')) FROM big;";
            long total = Long.parseLong(lines(one.executeQuery(draw + draw)).getFirst());
            one.getMoreResults();
            total += Long.parseLong(lines(one.getResultSet()).getFirst());
            assertThat(total).isEqualTo(10_000L * 10_001 / 2);
            assertThat(lines(one.executeQuery("SELECT nextval('s')"))).containsExactly("10001");
            assertThat(lines(other.executeQuery("SELECT nextval('s')"))).containsExactly("10002");
            assertThat(lines(one.executeQuery("SELECT currval('s')"))).containsExactly("10001");
        }
    }

    private static List<String> lines(ResultSet rows) throws SQLException {
        var lines = new ArrayList<String>();
        while (rows.next()) {
            var cells = new ArrayList<String>();
            for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                cells.add(rows.getString(column));
            }
            lines.add(String.join(" ", cells));
        }
        return lines;
    }
}
