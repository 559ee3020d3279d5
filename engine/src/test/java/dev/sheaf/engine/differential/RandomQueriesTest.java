package dev.sheaf.engine.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares Sheaf with DuckDB on random queries. Query {@code n} and its tables depend on {@code n} alone, so
 * {@code -Ddifferential.seed=n -Ddifferential.count=1} repeats a failure.
 */
class RandomQueriesTest {
    private static final long FIRST_SEED = Long.getLong("differential.seed", 0);
    private static final int COUNT = Integer.getInteger("differential.count", 400);
    private static final int QUERIES_PER_DATA_SET = 50;
    private static final int TIMEOUT_SECONDS = 20;
    private static final int MOST_ROWS_SHOWN = 20;

    @Test
    void answersAsDuckDbDoes(@TempDir Path folder) throws SQLException, IOException {
        var failures = new ArrayList<String>();
        int compared = 0;
        try (Connection sheaf = DriverManager.getConnection("jdbc:sheaf:");
                Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            // Its threads cost more than they gain on tables this small.
            execute(duckDb, List.of("SET threads = 1"));
            List<String> tables = List.of();
            for (long seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
                if (tables.isEmpty() || seed % QUERIES_PER_DATA_SET == 0) {
                    tables = Tables.create(new Dice(~(seed / QUERIES_PER_DATA_SET)));
                    execute(sheaf, tables);
                    execute(duckDb, tables);
                    if (seed / QUERIES_PER_DATA_SET % 2 == 1) {
                        execute(sheaf, Tables.moveToParquet(Files.createTempDirectory(folder, "tables")));
                    }
                }
                boolean ordered = seed % 4 == 0;
                String query = QueryGenerator.generate(new Dice(seed), ordered);
                Answer expected = Answer.of(duckDb, query, ordered);
                Answer actual = Answer.of(sheaf, query, ordered);
                // DuckDB refuses some correlated outer joins. Sheaf must still run them.
                compared += expected.error().isEmpty() ? 1 : 0;
                if (actual.error().isPresent() || (expected.error().isEmpty() && !actual.equals(expected))) {
                    failures.add("%nseed %d: %s%nDuckDB: %s%nSheaf:  %s%n%s;%n"
                            .formatted(seed, query, expected, actual, String.join("; ", tables)));
                }
            }
        }
        failures.sort(Comparator.comparingInt(String::length));
        assertThat(failures)
                .withFailMessage(() -> failures.size() + " differences, shortest first:" + String.join("", failures))
                .isEmpty();
        assertThat(compared).as("queries that DuckDB answered").isGreaterThanOrEqualTo(COUNT * 4 / 5);
    }

    private static void execute(Connection connection, List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    private record Answer(List<String> rows, Optional<String> error) {
        static Answer of(Connection connection, String query, boolean ordered) {
            try (Statement statement = connection.createStatement()) {
                statement.setQueryTimeout(TIMEOUT_SECONDS);
                try (ResultSet result = statement.executeQuery(query)) {
                    List<String> rows = read(result);
                    return new Answer(ordered ? rows : rows.stream().sorted().toList(), Optional.empty());
                }
            } catch (SQLException e) {
                return new Answer(List.of(), Optional.of(e.toString()));
            }
        }

        private static List<String> read(ResultSet result) throws SQLException {
            var rows = new ArrayList<String>();
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                var row = new StringJoiner("|");
                for (int column = 1; column <= width; column++) {
                    Object value = result.getObject(column);
                    // The two give sums different types, and decimals different scales.
                    row.add(
                            value instanceof BigDecimal decimal
                                    ? decimal.stripTrailingZeros().toPlainString()
                                    : String.valueOf(value));
                }
                rows.add(row.toString());
            }
            return rows;
        }

        @Override
        public String toString() {
            return error.orElseGet(
                    () -> rows.size() + " rows " + rows.subList(0, Math.min(rows.size(), MOST_ROWS_SHOWN)));
        }
    }
}
