package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JoinSpillTest extends SpillFixture {
    @BeforeEach
    void createTables() {
        session.set("threads", "2");
        createRows("small", 40_000, 30_011);
        createRows("large", 90_000, 50_021);
        // The planner builds on the smaller side, so the giant key of "skewed" is in the table.
        session.execute("""
                CREATE VIEW skewed AS SELECT i, CASE WHEN i % 10 > 0 THEN 7 WHEN i % 30 > 0 THEN i END AS k,
                  repeat('s', 30) || CAST(i AS VARCHAR) AS text FROM generate_series(1, 40000) AS s(i);
                CREATE VIEW spread AS SELECT i, CASE WHEN i % 9000 = 0 THEN 7 WHEN i % 50 > 0 THEN i + 10 END AS k,
                  CAST(i AS VARCHAR) AS text FROM generate_series(1, 90000) AS s(i)""");
    }

    /** Each has a residual or test that only a few rows of a giant key meet, so that chunks disagree. */
    static Stream<Arguments> modes() {
        String on = " a.k = b.k AND (a.k <> 7 OR a.i + b.i IN (9001, 19001, 57001))";
        String where = on + " AND a.text <> b.text";
        String pairs = "SELECT a.i, a.text, b.i, b.text FROM ";
        String mark = "SELECT a.i, a.text, a.i % 3 = ANY (SELECT nullif(b.i % 20011 + length(b.text), 50) FROM ";
        return Stream.of(
                Arguments.of("INNER", pairs + "$probe a JOIN $build b ON" + on),
                Arguments.of("PROBE_OUTER", pairs + "$probe a LEFT JOIN $build b ON" + on),
                Arguments.of("BUILD_OUTER", pairs + "$build a LEFT JOIN $probe b ON" + on),
                Arguments.of("FULL", pairs + "$probe a FULL JOIN $build b ON" + on),
                Arguments.of(
                        "SINGLE",
                        "SELECT i, (SELECT b.text FROM $build b WHERE a.k = b.k AND abs(b.i - a.i / 3 - 1) < 1) FROM $probe a"),
                Arguments.of(
                        "PROBE_SEMI",
                        "SELECT i FROM $probe a WHERE EXISTS (SELECT 1 FROM $build b WHERE" + where + ")"),
                Arguments.of(
                        "PROBE_ANTI",
                        "SELECT i FROM $probe a WHERE NOT EXISTS (SELECT 1 FROM $build b WHERE" + where + ")"),
                Arguments.of(
                        "BUILD_SEMI",
                        "SELECT i FROM $build a WHERE EXISTS (SELECT 1 FROM $probe b WHERE" + where + ")"),
                Arguments.of(
                        "BUILD_ANTI",
                        "SELECT i FROM $build a WHERE NOT EXISTS (SELECT 1 FROM $probe b WHERE" + where + ")"),
                Arguments.of("PROBE_MARK", mark + "$build b WHERE" + where + ") FROM $probe a"),
                Arguments.of("BUILD_MARK", mark + "$probe b WHERE" + where + ") FROM $build a"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("modes")
    void everyModeWithAGiantKey(String mode, String query) {
        assertSpillsToSameRows(
                "HashJoinExec " + mode, query.replace("$build", "skewed").replace("$probe", "spread"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "wide", "list", "struct", "span"})
    void keysAndColumnsOfEveryLayout(String key) {
        assertSpillsToSameRows(
                "HashJoinExec",
                "SELECT a.i, b.* FROM large a JOIN small b ON a." + key + " = b." + key
                        + " WHERE a.i % 2 + b.i % 5 = 0");
    }

    @Test
    void nullKeysThatMatch() {
        assertSpillsToSameRows("HashJoinExec", """
                SELECT count(*), sum(a.i * b.i), max(b.text) FROM large a JOIN small b ON a.k IS NOT DISTINCT FROM b.k""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "coalesce(text, '')"})
    void aNullInOnePartitionReachesEveryMarkOfNotIn(String member) {
        assertSpillsToSameRows(
                "NULL_AWARE_MARK", "SELECT i, text NOT IN (SELECT " + member + " FROM small) FROM large");
    }

    @Test
    void aSecondMatchInAnotherChunkIsAnError() {
        session.set("memory_limit", TINY);
        assertFails(
                ErrorKind.DATA,
                "more than one row",
                () -> session.sql(
                                "SELECT (SELECT b.text FROM skewed b WHERE a.k = b.k AND abs(b.i % 39000 - a.i / 9000) < 1) FROM spread a")
                        .execute()
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"JOIN", "LEFT JOIN", "FULL JOIN"})
    void aJoinWithoutKeys(String kind) {
        assertSpillsToSameRows("nested loop", """
                SELECT a.i, b.i, b.text FROM (SELECT i FROM range(1000000) AS s(i) WHERE sign(i %% 25000) <> 1) a %s
                  (SELECT i, CAST(i AS VARCHAR) || repeat('y', 60) AS text FROM range(50000) AS s(i)) b
                ON abs(a.i / 17 - b.i) < 2""".formatted(kind));
    }

    @Test
    void partitionsThatDoNotFitAreSplitAgain() {
        assertSpillsToSameRows("HashJoinExec", """
                SELECT count(*), sum(a.i), count(b.i), max(b.text) FROM range(400000) AS a(i) LEFT JOIN
                  (SELECT i * 3 AS i, repeat('z', 100) || CAST(i AS VARCHAR) AS text FROM range(200000) AS s(i)) b ON a.i = b.i""");
    }

    @Test
    void theFilterOfASpilledBuildSideStillPrunes(@TempDir Path folder) {
        Path file = folder.resolve("facts.parquet");
        session.execute("COPY (SELECT i FROM range(400000) AS s(i)) TO '" + file + "' (ROW_GROUP_SIZE 20000)");
        session.register("facts", file);
        String query = "SELECT f.i, b.text FROM facts f JOIN small b ON f.i = b.i * 2 + 100000";
        assertSpillsToSameRows("HashJoinExec", query);
        assertThat(session.explainAll(query, ExplainMode.ANALYZE))
                .contains("[100002, 180000] in bloom filter", "row_groups_skipped=15");
    }

    @Test
    void aChainOfJoinsUnderAnAggregateAndALimit() {
        String chain =
                "FROM large a JOIN small b ON a.k = b.i JOIN small c ON b.k = c.i LEFT JOIN small d ON c.k = d.i";
        assertSpillsToSameRows(
                "HashJoinExec", "SELECT b.text, count(*), max(c.text), min(d.text) " + chain + " GROUP BY ALL");
        assertThat(session.sql("SELECT b.text, c.text, d.text " + chain + " LIMIT 5")
                        .execute()
                        .toList())
                .hasSize(5);
    }
}
