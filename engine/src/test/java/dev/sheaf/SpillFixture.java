package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.MemoryReservation;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares what a query gives under a tiny memory limit with what it gives without one. The tables are views, so that
 * they take none of the limit.
 */
abstract class SpillFixture extends SessionFixture {
    static final String TINY = "3MB";

    @TempDir
    Path spills;

    @BeforeEach
    void useOwnFolder() {
        session.set("temp_directory", spills.toString());
    }

    @AfterEach
    void leavesNothingBehind() {
        assertThat(database.budget().used()).isZero();
        assertThat(database.disk().used()).isZero();
        assertThat(spills).isEmptyDirectory();
        try (MemoryReservation probe = database.budget().reservation("Test")) {
            assertThat(probe.expect(database.budget().limit() / 2))
                    .as("No growth is still announced")
                    .isTrue();
        }
    }

    /** Rows {@code i} from 1, with columns of every layout that repeat every {@code period} rows and have NULLs. */
    void createRows(String name, int rows, int period) {
        session.execute("CREATE VIEW " + name + " AS " + """
                SELECT i, CASE WHEN k % 97 <> 0 THEN k END AS k,
                  CASE WHEN k % 89 <> 0 THEN repeat('x', CAST(k % 23 AS INTEGER)) || CAST(k AS VARCHAR) END AS text,
                  CASE WHEN k % 83 <> 0 THEN CAST(k AS DECIMAL(38, 2)) * CASE WHEN k % 3 = 0 THEN 1000000000000000000 ELSE -1 END END AS wide,
                  CASE WHEN k % 79 <> 0 THEN [k, NULL, k % 5] END AS list,
                  {'a': k % 1000, 'b': CAST(k / 1000 AS VARCHAR)} AS struct,
                  CASE k % 1000 WHEN 0 THEN CAST('NaN' AS DOUBLE) ELSE CAST(k AS DOUBLE) / 4 END AS fraction,
                  k * INTERVAL '1 hour' AS span
                """ + "FROM (SELECT i, i * 7919 % " + period
                + " AS k FROM generate_series(1, " + rows + ") AS s(i))");
    }

    /** The rows may come in any order. {@code operator} must spill, as its line of the plan shows. */
    void assertSpillsToSameRows(String operator, String query) {
        assertSpills(operator, query, rows -> rows.stream().sorted().toList());
    }

    void assertSpillsToSameOrder(String operator, String query) {
        assertSpills(operator, query, rows -> rows);
    }

    private void assertSpills(String operator, String query, UnaryOperator<List<String>> normalize) {
        session.execute("RESET memory_limit");
        List<String> expected = normalize.apply(texts(session.sql(query).execute()));
        session.set("memory_limit", TINY);
        List<String> actual = normalize.apply(texts(session.sql(query).execute()));
        assertThat(actual.size()).as(query).isEqualTo(expected.size()).isPositive();
        for (int i = 0; i < actual.size(); i++) {
            if (!actual.get(i).equals(expected.get(i))) {
                assertThat(actual.get(i)).as("Row %d of %s", i, query).isEqualTo(expected.get(i));
            }
        }
        assertThat(session.explainAll(query, ExplainMode.ANALYZE).lines())
                .as(query)
                .anyMatch(line -> line.contains(operator) && line.contains("bytes_spilled="));
    }
}
