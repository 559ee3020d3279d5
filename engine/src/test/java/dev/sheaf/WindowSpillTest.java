package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sheaf.error.SheafException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowSpillTest extends SpillFixture {
    private static final String OPERATOR = "WindowExec";

    @BeforeEach
    void createTable() {
        session.set("threads", "2");
        createRows("t", 30_000, 10_007);
    }

    /** Two partitions too large for memory, the first of them NULL, among many small ones. */
    private void assertSameOverSkewedPartitions(String order, String calls) {
        assertSpillsToSameRows(
                OPERATOR,
                "SELECT i, " + calls
                        + " FROM t WINDOW w AS (PARTITION BY CASE i % 5 WHEN 0 THEN i % 500 WHEN 1 THEN 251 WHEN 2 THEN 251 END "
                        + order + ")");
    }

    @Test
    void manySmallPartitions() {
        assertSpillsToSameRows(OPERATOR, """
                SELECT i, rank() OVER w, lag(list) OVER w, sum(wide) OVER w, count(DISTINCT k) OVER w, median(i) OVER w
                FROM t WINDOW w AS (PARTITION BY left(text, 24) ORDER BY i)""");
    }

    @Test
    void rankingsWithTies() {
        assertSameOverSkewedPartitions(
                "ORDER BY text DESC",
                "rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, count(*) OVER w");
    }

    @Test
    void shiftsAndTiles() {
        assertSameOverSkewedPartitions("ORDER BY k, i", """
                row_number() OVER w, ntile(7) OVER w, ntile(nullif(i % 4, 0)) OVER w, lag(text) OVER w, lead(wide, 5000, -1) OVER w,
                lag(text, -2, text) OVER w, lead(text, 0) OVER w, lag(text, 2 IGNORE NULLS) OVER w, lead(wide IGNORE NULLS) OVER w,
                lead(i, 1000000000000) OVER w, lag(1) OVER w""");
    }

    @Test
    void framesThatStartWithThePartition() {
        assertSameOverSkewedPartitions("ORDER BY k, i", """
                sum(wide) OVER w, max(text) FILTER (WHERE i % 7 = 0) OVER w, first_value(wide IGNORE NULLS) OVER w,
                last_value(text IGNORE NULLS) OVER w, nth_value(text, 5000) OVER w,
                avg(i) OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND 3 PRECEDING),
                count(k) OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND 3000 FOLLOWING),
                last_value(i) OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)""");
    }

    @Test
    void wholePartitions() {
        assertSameOverSkewedPartitions(
                "", "sum(wide) OVER w, min(text) OVER w, count(*) OVER w, median(i) OVER w, rank() OVER w");
    }

    @ParameterizedTest
    @ValueSource(strings = {"i % 7", "i % 50000"})
    void hashedPartitionsThatFitAndThatDoNot(String key) {
        assertSpillsToSameRows(
                OPERATOR,
                "SELECT sum(i * total) FROM (SELECT i, sum(i) OVER (PARTITION BY %s) AS total FROM range(200000) AS s(i))"
                        .formatted(key));
    }

    @Test
    void aRankLimitWithTooManyPartitionsToRemember() {
        assertSpillsToSameRows(OPERATOR, """
                SELECT count(*), sum(i) FROM (
                  SELECT i FROM range(200000) AS s(i) QUALIFY rank() OVER (PARTITION BY i % 50000 ORDER BY i DESC) <= 3)""");
    }

    @Test
    void movingDistinctAndMode() {
        assertSameOverSkewedPartitions(
                "ORDER BY k, i ROWS BETWEEN 300 PRECEDING AND 3 FOLLOWING",
                "count(DISTINCT text) OVER w, mode(i % 13) OVER w");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ROWS BETWEEN 700 PRECEDING AND 3 FOLLOWING",
                "ROWS BETWEEN 2 FOLLOWING AND 5 FOLLOWING",
                "ROWS BETWEEN 9 PRECEDING AND 4 PRECEDING"
            })
    void slidingRows(String frame) {
        assertSameOverSkewedPartitions(
                "ORDER BY k, i",
                "sum(i) OVER (w %1$s), last_value(text) OVER (w %1$s), median(i) OVER (w %1$s)".formatted(frame));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RANGE BETWEEN 50 PRECEDING AND 7 FOLLOWING",
                "RANGE BETWEEN 3 FOLLOWING AND 9 FOLLOWING",
                "RANGE CURRENT ROW EXCLUDE CURRENT ROW",
                "GROUPS BETWEEN 3 PRECEDING AND 2 FOLLOWING EXCLUDE TIES",
                "GROUPS BETWEEN 5 PRECEDING AND 2 PRECEDING"
            })
    void slidingPeers(String frame) {
        assertSameOverSkewedPartitions(
                "ORDER BY k DESC", "sum(i) OVER (w %1$s), max(text) OVER (w %1$s)".formatted(frame));
    }

    @Test
    void aCallThatMayReadAnyRowNeedsItsPartitionInMemory() {
        String call = "SELECT sum(n) FROM (SELECT lag(i, i %% 5) OVER (ORDER BY i DESC) AS n FROM range(%d) AS s(i))";
        assertSpillsToSameRows(OPERATOR, call.formatted(30_000));
        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(() -> session.sql(call.formatted(400_000)).execute().toList())
                .withMessageContainingAll(OPERATOR, "memory_limit of 3000000");
    }

    @Test
    void onePartitionManyTimesTheLimit() {
        assertSpillsToSameRows(OPERATOR, """
                SELECT sum(a * i), sum(b), sum(c), sum(d) FROM (
                  SELECT i, row_number() OVER w AS a, sum(i) OVER w AS b, lead(i, 100000) OVER w AS c, min(i) OVER (w ROWS 10 PRECEDING) AS d
                  FROM range(400000) AS s(i) WINDOW w AS (ORDER BY i * 7919 % 400009))""");
    }
}
