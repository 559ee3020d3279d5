package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.time.Duration;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches that do not fit in memory, and readers that leave a shared scan early. */
class WavesTest extends SessionFixture {
    private static final String FOREVER = " FROM generate_series(1, 1000000000000000) AS s(i)";

    /** Holds 100,000 values, which cannot spill. */
    private static String median(int offset) {
        return "SELECT quantile_disc(i + " + offset + ", 0.5) FROM range(1, 100000) AS s(i) WHERE i <> -" + offset;
    }

    @ParameterizedTest
    @ValueSource(strings = {"always", "off"})
    void aBatchThatDoesNotFitGivesEveryAnswerInAnyOrder(String sharing) {
        session.execute("SET threads = 2; SET memory_limit = '10MB'; SET sharing = " + sharing);
        String batch = IntStream.range(0, 16).mapToObj(WavesTest::median).collect(Collectors.joining(";"));
        try (Results results = session.execute(batch)) {
            for (int i = 0; i < 16; i++) {
                int query = i * 7 % 16;
                assertThat(texts(results.get(query))).containsExactly("(" + (50_000 + query) + ")");
            }
        }
    }

    @Test
    void laterWavesStillShare() {
        session.execute("SET threads = 1; SET memory_limit = '12MB'; SET sharing = 'always'");
        String batch = IntStream.range(0, 16).mapToObj(WavesTest::median).collect(Collectors.joining(";"));
        String plan = session.explainAll(batch, ExplainMode.ANALYZE);
        assertThat(plan).contains("Wave 2\n").doesNotContain("Wave 16\n");
        assertThat(plan.substring(plan.indexOf("Wave 2\n"))).contains("SpoolExec");
    }

    @Test
    void unreadRowsMakeWayForAQueryThatNeedsAllTheMemory() throws InterruptedException {
        session.execute("SET threads = 1; SET memory_limit = '8MB'; SET sharing = 'off'");
        String wide = "SELECT i, repeat('x', 100) FROM range(100000) AS s(i)";
        String median = "SELECT quantile_disc(i, 0.5) FROM range(1, 250000) AS s(i)";

        try (Results results = session.execute(wide + ";" + median)) {
            awaitMemory(used -> used > 3_500_000);
            assertThat(texts(results.get(1))).containsExactly("(125000)");
            assertThat(database.disk().used()).isPositive();
            long expected = 0;
            for (Row row : results.get(0).rows()) {
                assertThat(row.getLong(0)).isEqualTo(expected++);
            }
            assertThat(expected).isEqualTo(100_000);
        }
    }

    @Test
    void aQueryThatWaitsForItsWaveCanBeStopped() {
        session.execute("SET threads = 2; SET memory_limit = '1MB'; SET sharing = 'off'");
        try (Results results = session.execute(median(0) + ";" + ENDLESS, Duration.ofMillis(400))) {
            assertFails(ErrorKind.TIMEOUT, "timeout", () -> results.get(0).toList());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aLimitEndsWhileItsSharedScanGoesOn(int threads) {
        session.execute("SET sharing = 'always'; SET threads = " + threads);
        String batch =
                "SELECT i" + FOREVER + " LIMIT 2; SELECT sum(i) FROM (SELECT i" + FOREVER + " LIMIT 4);" + ENDLESS;
        assertThat(session.explainAll(batch, ExplainMode.TEXT)).containsOnlyOnce("SeriesScanExec");
        try (Results results = session.execute(batch)) {
            assertThat(texts(results.get(0))).containsExactly("(1)", "(2)");
            assertThat(texts(results.get(1))).containsExactly("(10)");
        }
    }

    @Test
    void aScanPausesForASlowReaderOnceTheOthersHaveEnough() {
        session.execute(
                "SET sharing = 'always'; SET memory_limit = '16MB'; SET max_temp_directory_size = '1KB'; SET threads = 1");
        try (Results results = session.execute("SELECT i" + FOREVER + " LIMIT 1; SELECT i" + FOREVER)) {
            assertThat(texts(results.get(0))).containsExactly("(1)");
            assertThat(texts(session.sql("SELECT count(*) FROM range(20000000) AS s(i) WHERE i % 2 = 0")
                            .execute()))
                    .containsExactly("(10000000)");
            assertThat(results.get(1).rows().iterator().next().getLong(0)).isEqualTo(1);
        }
    }

    @Test
    void aCancelledReaderFreesItsMemoryWhileItsSharedScanGoesOn() throws InterruptedException {
        session.execute("SET sharing = 'always'; SET threads = 2");
        try (Results results = session.execute(
                "SELECT i % 500000, count(*)" + FOREVER + " GROUP BY 1; SELECT i" + FOREVER + " WHERE i % 7 = 9")) {
            awaitMemory(used -> used > 3_000_000);
            results.get(0).cancel();
            awaitMemory(used -> used < 1_000_000);
            assertThat(session.progress()).isPresent();
        }
    }

    private void awaitMemory(LongPredicate condition) throws InterruptedException {
        for (int tries = 0; !condition.test(database.budget().used()); tries++) {
            assertThat(tries)
                    .as("Tries, with %d bytes in use", database.budget().used())
                    .isLessThan(2000);
            Thread.sleep(5);
        }
    }
}
