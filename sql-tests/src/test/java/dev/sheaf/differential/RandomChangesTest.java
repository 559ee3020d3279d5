package dev.sheaf.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs random changes in Sheaf and in DuckDB, and compares each one's outcome and the table that it leaves. */
class RandomChangesTest {
    private static final int STATEMENTS = 40;
    private static final List<String> VIOLATION = List.of("violates a constraint");

    private final List<String> history = new ArrayList<>();
    private Connection sheaf;
    private Connection duckDb;

    static LongStream seeds() {
        long first = Long.getLong("differential.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("changes.count", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void inMemory(long seed) throws SQLException {
        compare("jdbc:sheaf:", seed);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void inAFolder(long seed, @TempDir Path folder) throws SQLException {
        compare("jdbc:sheaf:" + folder, seed);
    }

    private void compare(String url, long seed) throws SQLException {
        // The first draws from neighbouring seeds are nearly equal.
        var random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
        var generator = new ChangeGenerator(random);
        try (Connection ours = DriverManager.getConnection(url);
                Connection theirs = DriverManager.getConnection("jdbc:duckdb:")) {
            sheaf = ours;
            duckDb = theirs;
            for (String statement : generator.setUp()) {
                define(statement);
            }
            boolean inTransaction = false;
            for (int i = 0; i < STATEMENTS; i++) {
                if (random.nextInt(8) == 0) {
                    define(inTransaction ? (random.nextBoolean() ? "COMMIT" : "ROLLBACK") : "BEGIN");
                    inTransaction = !inTransaction;
                } else if (!inTransaction && random.nextInt(6) == 0) {
                    define(generator.alteration());
                } else if (agree(generator.change()).equals(VIOLATION) && inTransaction) {
                    // DuckDB cannot go on with a transaction in which a statement has failed.
                    define("ROLLBACK");
                    inTransaction = false;
                }
                agree("SELECT * FROM t");
                history.removeLast();
            }
        }
    }

    private void define(String sql) throws SQLException {
        history.add(sql);
        for (Connection engine : List.of(sheaf, duckDb)) {
            try (Statement statement = engine.createStatement()) {
                statement.execute(sql);
            }
        }
    }

    private List<String> agree(String sql) throws SQLException {
        history.add(sql);
        List<String> expected = outcome(duckDb, sql);
        assertThat(outcome(sheaf, sql)).as(() -> String.join(";\n", history)).isEqualTo(expected);
        return expected;
    }

    /** The sorted rows, or the count. */
    private static List<String> outcome(Connection engine, String sql) throws SQLException {
        try (Statement statement = engine.createStatement()) {
            if (!statement.execute(sql)) {
                return List.of(statement.getUpdateCount() + " changed");
            }
            ResultSet result = statement.getResultSet();
            int width = result.getMetaData().getColumnCount();
            var rows = new ArrayList<String>();
            while (result.next()) {
                var row = new StringBuilder();
                for (int column = 1; column <= width; column++) {
                    row.append(result.getString(column)).append(' ');
                }
                rows.add(row.toString());
            }
            return rows.stream().sorted().toList();
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("23")
                    || e.getMessage().contains("Constraint Error")) {
                return VIOLATION;
            }
            throw new SQLException(sql, e);
        }
    }
}
