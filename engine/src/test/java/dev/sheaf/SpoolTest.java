package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest extends SharingFixture {
    private static final String SELF_JOIN =
            "SELECT count(*), sum(length(b.note)) FROM readings a JOIN readings b ON a.id = b.id + 1 WHERE a.id % 1000 = 0";
    private static final String FAILING = "SELECT sum(100 / (id - 30000)) FROM readings";

    @Test
    void bothSidesOfAJoinALimitAndAFailureCompleteOnOneThreadBeyondMemory() throws IOException {
        createReadings("large", 200_000);
        Path spills = Files.createDirectory(folder.resolve("spills"));
        session.execute("SET threads = 1; SET sharing = 'always'; SET memory_limit = '6MB'; SET temp_directory = '"
                + spills + "'");
        String join = SELF_JOIN.replace("readings", "large");
        assertThat(session.explainAll(join, ExplainMode.ANALYZE))
                .containsOnlyOnce("ParquetScanExec")
                .contains("bytes_spilled=");
        try (Results results =
                session.execute(join + "; SELECT id FROM large LIMIT 3;" + FAILING.replace("readings", "large"))) {
            assertFails(ErrorKind.DATA, "zero", () -> results.get(2).toList());
            assertThat(texts(results.get(1))).containsExactly("(1)", "(2)", "(3)");
            assertThat(texts(results.get(0))).containsExactly("(200, 6400)");
        }
        assertThat(spills).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aResultThatNobodyReadsDoesNotHoldUpTheOthers(int threads) {
        createReadings("large", 200_000);
        session.execute("SET sharing = 'always'; SET memory_limit = '16MB'; SET threads = " + threads);
        try (Results results = session.execute("SELECT id, note FROM large; SELECT sum(id) FROM large")) {
            assertThat(texts(results.get(1))).containsExactly("(20000100000)");
            long expected = 1;
            for (Row row : results.get(0).rows()) {
                assertThat(row.getLong(0)).isEqualTo(expected++);
            }
            assertThat(expected).isEqualTo(200_001);
        }
    }

    @Test
    void whenFusedWorkFailsTheInnocentReaderRunsAgainAlone() {
        String innocent = "SELECT sum(val) FROM readings";
        List<String> expected = answers("off", innocent).getFirst();
        assertThat(explain("always", ExplainMode.TEXT, FAILING, innocent)).containsOnlyOnce("UngroupedAggregateExec");
        try (Results results = session.execute(FAILING + ";" + innocent)) {
            assertThat(texts(results.get(1))).isEqualTo(expected);
            assertFails(ErrorKind.DATA, "zero", () -> results.get(0).toList());
        }
    }

    @Test
    void aReaderThatHadEnoughIsUntouchedByALaterFailureOfWhatItShared() {
        session.set("threads", "1");
        DataFrame quotients =
                session.sql("SELECT 30000 / (30000 - id) AS q FROM readings").cache();
        try (Results results = session.executeAll(quotients.limit(1), quotients)) {
            assertFails(ErrorKind.DATA, "zero", () -> results.get(1).toList());
            assertThat(texts(results.get(0))).containsExactly("(1)");
        }
    }

    @Test
    void aPredicateInTwoBranchesOfTheFilterTreeGivesEachItsOwnRows() {
        assertSameAnswers(
                "SELECT id FROM readings WHERE parts = 1 AND note LIKE '%ab%'",
                "SELECT id, val FROM readings WHERE parts = 1",
                "SELECT id, city FROM readings WHERE parts = 1 AND val > 7",
                "SELECT val FROM readings WHERE val > 7",
                "SELECT city FROM readings WHERE val > 7 AND note LIKE '%ab%'");
    }

    @Test
    void cancellingOneReaderLeavesTheOtherWhole() {
        session.set("sharing", "always");
        String source = " FROM generate_series(1, 3000000) AS s(i)";
        try (Results results =
                session.execute("SELECT i" + source + "; SELECT i % 2, count(*)" + source + " GROUP BY 1 ORDER BY 1")) {
            results.get(0).cancel();
            assertThat(texts(results.get(1))).containsExactly("(0, 1500000)", "(1, 1500000)");
            assertFails(ErrorKind.CANCELLED, "cancel", () -> results.get(0).toList());
        }
    }

    @Test
    void theProducerStopsWhenNoReaderIsLeft() {
        String endless = "SELECT i FROM generate_series(1, 1000000000000000) AS s(i)";
        assertThat(answers("always", endless + " LIMIT 1", endless + " LIMIT 1 OFFSET 5"))
                .containsExactly(List.of("(1)"), List.of("(6)"));
    }

    @Test
    void aQueryThatRunsOutOfMemoryNamesItsOperatorAndFailsAlone() {
        createReadings("large", 200_000);
        session.execute("SET threads = 1; SET memory_limit = '6MB'");
        try (Results results = session.execute("SELECT quantile(note, 0.5) FROM large; SELECT sum(id) FROM large")) {
            assertThat(texts(results.get(1))).containsExactly("(20000100000)");
            assertFails(ErrorKind.RESOURCE, "memory_limit", () -> results.get(0).toList());
        }
    }
}
