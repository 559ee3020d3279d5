package dev.sheaf.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTransactionRollbackException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TransactionsTest {
    private final SheafDataSource source = new SheafDataSource();
    private Connection manual;
    private Connection automatic;

    @BeforeEach
    void connect() throws SQLException {
        manual = source.getConnection();
        automatic = source.getConnection();
        run(automatic, "CREATE TABLE t AS SELECT 1 AS i");
        manual.setAutoCommit(false);
    }

    @AfterEach
    void close() throws SQLException {
        manual.close();
        automatic.close();
        source.close();
    }

    private static void run(Connection connection, String sql) throws SQLException {
        connection.createStatement().execute(sql);
    }

    private static List<String> rows(Connection connection) throws SQLException {
        return ConnectionFixture.texts(connection.createStatement().executeQuery("FROM t ORDER BY i"), "i");
    }

    @Test
    void othersSeeOnlyWhatWasCommitted() throws SQLException {
        run(manual, "INSERT INTO t VALUES (2)");
        assertThat(rows(automatic)).containsExactly("1");
        manual.commit();
        run(manual, "INSERT INTO t VALUES (3)");
        manual.rollback();
        run(manual, "INSERT INTO t VALUES (4)");
        manual.setAutoCommit(true);
        manual.setAutoCommit(false);
        run(manual, "INSERT INTO t VALUES (5)");
        manual.close();
        assertThat(rows(automatic)).containsExactly("1", "2", "4");
    }

    @Test
    void theLoserOfAConflictCanTryAgain() throws SQLException {
        run(manual, "UPDATE t SET i = i + 1");
        run(automatic, "UPDATE t SET i = i + 10");
        assertThatThrownBy(manual::commit)
                .isInstanceOf(SQLTransactionRollbackException.class)
                .hasFieldOrPropertyWithValue("SQLState", "40001");
        run(manual, "UPDATE t SET i = i + 1");
        manual.commit();
        assertThat(rows(automatic)).containsExactly("12");
    }

    /** A pool does this to a connection that may then lie idle for minutes. */
    @Test
    void settingUpAConnectionTakesNoSnapshot() throws SQLException {
        manual.setSchema("MAIN");
        manual.setCatalog("sheaf");
        manual.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        assertThat(manual.getSchema()).isEqualTo("main");
        assertThat(manual.isValid(1)).isTrue();
        run(automatic, "INSERT INTO t VALUES (2)");
        assertThat(rows(manual)).containsExactly("1", "2");
    }

    @Test
    void choosingASchemaKeepsTheOpenTransaction() throws SQLException {
        run(manual, "CREATE SCHEMA other; CREATE TABLE other.t AS SELECT 7 AS i");
        manual.setSchema("other");
        assertThat(rows(manual)).containsExactly("7");
        assertThatThrownBy(() -> manual.setSchema("absent")).hasFieldOrPropertyWithValue("SQLState", "3F000");
    }

    @Test
    void refusesWhatItCannotPromise() throws SQLException {
        manual.setReadOnly(true);
        assertThatThrownBy(() -> run(manual, "DELETE FROM t")).hasFieldOrPropertyWithValue("SQLState", "25006");
        assertThatThrownBy(automatic::commit).hasMessageContaining("auto-commit");
        assertThatThrownBy(() -> manual.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE))
                .isInstanceOf(SQLFeatureNotSupportedException.class);
    }

    @Test
    void aConnectionEndsWithItsSession() throws SQLException {
        manual.unwrap(Session.class).close();
        assertThat(manual.isValid(1)).isFalse();
        assertThatThrownBy(manual::commit).hasFieldOrPropertyWithValue("SQLState", "08003");
    }
}
