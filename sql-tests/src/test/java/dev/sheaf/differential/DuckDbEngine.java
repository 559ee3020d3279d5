package dev.sheaf.differential;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The oracle. */
final class DuckDbEngine implements AutoCloseable {
    private static final int TIMEOUT_SECONDS = 20;

    private final Map<String, Table> loaded = new HashMap<>();
    private Connection connection;
    private boolean optimizes;

    DuckDbEngine() {
        connect();
    }

    private void connect() {
        try {
            connection = DriverManager.getConnection("jdbc:duckdb:");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        optimizes = true;
        // Its threads cost more than they gain on tables this small.
        execute("SET threads = 1");
        execute("SET memory_limit = '1GB'");
        execute("SET temp_directory = ''");
        ShortForms.DEFINITIONS.forEach(this::execute);
        loaded.values().forEach(table -> table.creation().forEach(this::execute));
    }

    void load(Table table) {
        if (!table.equals(loaded.put(table.name(), table))) {
            table.creation().forEach(this::execute);
        }
    }

    /** Its optimizer has faults of its own, such as with the two zeros in a join, so only large tables should use it. */
    Answer answer(RandomQuery query, boolean optimized) {
        if (optimized != optimizes) {
            execute(optimized ? "PRAGMA enable_optimizer" : "PRAGMA disable_optimizer");
            optimizes = optimized;
        }
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(TIMEOUT_SECONDS);
            try (ResultSet result = statement.executeQuery(query.sql())) {
                return Answer.of(read(result), query.ordered());
            }
        } catch (SQLException e) {
            // After an internal error it refuses every query.
            if (e.getMessage().contains("INTERNAL Error") || e.getMessage().contains("FATAL Error")) {
                close();
                connect();
            }
            return Answer.failure(e);
        }
    }

    private static List<List<Object>> read(ResultSet result) throws SQLException {
        var rows = new ArrayList<List<Object>>();
        int width = result.getMetaData().getColumnCount();
        while (result.next()) {
            var row = new ArrayList<Object>();
            for (int column = 1; column <= width; column++) {
                Object value = result.getObject(column);
                row.add(Answer.cell(
                        value instanceof Timestamp ? result.getObject(column, LocalDateTime.class) : value));
            }
            rows.add(row);
        }
        return rows;
    }

    private void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
