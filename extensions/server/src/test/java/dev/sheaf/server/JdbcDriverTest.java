package dev.sheaf.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Through Arrow's JDBC driver, as BI tools connect. */
class JdbcDriverTest extends ServerFixture {
    private Connection connection;
    private Statement statement;

    @BeforeEach
    void connect() throws SQLException {
        serve();
        connection = jdbc("token=" + TOKEN);
        statement = closedLater(connection.createStatement());
        statement.execute("CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT, price DECIMAL(9,2), sold DATE)");
    }

    private static List<String> rows(ResultSet result, String... columns) throws SQLException {
        try (result) {
            var rows = new ArrayList<String>();
            while (result.next()) {
                var row = new StringJoiner(" ");
                for (int i = 0;
                        i
                                < (columns.length > 0
                                        ? columns.length
                                        : result.getMetaData().getColumnCount());
                        i++) {
                    row.add(columns.length > 0 ? result.getString(columns[i]) : result.getString(i + 1));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }

    private List<String> rows(String query) throws SQLException {
        return rows(statement.executeQuery(query));
    }

    @Test
    void eachStatementRunsOnce() throws SQLException {
        assertThat(statement.executeUpdate("INSERT INTO item (id, name) VALUES (1, 'é'), (2, NULL)"))
                .isEqualTo(2);
        assertThat(rows("INSERT INTO item (id) VALUES (3) RETURNING id * 2")).containsExactly("6");
        assertThat(rows("SELECT id, name FROM item ORDER BY id")).containsExactly("1 é", "2 null", "3 null");
        assertThat(rows("SELECT id FROM item WHERE false")).isEmpty();
        assertThat(rows("EXPLAIN SELECT * FROM item")).anyMatch(line -> line.contains("item"));
        assertThat(rows("DELETE FROM item WHERE id > 1; SELECT count(*) FROM item"))
                .containsExactly("1");
        assertThat(rows("SELECT i FROM range(200000) t(i) ORDER BY i"))
                .hasSize(200_000)
                .endsWith("199999");
        assertThatThrownBy(() -> rows("SELECT nme FROM item")).hasMessageContaining("Unknown column");
        assertThatThrownBy(() -> rows("SELECT 1; SELECT 2")).hasMessageContaining("one result");
    }

    @Test
    void parametersTakeTheTypesThatTheirPlacesCallFor() throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO item VALUES (?, ?, ?, ?)")) {
            for (int id = 1; id <= 3; id++) {
                insert.setInt(1, id);
                insert.setString(2, "it's " + id);
                insert.setBigDecimal(3, new BigDecimal(id + ".50"));
                insert.setDate(4, id == 3 ? null : Date.valueOf("2024-02-0" + id));
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(3);
        }
        String sql =
                "SELECT name, price FROM item WHERE id BETWEEN ? AND 9 AND sold < ? AND name LIKE ? ORDER BY id LIMIT ?";
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            assertThat(query.getMetaData().getScale(2)).isEqualTo(2);
            for (int id = 1; id <= 2; id++) {
                query.setInt(1, id);
                query.setDate(2, Date.valueOf("2025-01-01"));
                query.setString(3, "it%");
                query.setLong(4, 1);
                assertThat(rows(query.executeQuery())).containsExactly("it's " + id + " " + id + ".50");
            }
        }
        try (PreparedStatement update = connection.prepareStatement("UPDATE item SET name = ? WHERE id IN (?, ?)")) {
            update.setString(1, "x");
            update.setInt(2, 1);
            update.setInt(3, 3);
            assertThat(update.executeUpdate()).isEqualTo(2);
        }
        try (PreparedStatement echo = connection.prepareStatement("SELECT ?")) {
            echo.setString(1, "'; DROP TABLE item; --");
            assertThat(rows(echo.executeQuery())).containsExactly("'; DROP TABLE item; --");
        }
    }

    @Test
    void timesKeepTheirValuesBothWays() throws SQLException {
        statement.execute("CREATE TABLE times (moment TIMESTAMP, instant TIMESTAMPTZ, clock TIME)");
        var moment = Timestamp.from(Instant.parse("2024-02-29T10:11:12.345Z"));
        Calendar utc = Calendar.getInstance(TimeZone.getTimeZone(ZoneOffset.UTC));
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO times VALUES (?, ?, ?)")) {
            insert.setTimestamp(1, moment, utc);
            insert.setTimestamp(2, moment, utc);
            insert.setTime(3, new Time(Duration.ofMinutes(90).toMillis()), utc);
            insert.executeUpdate();
        }
        assertThat(valueOf("SELECT concat_ws(' ', moment, instant::TIMESTAMP, clock) FROM times"))
                .isEqualTo("2024-02-29 10:11:12.345 2024-02-29 10:11:12.345 01:30:00");
        try (ResultSet result = statement.executeQuery("FROM times")) {
            assertThat(result.next()).isTrue();
            assertThat(result.getTimestamp(1, utc)).isEqualTo(moment);
        }
    }

