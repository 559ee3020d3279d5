package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.extension.Aggregator;
import java.io.Serializable;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IngestionTest extends StreamFixture {
    @Test
    void twoRefreshWindowsShareOneScanThatReadsWhatItIsCharged() {
        session.execute(STREAM + ";" + SUMMARIES);
        assertThat(workload()).contains("rows_per_second=1000 (assumed)").containsOnlyOnce("Scan every");
        insertEachSecond(1, 121);
        assertThat(workload().lines().map(line -> line.replaceAll("=[0-9.]+us/s", "")))
                .containsExactly(
                        "Stream m rows_per_second=6",
                        "  Scan every=10s rows=60 cost [executions=12, rows_scanned=720]",
                        "    Summary a window=10s",
                        "    Summary b window=60s open",
                        "    Open windows cost",
                        "  Estimated cost: chosen, shared, separate");
        assertThat(workload()).containsPattern("chosen=(\\S+), shared=\\1,");
    }

    @Test
    void withoutIncrementalIngestionEachRefreshWindowHasItsScan() {
        session.execute("SET incremental_ingestion = false;" + STREAM + ";" + SUMMARIES);
        insertEachSecond(1, 121);
        assertThat(workload().lines().map(line -> line.replaceAll("=[0-9.]+us/s", "")))
                .containsExactly(
                        "Stream m rows_per_second=6",
                        "  Scan every=10s rows=60 cost [executions=12, rows_scanned=720]",
                        "    Summary a window=10s",
                        "  Scan every=60s rows=360 cost [executions=2, rows_scanned=720]",
                        "    Summary b window=60s",
                        "  Estimated cost: chosen, separate");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bothPlansGiveTheQueryTimeAnswerWithinTheSketchesBounds(boolean incremental) {
        session.execute("SET incremental_ingestion = " + incremental + ";" + STREAM + ";" + SUMMARIES);
        for (int first = 1; first < 1300; first += 37) {
            insert(first, first + 36);
        }
        String raw = "(FROM m WHERE ts <= TIMESTAMP '1970-01-01 00:20:00')";
        String quantiles = "SELECT series, sum(n) AS n, sketch_quantile(sketch_merge(sketch), 0.9) AS q FROM %s"
                + " WHERE window_end <= TIMESTAMP '1970-01-01 00:20:00' GROUP BY series";
        // KLL is random. Twice its bound of 1.33% fails far less than once in a million runs.
        assertThat(number("SELECT count(*) FROM (SELECT 1 FROM (" + quantiles.formatted("a") + ") JOIN " + raw
                        + " USING (series) GROUP BY series, n"
                        + " HAVING n = count(*) AND abs(count_if(value <= q) / CAST(n AS DOUBLE) - 0.9) < 0.0266)"))
                .isEqualTo(6);
        assertThat(number("SELECT count(*) FROM (SELECT 1 FROM (" + quantiles.formatted("b") + ") JOIN " + raw
                        + " USING (series) GROUP BY series, n, q"
                        + " HAVING n = count(*) AND abs(q / quantile_disc(value, 0.9) - 1) <= 0.0101)"))
                .isEqualTo(6);
    }

    /** Rows out of order, widths that do not divide each other, and plans that change while windows are open. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void anyMergeableAggregateMatchesItsQueryWhateverThePlan(int seed) {
        String calls = "count(*) AS n, sum(v) AS total, avg(v) AS mean, min(t) AS least, median(v) AS middle,"
                + " round(var_pop(v), 4) AS spread, list(v ORDER BY v) AS every_value, approx_distinct(v) AS kinds,"
                + " max(v) FILTER (WHERE v % 2 = 0) AS even";
        var random = new Random(seed);
        session.execute("CREATE STREAM e (k INT, ts TIMESTAMPTZ, v INT, t VARCHAR)");
        List<Integer> widths = List.of(4, 6, 20, 25);
        for (int step = 0; step < 24; step++) {
            if (step % 3 == 0 && step / 3 < widths.size()) {
                session.execute(
                        "CREATE SUMMARY s%1$d EVERY INTERVAL %1$d SECOND AS SELECT k, %2$s FROM e WHERE v > 2 GROUP BY k"
                                .formatted(widths.get(step / 3), calls));
            }
            session.set("sharing", List.of("auto", "always", "always", "off").get(random.nextInt(4)));
            int now = step * 5 - 40;
            session.execute("INSERT INTO e VALUES "
                    + Stream.generate(() -> "(nullif(%d, 0), to_timestamp(%d), %d, 't%d')"
                                    .formatted(
                                            random.nextInt(3),
                                            now - random.nextInt(random.nextInt(9) == 0 ? 60 : 6),
                                            random.nextInt(30),
                                            random.nextInt(99)))
                            .limit(1 + random.nextInt(12))
                            .collect(Collectors.joining(", ")));
        }
        for (int width : widths) {
            assertThat(query("FROM s" + width + " ORDER BY 1, 2"))
                    .isNotEmpty()
                    .isEqualTo(query(
                            ("SELECT to_timestamp(ceil(epoch(ts) / %1$d.0) * %1$d + 0) AS w, k, %2$s FROM e WHERE v > 2 GROUP BY ALL"
                                            + " HAVING w < (SELECT max(ts) FROM e) ORDER BY 1, 2")
                                    .formatted(width, calls)));
        }
    }

    record Count(long rows) implements Serializable {}

    @Test
    void aUserDefinedAggregateMergesAcrossRuns() {
        session.register(
                "tally", UserFunction.aggregate(Double.class, Long.class, new Aggregator<Double, Count, Long>() {
                    @Override
                    public Count empty() {
                        return new Count(0);
                    }

                    @Override
                    public Count add(Count state, Double value) {
                        return new Count(state.rows() + 1);
                    }

                    @Override
                    public Count merge(Count left, Count right) {
                        return new Count(left.rows() + right.rows());
                    }

                    @Override
                    public Long finish(Count state) {
                        return state.rows();
                    }
                }));
        session.execute(STREAM + ";" + SUMMARIES
                + "; CREATE SUMMARY c EVERY INTERVAL '30 seconds' AS SELECT tally(value) AS n FROM m");
        IntStream.range(0, 5).forEach(step -> insert(7 * step + 1, 7 * step + 7));
        assertThat(number("SELECT sum(n) FROM c")).isEqualTo(180);
    }

    /** A deep plan is made again on a larger stack, which must not repeat the insert that led to it. */
    @Test
    void aDeepSummaryDoesNotRepeatAnInsert() {
        session.execute(STREAM + "; CREATE SUMMARY deep EVERY INTERVAL '10 seconds' AS SELECT sum(" + "abs(".repeat(120)
                + "series" + ")".repeat(120) + ") AS total FROM m");
        insert(1, 11);
        insert(12, 21);
        assertThat(number("SELECT count(*) FROM m")).isEqualTo(126);
        assertThat(number("SELECT sum(total) FROM deep")).isEqualTo(20 * 21);
    }

    @Test
    void withoutRawDataMemoryStopsGrowing() {
        session.execute(
                "SET retain_raw_data = false;" + STREAM
                        + "; CREATE SUMMARY a EVERY INTERVAL '100 seconds' RETAIN INTERVAL '5 minutes' AS SELECT series, kll(value) AS s FROM m GROUP BY series");
        long early = 0;
        for (int step = 0; step < 60; step++) {
            insert(step * 100 + 1, step * 100 + 100);
            early = step < 12 ? Math.max(early, database.budget().used()) : early;
        }
        assertThat(database.budget().used()).isPositive().isLessThan(2 * early);
        assertThat(number("SELECT count(DISTINCT window_end) FROM a")).isEqualTo(3);
    }

    @Test
    void aSummaryThatRanOutOfMemoryCatchesUpLater() {
        session.execute(
                STREAM
                        + "; CREATE SUMMARY a EVERY INTERVAL '1 hour' AS SELECT series, string_agg(repeat('x', 2000), '') AS s FROM m GROUP BY series");
        session.set("memory_limit", "8MB");
        insert(1, 3601);
        assertFails(ErrorKind.RESOURCE, "Summary a could not read its stream", () -> query("FROM a"));
        session.set("memory_limit", "1GB");
        assertThat(number("SELECT sum(length(s)) FROM a")).isEqualTo(6L * 3600 * 2000);
    }

    @Test
    void concurrentWritersAndReadersSeeSummariesThatAgreeWithTheRows() {
        session.execute(STREAM + ";" + SUMMARIES);
        try (var threads = Executors.newFixedThreadPool(3)) {
            List<CompletableFuture<Void>> writers = IntStream.range(0, 3)
                    .mapToObj(writer -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, 15)
                                    .forEach(i -> insert(i * 9 + writer * 3 + 1, i * 9 + writer * 3 + 3)),
                            threads))
                    .toList();
            do {
                assertThat(
                                number(
                                        "SELECT coalesce(sum(n), 0) - (SELECT count(*) FROM m WHERE ts <= (SELECT max(window_end) FROM a)) FROM a"))
                        .isZero();
            } while (!writers.stream().allMatch(CompletableFuture::isDone));
            writers.forEach(CompletableFuture::join);
        }
        assertThat(number("SELECT sum(n) FROM b")).isEqualTo(720);
    }

    @Test
    void arrowBatchesMatchByNameAndArriveWholeOrNotAtAll() {
        session.execute(
                "CREATE STREAM e (ts TIMESTAMP, v INT); CREATE SUMMARY s EVERY INTERVAL '1 second' AS SELECT sum(v) AS total FROM e");
        try (var allocator = new RootAllocator();
                var values = new BigIntVector("V", allocator);
                var times = new TimeStampMicroVector("ts", allocator)) {
            var batch = VectorSchemaRoot.of(values, times);
            for (int row = 0; row < 5000; row++) {
                values.setSafe(row, 2);
                times.setSafe(row, 1000L * (row + 1));
            }
            batch.setRowCount(5000);
            assertThat(session.append("e", batch)).isEqualTo(5000);
            assertThat(session.append("e")).isZero();
            values.set(4999, 1L << 40);
            assertFails(ErrorKind.DATA, "INTEGER", () -> session.append("e", batch));
            assertFails(
                    ErrorKind.INVALID, "lack the column \"v\"", () -> session.append("e", VectorSchemaRoot.of(times)));
            assertFails(ErrorKind.NAME, "Unknown stream \"s\"", () -> session.append("s", batch));
        }
        assertThat(number("SELECT count(*) FROM e")).isEqualTo(5000);
        assertThat(number("SELECT sum(total) FROM s")).isEqualTo(8000);
    }
}
