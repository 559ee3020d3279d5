package dev.sheaf;

import static dev.sheaf.Expressions.col;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What programs generate: long, wide and deep queries within the limits. Exponential work would meet the timeout. */
class LargeQueriesTest extends SmallStackFixture {
    @TempDir
    Path folder;

    @Test
    void longLists() {
        assertThat(row("SELECT sum(a) FROM t WHERE 2 * a + 9990 IN (" + join(10_000, ", ", "#") + ")"))
                .isEqualTo("(15)");
        assertThat(row("SELECT sum(x) FROM (VALUES " + join(2000, ", ", "(#)") + ") AS v(x)"))
                .isEqualTo("(2001000)");
        assertThat(row("SELECT sum(CASE " + join(2000, " ", "WHEN a + 1990 <= # THEN #") + " END) FROM t"))
                .isEqualTo("(19955)");
    }

    @Test
    void longChainsOfOperators() {
        assertThat(row("SELECT count(*) FROM t WHERE " + join(2000, " OR ", "(a = # AND b = 0)")))
                .isEqualTo("(3)");
        assertThat(row("SELECT count(*) FROM t JOIN t u USING (a) WHERE " + join(2000, " AND ", "a <> # + 4")))
                .isEqualTo("(4)");
        assertThat(row("SELECT sum(" + join(4000, " + ", "a") + ") FROM t")).isEqualTo("(220000)");
        assertThat(row("SELECT max(length(" + join(2000, " || ", "a") + ")) FROM t"))
                .isEqualTo("(4000)");
        assertThat(session.sql("SELECT " + join(2000, " - ", "a") + " FROM t").explain())
                .contains("a - a");
    }

    @Test
    void manyBranchesAndJoins() {
        assertThat(row("SELECT sum(a) FROM (" + join(1000, " UNION ALL ", "SELECT a FROM t WHERE a = #") + ")"))
                .isEqualTo("(55)");
        assertThat(row("SELECT count(*) FROM t t0 " + join(100, " ", "JOIN t t# ON t@.a = t#.a")))
                .isEqualTo("(10)");
        assertThat(row("SELECT " + join(100, " + ", "(SELECT count(*) FROM t WHERE a <= #)")))
                .isEqualTo("(955)");
    }

    @Test
    void wideFiles() {
        for (String format : List.of("parquet", "csv", "arrow")) {
            String file = "'" + folder.resolve("wide." + format) + "'";
            session.execute("COPY (SELECT " + join(2000, ", ", "a + # AS c#") + " FROM t) TO " + file);
            assertThat(row("SELECT " + join(2000, ", ", "min(c#) - 1") + " FROM " + file))
                    .isEqualTo("(" + join(2000, ", ", "#") + ")");
        }
    }

    @Test
    void theDeepestTypeSurvivesAFile() {
        String deepest = nest(100, "[", "1", "]");
        for (String format : List.of("parquet", "arrow")) {
            String file = "'" + folder.resolve("deep." + format) + "'";
            session.execute("COPY (SELECT " + deepest + " AS v) TO " + file);
            assertThat(row("SELECT v::TEXT FROM " + file)).isEqualTo("(" + deepest + ")");
        }
    }

    @Test
    void manyFiles() throws IOException {
        Path first = folder.resolve("0.parquet");
        session.table("t").write(first);
        for (int i = 1; i < 10_000; i++) {
            Files.copy(first, folder.resolve(i + ".parquet"));
        }
        assertThat(row("SELECT sum(a) FROM '" + folder + "' WHERE b = 0")).isEqualTo("(180000)");
    }

    /** Each depth is tried, because the deepest that stays on the caller's thread comes nearest to its end. */
    @Test
    void nestingOnBothSidesOfTheMoveToALargeStack() {
        for (int depth = 1; depth < 190; depth += 1 + depth / 12) {
            assertThat(row("SELECT max(" + nest(depth, "abs(", "a", ")") + ") FROM t"))
                    .isEqualTo("(10)");
            assertThat(row("SELECT max(a" + " + b - b".repeat(depth) + ") FROM t"))
                    .isEqualTo("(10)");
            assertThat(row("SELECT max(" + nest(depth, "CASE WHEN a > 0 THEN ", "a", " END") + ") FROM t"))
                    .isEqualTo("(10)");
            assertThat(row(nest(depth, "SELECT max(a) AS a FROM (", "FROM t", ")")))
                    .isEqualTo("(10)");
        }
    }

    @Test
    void aPredicateDoesNotDoubleThroughEachProjection() {
        assertThat(row("SELECT count(*) FROM (" + nest(100, "SELECT a - a AS a FROM (", "FROM t", ")")
                        + ") WHERE a = 0"))
                .isEqualTo("(10)");
    }

    @Test
    void aChainOfCommonTablesThatEachReadTheLastTwice() {
        String chain = join(60, ", ", "c# AS (SELECT a FROM c@ x JOIN c@ y USING (a) WHERE a > 1)");
        assertThat(row("WITH c0 AS (FROM t), " + chain + " SELECT sum(a) FROM c60"))
                .isEqualTo("(54)");
    }

    @Test
    void aChainOfViews() {
        session.execute("CREATE VIEW v0 AS FROM t; " + join(60, "; ", "CREATE VIEW v# AS SELECT a + 1 AS a FROM v@"));
        assertThat(row("SELECT min(a) FROM v60")).isEqualTo("(61)");
    }

    @Test
    void longChainsOfFramesAndExpressions() {
        DataFrame frame = session.table("t");
        DataFrame union = frame;
        Expression sum = col("a");
        for (int i = 0; i < 400; i++) {
            frame = frame.withColumn("a", col("a").plus(1));
            union = union.unionAll(session.table("t"));
            sum = sum.plus(col("b"));
        }
        assertThat(texts(frame.select(sum).limit(1).execute())).containsExactly("(801)");
        assertThat(union.execute().toList()).hasSize(4010);
    }

    @Test
    void aLargeConstantIsComputedOnceForAllRows() {
        session.set("memory_limit", "32MB");
        assertThat(row("SELECT count(*) FROM generate_series(1, 5000) s(i) WHERE i::TEXT < repeat('x', 2000000)"))
                .isEqualTo("(5000)");
    }

    @Test
    void searchesTakeLinearTime() {
        String text = "repeat('a', 3000000)";
        assertThat(row("SELECT strpos(" + text + " || 'ba', repeat('a', 1000000) || 'ba')"))
                .isEqualTo("(2000001)");
        assertThat(row("SELECT " + text + " LIKE '%' || repeat('a', 40000) || 'ba%'"))
                .isEqualTo("(false)");
        assertThat(row("SELECT " + text + " LIKE repeat('%a', 20000) || '%b%'")).isEqualTo("(false)");
        assertThat(row("SELECT repeat('a', 10000) || '!' ~ '^(a+)+$'")).isEqualTo("(false)");
        assertThat(row("SELECT 'a' ~ repeat('a?', 10000)")).isEqualTo("(true)");
    }
}