    @Test
    void preparingRunsNothing() throws SQLException {
        statement.execute("CREATE SEQUENCE ids; INSERT INTO item (id, name) VALUES (1, 'a'), (2, 'b')");
        for (String sql : List.of("DELETE FROM item", "SELECT nextval('ids')", "SELECT 1 LIMIT (" + ENDLESS + ")")) {
            connection.prepareStatement(sql).close();
        }
        assertThat(rows("SELECT nextval('ids'), count(*) FROM item")).containsExactly("1 2");
        assertThat(rows(statement.executeQuery("PIVOT (SELECT id, name FROM item) ON name USING sum(id)"), "a", "b"))
                .containsExactly("1 2");
    }

    @Test
    void eachConnectionIsASession() throws Exception {
        try (Connection other = jdbc("user=anyone&password=" + TOKEN);
                Statement others = other.createStatement()) {
            others.execute("SET timezone = 'Asia/Tokyo'; CREATE TEMP TABLE mine AS SELECT 1");
            others.execute("BEGIN");
            others.execute("INSERT INTO item (id) VALUES (1)");
            assertThat(rows(others.executeQuery("SELECT current_setting('timezone'), * FROM mine")))
                    .containsExactly("Asia/Tokyo 1");
            assertThat(rows("SELECT current_setting('timezone'), count(*) FROM item"))
                    .containsExactly("UTC 0");
            assertThatThrownBy(() -> rows("FROM mine")).hasMessageContaining("mine");
        }
        eventually("the session closes", () -> metric("sheaf_sessions") == 1);
        assertThat(rows("SELECT count(*) FROM item")).containsExactly("0");
        assertThatThrownBy(() -> jdbc("user=anyone&password=wrong")).hasStackTraceContaining("valid token");
    }

    @Test
    void metadataDescribesTheTables() throws Exception {
        statement.execute("CREATE VIEW item_names AS SELECT name FROM item");
        DatabaseMetaData metadata = connection.getMetaData();
        assertThat(metadata.getDatabaseProductName()).isEqualTo("Sheaf");
        assertThat(rows(metadata.getCatalogs())).hasSize(1);
        assertThat(rows(metadata.getSchemas(null, "ma%"), "TABLE_SCHEM")).containsExactly("main");
        assertThat(rows(metadata.getTables(null, "main", "item%", null), "TABLE_NAME", "TABLE_TYPE"))
                .containsExactly("item TABLE", "item_names VIEW");
        assertThat(rows(metadata.getTables(null, null, null, new String[] {"VIEW"}), "TABLE_NAME"))
                .containsExactly("item_names");
        assertThat(rows(metadata.getColumns(null, null, "item", "pr%"), "COLUMN_NAME", "DATA_TYPE", "COLUMN_SIZE"))
                .containsExactly("price " + Types.DECIMAL + " 9");
        assertThat(rows(metadata.getPrimaryKeys(null, null, "item"), "COLUMN_NAME"))
                .containsExactly("id");
        assertThat(rows(metadata.getImportedKeys(null, null, "item"))).isEmpty();
        assertThat(rows(metadata.getTableTypes())).contains("TABLE", "VIEW");
        // Tools ask all of these on connecting, and the driver throws for a fact that the server has left out.
        for (Method fact : metadata.getClass().getDeclaredMethods()) {
            if (fact.getParameterCount() == 0 && fact.getReturnType().isPrimitive() && fact.canAccess(metadata)) {
                assertThat(fact.invoke(metadata)).as(fact.getName()).isNotNull();
            }
        }
    }

    @Test
    void cancellingAStatementStopsItsQuery() throws Exception {
        var running = CompletableFuture.runAsync(
                () -> assertThatThrownBy(() -> rows(ENDLESS)).isInstanceOf(SQLException.class));
        awaitRunning(1);
        eventually("the driver has a stream to cancel", () -> {
            statement.cancel();
            return running.isDone();
        });
        running.get();
        awaitRunning(0);
    }
}
