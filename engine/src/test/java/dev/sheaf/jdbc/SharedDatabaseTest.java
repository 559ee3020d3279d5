package dev.sheaf.jdbc;

import static dev.sheaf.jdbc.ConnectionFixture.texts;
import static java.sql.DriverManager.getConnection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which connections reach the same database, how long it lives, and how properties reach it. */
@Timeout(60)
class SharedDatabaseTest {
    private static final String URL = "jdbc:sheaf:mem:shared";

    private static List<String> tables(Connection connection) throws SQLException {
        return texts(connection.createStatement().executeQuery("FROM information_schema.tables"), "table_name");
    }

    @Test
    void aNamedDatabaseLivesUntilItsLastConnectionCloses() throws SQLException {
        Connection first = getConnection(URL);
        first.createStatement().execute("CREATE TABLE t (i INT)");
        try (Connection second = getConnection(URL);
                Connection other = getConnection(URL + "2")) {
            first.close();
            first.close();
            assertThat(tables(second)).containsExactly("t");
            assertThat(tables(other)).isEmpty();
            assertThat(second.getMetaData().getURL()).isEqualTo(URL);
        }
        try (Connection later = getConnection(URL)) {
            assertThat(tables(later)).isEmpty();
        }
    }

    @Test
    void aConnectionNeverGetsADatabaseThatIsClosing() throws Exception {
        Callable<Void> client = () -> {
            for (int round = 0; round < 30; round++) {
                try (Connection writer = getConnection(URL)) {
                    writer.createStatement().execute("CREATE TABLE IF NOT EXISTS t (i INT)");
                    try (Connection reader = getConnection(URL)) {
                        assertThat(tables(reader)).containsExactly("t");
                    }
                }
            }
            return null;
        };
        try (var threads = Executors.newFixedThreadPool(3)) {
            for (Future<Void> done : threads.invokeAll(Collections.nCopies(3, client))) {
                done.get();
            }
        }
    }

    @Test
    void aFailedConnectionHoldsNothing() throws SQLException {
        try (Connection first = getConnection(URL)) {
            first.createStatement().execute("CREATE TABLE t (i INT)");
            assertThatThrownBy(() -> getConnection(URL + "?threads=none")).hasMessageContaining("threads");
        }
        try (Connection later = getConnection(URL)) {
            assertThat(tables(later)).isEmpty();
        }
    }

    @Test
    void aDataSourceKeepsItsDatabaseOpen() throws SQLException {
        var source = new SheafDataSource(URL);
        try (Connection first = source.getConnection("someone", "")) {
            first.createStatement().execute("CREATE TABLE t (i INT)");
        }
        try (Connection direct = getConnection(URL)) {
            source.close();
            assertThat(tables(direct)).containsExactly("t");
        }
        assertThatThrownBy(source::getConnection).hasMessage("The data source is closed");
        try (Connection later = getConnection(URL)) {
            assertThat(tables(later)).isEmpty();
        }
    }

    @Test
    void aDataSourceWithoutANameHasADatabaseOfItsOwn() throws SQLException {
        try (var source = new SheafDataSource();
                var other = new SheafDataSource();
                Session session = source.unwrap(Database.class).connect();
                Connection same = source.getConnection();
                Connection different = other.getConnection()) {
            session.execute("CREATE TABLE t (i INT)");
            assertThat(tables(same)).containsExactly("t");
            assertThat(tables(different)).isEmpty();
        }
    }

    @Test
    void theApplicationsDatabaseStaysItsOwn() throws SQLException {
        try (Database database = Sheaf.database()) {
            try (var source = new SheafDataSource(database);
                    Connection connection = source.getConnection()) {
                connection.unwrap(Session.class).execute("CREATE TABLE t AS SELECT 7 AS i");
            }
            assertThat(database.connect().table("t").execute().toList()).hasToString("[(7)]");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "memorylimit, memory_limit",
        "memoryLimit, memory_limit",
        "thread, threads",
        "no_such_thing, no_such_thing"
    })
    void aMisspeltPropertyIsAnError(String written, String named) {
        var properties = new Properties();
        properties.setProperty(written, "1");
        assertThatThrownBy(() -> getConnection(URL, properties))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("\"" + named + "\"");
    }

    @Test
    void eachConnectionOfAPoolRepeatsItsPropertiesAmongThoseOfTools(@TempDir Path folder) throws SQLException {
        var properties = new Properties();
        "user password ApplicationName application_name loginTimeout readOnly charSet dbtable url driver remarks ssl"
                .transform(keys -> List.of(keys.split(" ")))
                .forEach(key -> properties.setProperty(key, "x"));
        List.of("timeout", "socketTimeout", "serverTimezone", "location").forEach(key -> properties.put(key, "x"));
        properties.setProperty("lock_configuration", "on");
        properties.setProperty("allowed_paths", folder.toString());
        properties.put("threads", 1);
        try (Connection _ = getConnection(URL, properties);
                Connection second = getConnection(URL, properties)) {
            assertThatThrownBy(() -> second.createStatement().execute("SET threads = 2"))
                    .hasMessageContaining("lock_configuration");
            assertThatThrownBy(() -> getConnection(URL + "?threads=2", properties))
                    .hasMessageContaining("lock_configuration");
        }
    }

    @ParameterizedTest
    @CsvSource({"mem:, mem:NAME", "mem:a;DB_CLOSE_DELAY=-1, ?name=value", "mem:a?threads, no value", "?threads=%, %25"})
    void aMalformedUrlSaysHowToWriteOne(String rest, String advice) {
        assertThatThrownBy(() -> getConnection("jdbc:sheaf:" + rest)).hasMessageContaining(advice);
    }
}
