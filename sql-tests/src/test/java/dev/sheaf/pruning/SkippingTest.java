package dev.sheaf.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Results;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of pruning really skips, as EXPLAIN ANALYZE tells. One thread makes the counts exact. */
class SkippingTest {
    private final Session session = Sheaf.open();

    @TempDir
    Path folder;

    /**
     * Ten row groups of ten pages. {@code id} ascends. {@code scattered} and {@code kind} span nearly the same range in
     * every row group, but the one is unique, and the other is 'm' only in the seventh.
     */
    @BeforeEach
    void writeTable() {
        session.set("threads", "1");
        Path file = folder.resolve("t.parquet");
        session.execute("""
                COPY (SELECT i AS id, (i % 1000) * 10 + i / 1000 AS scattered,
                             CASE WHEN i = 6500 THEN 'm' WHEN i % 2 = 0 THEN 'a' ELSE 'z' END AS kind
                      FROM range(10000) AS r(i) ORDER BY i)
                TO 'FILE' (ROW_GROUP_SIZE 1000, PAGE_ROWS 100, BLOOM_FILTER_COLUMNS 'scattered')
                """.replace("FILE", file.toString())).close();
        session.register("t", file);
    }

    @AfterEach
    void closeSession() {
        session.close();
    }

    @Test
    void statisticsSkipRowGroupsAndTheIndexSkipsPages() {
        String scan = scanOf("SELECT sum(scattered) FROM t WHERE id BETWEEN 2950 AND 3149");
        assertThat(scan).contains("row_groups_skipped=8", "pages_skipped=17", "rows_scanned=300");
    }

    @Test
    void theDaysOfAZoneSkipRowGroups() {
        Path file = folder.resolve("hours.parquet");
        session.execute("COPY (SELECT to_timestamp(i * 3600) AS at FROM range(10000) AS r(i) ORDER BY i) TO '" + file
                        + "' (ROW_GROUP_SIZE 1000)")
                .close();
        session.register("hours", file);
        session.set("timezone", "America/New_York");
        for (String filter : List.of(
                "at::DATE = '1970-07-01'",
                "year(at) = 1969",
                "date_trunc('day', at) = '1970-07-01'",
                "at + INTERVAL 1 DAY < '1970-01-09'",
                "time_bucket(INTERVAL 1 DAY, at, 'Asia/Tokyo') < '1970-01-09'",
                "at AT TIME ZONE 'Europe/Oslo' < '1970-01-09'")) {
            assertThat(scanOf("SELECT count(*) FROM hours WHERE " + filter))
                    .as(filter)
                    .contains("row_groups_skipped=9");
        }
    }

    @Test
    void bloomFiltersSkipRowGroups() {
        assertThat(scanOf("SELECT sum(id) FROM t WHERE scattered IN (5003, 7004)"))
                .contains("row_groups_skipped=8");
    }

    @Test
    void dictionariesSkipRowGroups() {
        assertThat(scanOf("SELECT sum(id) FROM t WHERE kind LIKE '%m%'")).contains("row_groups_skipped=9");
    }

    @Test
    void settingTurnsStaticPruningOff() {
        session.set("pruning", "false");
        assertThat(scanOf("SELECT sum(id) FROM t WHERE id < 9000 AND scattered = 5003 AND kind = 'm'"))
                .contains("row_groups_skipped=0", "pages_skipped=0", "rows_scanned=10000");
    }

    @Test
    void footersAloneAnswerUnfilteredExtremes() {
        assertThat(analyze("SELECT min(id), max(scattered), count(kind), count(*) FROM t"))
                .doesNotContain("ParquetScanExec");
    }

    @Test
    void extremesReadOnlyTheBestRowGroups() {
        String sql = "SELECT min(id + 1), max(id) FROM t WHERE kind <> 'm'";
        assertThat(scanOf(sql)).contains("row_groups_skipped=8");
        session.set("aggregate_dynamic_filter", "false");
        assertThat(scanOf(sql)).contains("row_groups_skipped=0");
    }

    @Test
    void topKReadsOnlyTheBestRowGroup() {
        String sql = "SELECT * FROM t ORDER BY id DESC LIMIT 5";
        assertThat(scanOf(sql)).contains("row_groups_skipped=9");
        session.set("topk_dynamic_filter", "false");
        assertThat(scanOf(sql)).contains("row_groups_skipped=0");
    }

    @Test
    void joinKeysSkipRowGroupsAndPagesBetweenThem() {
        String sql = "SELECT sum(scattered) FROM t JOIN (VALUES (5), (9990)) AS v(k) ON id = k";
        assertThat(scanOf(sql)).contains("row_groups_skipped=8", "pages_skipped=18");
        session.set("join_dynamic_filter", "false");
        assertThat(scanOf(sql)).contains("row_groups_skipped=0");
    }

    @Test
    void fewJoinKeysAreLookedUpInBloomFilters() {
        assertThat(scanOf("SELECT sum(id) FROM t JOIN (VALUES (5003), (7004)) AS v(k) ON scattered = k"))
                .contains("row_groups_skipped=8");
    }

    @Test
    void onlyAReferencedFilterIsUpdated() {
        assertThat(updates("SELECT max(id) FROM t WHERE kind <> 'm'")).isPositive();
        assertThat(updates("SELECT max(i) FROM range(10000) AS r(i) WHERE i % 2 = 0"))
                .isZero();
    }

    private long updates(String sql) {
        Matcher updates = Pattern.compile("updates=(\\d+)").matcher(analyze(sql));
        return updates.results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
    }

    private String scanOf(String sql) {
        return analyze(sql)
                .lines()
                .filter(line -> line.contains("ParquetScanExec"))
                .findFirst()
                .orElseThrow();
    }

    private String analyze(String sql) {
        try (Results results = session.execute("EXPLAIN ANALYZE " + sql)) {
            return results.get(0).toList().stream()
                    .map(row -> row.getString(row.size() - 1))
                    .collect(Collectors.joining("\n"));
        }
    }
}
