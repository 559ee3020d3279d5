package dev.sheaf.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.adbc.core.AdbcConnection;
import org.apache.arrow.adbc.core.AdbcDriver;
import org.apache.arrow.adbc.core.AdbcException;
import org.apache.arrow.adbc.core.AdbcStatement;
import org.apache.arrow.adbc.driver.flightsql.FlightSqlDriver;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;

/** Through ADBC's Java driver. It sends no credentials with the calls of a prepared statement, so it cannot use one. */
class AdbcTest extends ServerFixture {
    private static List<String> rows(ArrowReader reader) throws IOException {
        var rows = new ArrayList<String>();
        VectorSchemaRoot root = reader.getVectorSchemaRoot();
        while (reader.loadNextBatch()) {
            rows.addAll(TestClient.rowsOf(root));
        }
        return rows;
    }

    @Test
    void updatesQueriesAndDescribes() throws Exception {
        serve();
        BufferAllocator allocator = closedLater(new RootAllocator());
        Map<String, Object> options = Map.of(
                AdbcDriver.PARAM_URI.getKey(),
                server.flightUri().toString(),
                AdbcDriver.PARAM_USERNAME.getKey(),
                "anyone",
                AdbcDriver.PARAM_PASSWORD.getKey(),
                TOKEN);
        AdbcConnection connection = closedLater(
                closedLater(new FlightSqlDriver(allocator).open(options)).connect());

        try (AdbcStatement statement = connection.createStatement()) {
            statement.setSqlQuery("CREATE TABLE t (n INTEGER)");
            assertThat(statement.executeUpdate().getAffectedRows()).isZero();
            statement.setSqlQuery("INSERT INTO t VALUES (7), (8)");
            assertThat(statement.executeUpdate().getAffectedRows()).isEqualTo(2);
        }
        try (AdbcStatement statement = connection.createStatement()) {
            statement.setSqlQuery("SELECT n, [n, 1] FROM t ORDER BY n");
            try (AdbcStatement.QueryResult result = statement.executeQuery()) {
                assertThat(rows(result.getReader())).containsExactly("7 [7,1]", "8 [8,1]");
            }
            statement.setSqlQuery("FROM missing");
            assertThatThrownBy(statement::executeQuery)
                    .isInstanceOf(AdbcException.class)
                    .hasMessageContaining("missing");
        }
        try (ArrowReader objects =
                connection.getObjects(AdbcConnection.GetObjectsDepth.TABLES, null, "main", "t", null, null)) {
            assertThat(rows(objects)).singleElement().asString().contains("\"table_name\":\"t\"");
        }
    }
}
