package dev.sheaf;

import static dev.sheaf.Expressions.avg;
import static dev.sheaf.Expressions.call;
import static dev.sheaf.Expressions.col;
import static dev.sheaf.Expressions.count;
import static dev.sheaf.Expressions.lit;
import static dev.sheaf.Expressions.max;
import static dev.sheaf.Expressions.scalar;
import static dev.sheaf.Expressions.sql;
import static dev.sheaf.Expressions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTest extends FrameFixture {
    @BeforeEach
    void writeEvents(@TempDir Path folder) {
        Path file = folder.resolve("events.parquet");
        session.sql("SELECT i AS id, i % 10 AS kind FROM generate_series(1, 5000) AS s(i)")
                .write(file);
        session.register("events", file);
    }

    private DataFrame events() {
        return session.table("events");
    }

    private static List<String> scans(String analyzed) {
        return analyzed.lines().filter(line -> line.contains("ParquetScanExec")).toList();
    }

    private static void assertReadOnce(String analyzed) {
        assertThat(scans(analyzed)).as(analyzed).singleElement().asString().containsPattern("rows_scanned=5000\\b");
    }

    private static long caches(String plan) {
        return plan.lines()
                .filter(line -> line.matches("SpoolExec #\\d+ cache .*"))
                .count();
    }

    private static DataFrame usedThreeTimes(DataFrame frame) {
        return frame.filter(col("id").gt(scalar(frame.aggregate(avg(col("id"))))))
                .joinUsing(frame.groupBy("kind").aggregate(count().as("n")), JoinType.INNER, "kind")
                .aggregate(count(), sum(col("n")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "always", "off"})
    void aCachedFrameUsedThreeTimesIsReadOnce(String sharing) {
        session.set("sharing", sharing);
        DataFrame frame = usedThreeTimes(events().cache());
        assertRows(frame, "2500 1250000");
        assertReadOnce(frame.explainAnalyze());
    }

    @Test
    void withoutTheCacheAndWithoutSharingItIsReadThreeTimes() {
        session.set("sharing", "off");
        assertThat(scans(usedThreeTimes(events()).explainAnalyze())).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "always", "off"})
    void aBatchReadsACachedFrameOnce(String sharing) {
        session.set("sharing", sharing);
        DataFrame cached = events().cache();
        DataFrame total = cached.aggregate(count());
        // The CTE of the second frame takes an ordinal that the cache has in the first.
        DataFrame sevens = session.sql("WITH k AS MATERIALIZED (SELECT 7 AS kind) SELECT * FROM k")
                .joinUsing(cached, JoinType.INNER, "kind")
                .aggregate(max(col("id")));
        List<DataFrame> batch = List.of(total, sevens, cached.sort("id").limit(1), total);
        try (Results results = session.executeAll(batch)) {
            assertThat(Stream.of(3, 2, 1, 0).flatMap(position -> rows(results.get(position)).stream()))
                    .containsExactly("5000", "1 1", "4997", "5000");
        }
        assertReadOnce(session.explainAll(batch, ExplainMode.ANALYZE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "always", "off"})
    void nestedCachesAreOneSubtreeEach(String sharing) {
        session.set("sharing", sharing);
        DataFrame inner = events().cache();
        DataFrame outer =
                inner.groupBy("kind").aggregate(max(col("id")).as("id")).cache();
        DataFrame frame = outer.select("id")
                .unionAll(inner.select("id"))
                .unionAll(outer.cache().select("id"))
                .aggregate(count());
        assertRows(frame, "5020");
        assertThat(caches(frame.explain())).isEqualTo(2);
        assertReadOnce(frame.explainAnalyze());
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "always", "off"})
    void everyReaderSeesTheSameRandomValues(String sharing) {
        session.set("sharing", sharing);
        DataFrame drawn = events().select(call("random").as("r")).cache();
        assertRows(drawn.except(drawn));
        try (Results results = session.executeAll(drawn, drawn.alias("again"))) {
            assertThat(rows(results.get(1)).stream().sorted().toList())
                    .hasSize(5000)
                    .isEqualTo(rows(results.get(0)).stream().sorted().toList());
        }
    }

    @Test
    void sqlAndFramesReadOneCacheThroughAView() {
        session.set("sharing", "off");
        DataFrame cached = events().cache();
        session.register("held", cached);
        DataFrame pairs = session.sql(
                "WITH k AS MATERIALIZED (SELECT 7 AS id) SELECT count(*) FROM k JOIN held a USING (id), held b WHERE a.id = b.kind");
        assertRows(pairs, "500");
        assertReadOnce(session.explainAll(
                List.of(pairs, cached.filter(sql("id IN (SELECT kind FROM held)"))), ExplainMode.ANALYZE));
    }

    @Test
    void aBareCacheTakesAnAlias() {
        DataFrame cached = events().cache();
        DataFrame pairs = cached.alias("a").join(cached.alias("b"), col("a.id").eq(col("b.kind")));
        assertRows(pairs.aggregate(count()), "4500");
        assertThat(caches(pairs.explain())).isEqualTo(1);
    }

    @Test
    void aReaderThatFailsLeavesTheOthersWhole() {
        DataFrame cached = events().cache();
        try (Results results =
                session.executeAll(cached.select(lit(1).divide(col("kind"))), cached.aggregate(count()))) {
            assertFails(ErrorKind.DATA, "Division by zero", () -> rows(results.get(0)));
            assertThat(rows(results.get(1))).containsExactly("5000");
        }
    }

    @Test
    void aChainOfCachesThatAreEachReadTwiceStaysLinear() {
        DataFrame frame = session.sql("SELECT 1::BIGINT AS n").cache();
        for (int link = 0; link < 40; link++) {
            frame = frame.unionAll(frame)
                    .aggregate(sum(col("n")).cast("BIGINT").as("n"))
                    .cache();
        }
        assertRows(frame, Long.toString(1L << 40));
        assertThat(caches(frame.explain())).isEqualTo(41);
    }
}
