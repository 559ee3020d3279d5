package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sheaf.error.SheafException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateSpillTest extends SpillFixture {
    private static final String OPERATOR = "HashAggregateExec";

    @BeforeEach
    void createTable() {
        session.set("threads", "2");
        createRows("t", 60_000, 40_009);
    }

    @ParameterizedTest
    @ValueSource(strings = {"k", "text", "wide", "list", "struct", "fraction", "span", "k % 7, text"})
    void keysOfEveryLayout(String keys) {
        assertSpillsToSameRows(OPERATOR, "SELECT " + keys + ", count(*), sum(i), min(i), max(i) FROM t GROUP BY ALL");
    }

    @Test
    void statesOfEveryLayout() {
        assertSpillsToSameRows(OPERATOR, """
                SELECT k / 3, sum(wide), avg(i), max(text), min(list), median(i), count(*) FILTER (WHERE i % 2 = 0),
                  string_agg(text, ',' ORDER BY i), approx_count_distinct(i), sum(span)
                FROM t GROUP BY ALL""");
    }

    @Test
    void distinctRowsAndArguments() {
        assertSpillsToSameRows(OPERATOR, "SELECT DISTINCT text, wide FROM t");
        assertSpillsToSameRows(OPERATOR, "SELECT count(DISTINCT text) FROM t");
        assertSpillsToSameRows(
                OPERATOR,
                "SELECT i % 3, count(DISTINCT text), sum(DISTINCT wide), sum(i) FROM t GROUP BY ROLLUP (i % 3)");
    }

    @Test
    void partitionsThatDoNotFitAreSplitAgain() {
        session.set("threads", "1");
        assertSpillsToSameRows(OPERATOR, """
                SELECT count(*), sum(n), sum(length(key)), min(n), max(n) FROM (
                  SELECT repeat('k', 100) || CAST(i % 280000 AS VARCHAR) AS key, count(*) AS n
                  FROM generate_series(1, 300000) AS s(i) GROUP BY ALL)""");
    }

    @Test
    void tablesThatWorkersShareSpillToo() {
        session.set("memory_limit", "48MB");

        assertThat(texts(session.sql("""
                SELECT count(*), min(n), max(n), sum(total) FROM (
                  SELECT i % 700000 * 1000000007 AS key, count(*) AS n, sum(i) AS total
                  FROM range(1400000) AS s(i) GROUP BY ALL)""").execute())).containsExactly("(700000, 2, 2, 979999300000)");
    }

    @Test
    void oneLargeGroupAmongManySmall() {
        assertSpillsToSameRows(OPERATOR, "SELECT CASE WHEN i % 4 > 0 THEN i END AS key, median(i) FROM t GROUP BY ALL");
    }

    @Test
    void theBranchesOfAUnionShareTheirTables() {
        String branches = IntStream.range(0, 150)
                .mapToObj(branch ->
                        "SELECT i FROM generate_series(" + branch * 900 + ", " + (branch * 900 + 999) + ") AS s(i)")
                .collect(Collectors.joining(" UNION ALL "));
        assertSpillsToSameRows(
                OPERATOR,
                "SELECT n, count(*) FROM (SELECT i, count(*) AS n FROM (" + branches + ") GROUP BY i) GROUP BY n");
    }

    @Test
    void aGroupThatCannotFitFailsItsQueryAlone() {
        session.set("memory_limit", TINY);
        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(() -> session.sql("SELECT i % 2, median(i) FROM range(2000000) AS s(i) GROUP BY ALL")
                        .execute()
                        .toList())
                .withMessageContainingAll(OPERATOR, "memory_limit of 3000000");
        assertThat(texts(session.sql("SELECT count(DISTINCT k) FROM t").execute()))
                .containsExactly("(39596)");
    }
}
