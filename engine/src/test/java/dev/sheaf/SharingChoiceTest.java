package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharingChoiceTest extends SharingFixture {
    private static final String SCAN = "ParquetScanExec";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT sum(val) FROM @ WHERE city = 'oslo' | SELECT max(val) FROM @ WHERE city = 'lima'
            SELECT city, percentile_cont(0.9) WITHIN GROUP (ORDER BY val) FROM @ WHERE parts = 1 GROUP BY city \
                | SELECT city, percentile_cont(0.9) WITHIN GROUP (ORDER BY val) FROM @ WHERE parts = 2 GROUP BY city
            SELECT city, percentile_cont(0.9) WITHIN GROUP (ORDER BY val) FROM @ WHERE ts > now() - INTERVAL '5 minutes' GROUP BY city \
                | SELECT city, percentile_cont(0.9) WITHIN GROUP (ORDER BY val) FROM @ WHERE ts > now() - INTERVAL '1 minute' GROUP BY city
            SELECT sum(amount) FROM @ WHERE val > 5 | SELECT parts, count(note) FROM @ GROUP BY parts
            SELECT sum(val) FROM @ WHERE id < 100 | SELECT city, sum(val) FROM @ WHERE id > 39000 GROUP BY city
            """)
    void aPairGetsOneScanAndKeepsItsRows(String first, String second) {
        createReadings("vacant", 0);
        assertThat(linesWith(
                        explain(
                                "always",
                                ExplainMode.TEXT,
                                first.replace("@", "readings"),
                                second.replace("@", "readings")),
                        SCAN))
                .hasSize(1);
        assertSameAnswers(first.replace("@", "readings"), second.replace("@", "readings"));
        assertSameAnswers(first.replace("@", "vacant"), second.replace("@", "vacant"));
    }

    @Test
    void overlappingWindowsMergeAndTheGapIsNotRead() {
        String plan = explain(
                "always",
                ExplainMode.ANALYZE,
                "SELECT val FROM readings WHERE id > 10 AND id <= 3000",
                "SELECT amount FROM readings WHERE id > 2000 AND id <= 5000",
                "SELECT city FROM readings WHERE id > 38000");
        assertThat(plan).contains("((id > 10) AND (id <= 5000)) OR (id > 38000)", "row_groups_skipped=7");
    }

    @Test
    void readersOfTheSameColumnsShareAndTheThirdStaysSeparate() {
        String plan = explain(
                "auto",
                ExplainMode.TEXT,
                "SELECT city, sum(amount) FROM readings WHERE val < 500 GROUP BY city",
                "SELECT parts, max(amount) FROM readings WHERE val < 700 GROUP BY parts",
                "SELECT note FROM readings WHERE note LIKE '%abc%'");
        assertThat(linesWith(plan, SCAN))
                .satisfiesExactly(
                        shared -> assertThat(shared).contains("readers=2"),
                        separate -> assertThat(separate).contains("[note]"));
        assertThat(plan).containsPattern("Estimated cost: shared=[\\d.]+ms, separate=[\\d.]+ms");
    }

    @Test
    void readingTwiceIsChosenOverADearerBuffer() {
        String query = "SELECT count(*) FROM readings WHERE val > (SELECT avg(val) FROM readings)";
        assertThat(linesWith(explain("auto", ExplainMode.TEXT, query), SCAN)).hasSize(2);
        assertThat(explain("always", ExplainMode.TEXT, query))
                .containsOnlyOnce(SCAN)
                .containsOnlyOnce("buffered");
        assertSameAnswers(query);
    }

    @Test
    void aSmallBufferIsChosenOverReadingTwice() {
        String query =
                "SELECT count(*) FROM readings WHERE note = 'abc' AND id > (SELECT sum(length(note)) FROM readings)";
        assertThat(explain("auto", ExplainMode.TEXT, query))
                .containsOnlyOnce(SCAN)
                .containsOnlyOnce("buffered");
    }

    @Test
    void identicalSubplansRunOnce() {
        String query =
                "SELECT city, sum(1000 / (parts + 1)) FROM readings LEFT JOIN devices USING (device) WHERE tier IS NULL GROUP BY city";
        assertThat(explain("auto", ExplainMode.TEXT, query, query))
                .containsOnlyOnce("HashAggregateExec")
                .containsOnlyOnce("HashJoinExec");
        assertSameAnswers(query, query);
    }

    @Test
    void oneJoinServesDifferentFilters() {
        // Each aggregate needs the joined rows. One that could run below the join would have no use for it.
        String[] queries = {
            "SELECT model, sum(amount * tier) FROM readings JOIN devices USING (device) WHERE val < 900 GROUP BY model",
            "SELECT city, max(val) FROM readings JOIN devices USING (device) WHERE val < 950 AND model <> 'm1' GROUP BY city",
            "SELECT tier, count(*) FROM readings JOIN devices USING (device) WHERE val < 800 GROUP BY tier"
        };
        assertThat(explain("auto", ExplainMode.TEXT, queries)).containsOnlyOnce("HashJoinExec");
        assertSameAnswers(queries);
    }

    @Test
    void ungroupedAggregatesFuse() {
        String[] queries = {
            "SELECT sum(val), avg(amount) FROM readings WHERE parts = 1",
            "SELECT count(city), sum(val) FROM readings WHERE parts = 1"
        };
        assertThat(explain("auto", ExplainMode.TEXT, queries)).containsOnlyOnce("UngroupedAggregateExec");
        assertSameAnswers(queries);
    }

    @Test
    void aCoarseAggregateRollsUpFromStatesUnderAFilterOnTheKeys() {
        String[] queries = {
            "SELECT city, parts, avg(amount) FROM readings GROUP BY city, parts",
            "SELECT city, avg(amount), median(val) FROM readings WHERE parts > 0 GROUP BY city",
            "SELECT count(*), avg(amount) FROM readings WHERE city = 'nowhere'"
        };
        assertThat(explain("always", ExplainMode.TEXT, queries))
                .containsOnlyOnce(SCAN)
                .contains("avg_merge", "median_merge", "count_merge");
        assertSameAnswers(queries);
    }

    @Test
    void volatileExpressionsAreNeverMerged() {
        String query = "SELECT sum(random()) FROM readings WHERE random() < 0.5";
        List<List<String>> answers = answers("always", query, query);
        assertThat(answers.getFirst()).isNotEqualTo(answers.getLast());
    }

    @Test
    void offSharesNothing() {
        String query = "SELECT sum(val) FROM readings";
        assertThat(explain("off", ExplainMode.TEXT, query, query)).doesNotContain("SpoolExec");
    }

    @Test
    void aDiagramKeepsLiteralsAsText() {
        String plan = explain(
                "always",
                ExplainMode.MERMAID,
                "SELECT id FROM readings WHERE city = '\"]<b>'",
                "SELECT val FROM readings");
        assertThat(plan).startsWith("flowchart BT").contains("spool0 --> ").doesNotContain("<b>");
    }
}
