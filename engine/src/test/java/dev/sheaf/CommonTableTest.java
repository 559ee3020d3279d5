package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which CTEs are computed once, and what reaches into them. Sharing is off, so that only the CTEs' own rules act. */
class CommonTableTest extends FrameFixture {
    @BeforeEach
    void shareNothingElse() {
        session.set("sharing", "off");
    }

    /** The lines of the spool that computes a CTE, which must be the only one of that name. */
    private static String spool(String plan, String name) {
        List<String> spools = Stream.of(plan.split("\n(?=\\S)", -1))
                .filter(tree -> tree.matches("(?s)SpoolExec #\\d+ " + name + " readers=.*"))
                .toList();
        assertThat(spools).as(plan).hasSize(1);
        return spools.getFirst();
    }

    private static long scansOfOrders(String plan) {
        return plan.lines().filter(line -> line.contains("ScanExec orders")).count();
    }

    @Test
    void hintsOverruleCost() {
        String cheap = "WITH x AS %s (FROM orders) FROM x UNION ALL FROM x";
        String dear = "WITH x AS %s (SELECT sum(total) FROM orders GROUP BY customer) FROM x UNION ALL FROM x";
        assertThat(scansOfOrders(session.sql(cheap.formatted("")).explain())).isEqualTo(2);
        assertThat(scansOfOrders(session.sql(cheap.formatted("MATERIALIZED")).explain()))
                .isEqualTo(1);
        assertThat(scansOfOrders(session.sql(dear.formatted("")).explain())).isEqualTo(1);
        assertThat(scansOfOrders(session.sql(dear.formatted("NOT MATERIALIZED")).explain()))
                .isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "always", "off"})
    void aVolatileCteRunsOnce(String sharing) {
        session.set("sharing", sharing);
        for (String hint : List.of("", "NOT MATERIALIZED")) {
            String drawn = "WITH x AS " + hint + " (SELECT id, customer, random() AS r FROM orders) ";
            assertRows(session.sql(drawn + "SELECT count(*) FROM x p JOIN x q USING (r)"), "6");
            assertRows(session.sql(drawn + """
                            SELECT count(DISTINCT p.r) FROM customers c, LATERAL (
                                SELECT p.r FROM x p, x q WHERE p.r = q.r AND p.customer >= c.id AND q.customer >= c.id) p"""), "5");
        }
    }

    @Test
    void aCorrelatedCteReadAtTwoDepthsIsComputedOnceOverDistinctOuterValues() {
        DataFrame frame = session.sql("""
                SELECT o.id, n FROM orders o, LATERAL (
                    WITH x AS (SELECT id FROM customers WHERE id > o.customer)
                    SELECT count(*) AS n FROM x p WHERE EXISTS (FROM x q WHERE q.id > p.id))""");
        assertRows(frame, "10 2", "11 2", "12 2", "13 1", "14 0", "15 0");
        // Customers 1, 2 and 3 have 3, 2 and 1 later ones. Once for each order it would be 12.
        assertThat(spool(frame.explainAnalyze(), "x")
                        .lines()
                        .skip(1)
                        .findFirst()
                        .orElseThrow())
                .contains("[rows=6,");
    }

    @Test
    void aPredicateOfAllReadersMovesIntoTheCte() {
        String query = """
                WITH x AS MATERIALIZED (SELECT customer, sum(total) AS total FROM orders GROUP BY customer)
                SELECT total FROM x WHERE customer < 3 UNION ALL SELECT -total FROM x WHERE total > 10 %s""";
        DataFrame common = session.sql(query.formatted("AND customer < 3"));
        assertRows(common, "45", "7", "-45");
        assertThat(spool(common.explain(), "x")).contains("customer < 3").doesNotContain("> 10");
        DataFrame different = session.sql(query.formatted(""));
        assertThat(spool(different.explain(), "x"))
                .contains("((customer < 3) OR (sum(total) > 10))")
                .containsOnlyOnce("customer < 3");
    }

    @Test
    void aCorrelatedPredicateOfAllReadersMovesIntoTheCte() {
        String query = """
                WITH x AS (SELECT customer AS k, sum(total) AS total FROM orders GROUP BY customer)
                SELECT c.id, n FROM customers c, LATERAL (
                    SELECT count(*) AS n FROM x p, (SELECT k AS j FROM x %s) q WHERE p.k > c.id AND q.j > c.id)""";
        DataFrame common = session.sql(query.formatted(""));
        assertRows(common, "1 4", "2 1", "3 0", "4 0");
        assertThat(spool(common.explain(), "x")).contains("> id");

        DataFrame limited = session.sql(query.formatted("ORDER BY k LIMIT 2"));
        assertRows(limited, "1 2", "2 0", "3 0", "4 0");
        assertThat(spool(limited.explain(), "x")).doesNotContain("> id");
    }

    @ParameterizedTest
    @CsvSource({"auto, ''", "always, MATERIALIZED", "auto, NOT MATERIALIZED"})
    void aChainOfThirtyCtesThatAreEachReadTwicePlansQuickly(String sharing, String hint) {
        session.set("sharing", sharing);
        String chain = IntStream.rangeClosed(1, 30)
                .mapToObj(link -> ", t%d AS %s (SELECT a.id FROM t%d a JOIN t%3$d b ON a.id = b.id)"
                        .formatted(link, hint, link - 1))
                .collect(Collectors.joining("", "WITH t0 AS (SELECT id FROM orders %s)", " SELECT count(*) FROM t30"));
        DataFrame plain = session.sql(chain.formatted(""));
        assertRows(plain, "6");
        assertThat(fastestPlanning(plain)).isLessThan(Duration.ofSeconds(1));

        DataFrame correlated =
                session.sql("SELECT (" + chain.formatted("WHERE customer >= c.id") + ") FROM customers c");
        assertRows(correlated, "5", "2", "1", "0");
        assertThat(fastestPlanning(correlated)).isLessThan(Duration.ofSeconds(1));
    }

    /** Tries again only if it must, since a busy machine can delay any one attempt. */
    private static Duration fastestPlanning(DataFrame frame) {
        Duration fastest = Duration.ofDays(1);
        for (int attempt = 0; attempt < 5 && fastest.toSeconds() >= 1; attempt++) {
            long start = System.nanoTime();
            assertThat(frame.explain().lines().count()).isLessThan(2000);
            fastest = Collections.min(List.of(fastest, Duration.ofNanos(System.nanoTime() - start)));
        }
        return fastest;
    }
}
