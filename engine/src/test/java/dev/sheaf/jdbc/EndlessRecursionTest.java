package dev.sheaf.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class EndlessRecursionTest {
    /** Its iterations are too slow for it to reach the limit on their number. */
    private static final String ENDLESS = """
            WITH RECURSIVE r(n) AS (FROM generate_series(1, 100000) UNION ALL SELECT -n FROM r)
            SELECT count(*) FROM r""";

    @Test
    void stopsOnTimeoutAndFreesTheOnlyThread() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sheaf:");
                Statement statement = connection.createStatement()) {
            statement.execute("SET threads = 1");
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.executeQuery(ENDLESS).next()).isInstanceOf(SQLTimeoutException.class);

            statement.setQueryTimeout(0);
            try (ResultSet rows = statement.executeQuery("SELECT 7")) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getInt(1)).isEqualTo(7);
            }
        }
    }
}
