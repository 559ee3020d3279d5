package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sheaf.database.Query;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.optimizer.Optimizer;
import dev.sheaf.optimizer.sharing.SharingSearch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** PromQL's selectors are ordinary readers of a scan. */
class PromqlSharingTest extends SharingFixture {
    private static final int HOSTS = 5;
    private static final int SERIES = 2 * 3 * HOSTS;
    private static final int SECONDS = 7_200;
    private static final Pattern ROWS_SCANNED = Pattern.compile("rows_scanned=(\\d+)");

    /** Two hours of thirty series at one sample a second, in row groups of ten seconds. Each value is its own second. */
    @Override
    @BeforeEach
    void createTables() {
        Path file = folder.resolve("m.parquet");
        session.execute("""
                COPY (SELECT TIMESTAMP '1970-01-01' + (i / 30 + 1) * INTERVAL '1 second' AS ts, 'j' || (i %% 2) AS job,
                  CASE i %% 3 WHEN 0 THEN NULL WHEN 1 THEN 'eu' ELSE 'us' END AS region, 'h' || (i %% 5) AS host,
                  CAST(i / 30 + 1 AS DOUBLE) AS value
                FROM range(%d) AS t(i)) TO '%s' (ROW_GROUP_SIZE 300)""".formatted(SERIES * SECONDS, file));
        session.register("m", file);
    }

    private static String promql(String query, String times) {
        return "SELECT * FROM promql('" + query + "', " + times + ")";
    }

    /** How many seconds of the table each scan read. */
    private List<Integer> secondsScanned(String sharing, String... queries) {
        return ROWS_SCANNED
                .matcher(explain(sharing, ExplainMode.ANALYZE, queries))
                .results()
                .map(match -> Integer.parseInt(match.group(1)) / SERIES)
                .toList();
    }

    @Test
    void aShortAndALongRateShareTheLongScan() {
        String[] queries = {promql("rate(m[1m])", "3600"), promql("rate(m[5m])", "3600")};
        assertThat(secondsScanned("off", queries)).containsExactly(60, 300);
        assertThat(secondsScanned("auto", queries)).containsExactly(300);

        Plan batch = database.bind(binder -> Plan.batch(
                Stream.of(queries).map(query -> Query.parse(query).bind(binder)).toList()));
        Plan plan = Optimizer.optimize(batch);
        SharingSearch.Outcome outcome = SharingSearch.search(plan, false, true);
        assertThat(outcome.objective())
                .isCloseTo(SharingSearch.costOf(outcome.shared(), true), withinPercentage(1e-6))
                .isLessThan(SharingSearch.separateCost(plan, true));
    }

    @Test
    void disjointWindowsDoNotReadTheGap() {
        assertThat(secondsScanned(
                        "always",
                        promql("rate(m[1m])", "3600"),
                        promql("rate(m{job=\"j0\"}[2m] offset 20m)", "3600"),
                        promql("m @ 600", "3600"),
                        "SELECT count(*) FROM m WHERE ts > '1970-01-01 01:59:30'"))
                .containsExactly(60 + 120 + 300 + 30);
    }

    @Test
    void aRangeQueryScansOnceAndOnlyItsWindows() {
        assertThat(secondsScanned("auto", promql("rate(m[5m])", "600, 1200, 1")))
                .containsExactly(900);
        assertThat(secondsScanned("auto", promql("rate(m[5m] @ end())", "600, 7200, 10")))
                .containsExactly(300);
        assertThat(secondsScanned("auto", promql("rate(m[10s] offset 10s)", "30, 7200, 30")))
                .containsExactly(240 * 10);
    }

    /** The aggregations of a dashboard read one result of their common operand. The values are 3,600 and 3,540, 15 times each. */
    @Test
    void aggregationsShareTheirOperand() {
        String values = "(m{job=\"j0\"} or m{job=\"j1\"} offset 1m)";
        String[] queries = Stream.of("sum", "avg", "min", "max", "stddev", "stdvar")
                .flatMap(name -> Stream.of(name + " by (job, host) " + values, name + values))
                .map(query -> "SELECT round(sum(value), 6) FROM promql('" + query + "', 3600)")
                .toArray(String[]::new);
        assertThat(explain("always", ExplainMode.TEXT, queries)).containsOnlyOnce("UnionExec");
        List<List<String>> expected = DoubleStream.of(
                        107_100, 107_100, 35_700, 3_570, 35_700, 3_540, 35_700, 3_600, 0, 30, 0, 900)
                .mapToObj(value -> List.of("(" + value + ")"))
                .toList();
        assertThat(answers("always", queries)).isEqualTo(expected);
        assertThat(answers("off", queries)).isEqualTo(expected);
    }

    /** The sum of a window's seconds tells exactly which samples it held. */
    @Test
    void eachReaderKeepsItsOwnSamples() {
        var random = new Random(1);
        for (int round = 0; round < 4; round++) {
            var queries = new ArrayList<String>();
            var expected = new ArrayList<List<String>>();
            for (int i = 0; i < 4; i++) {
                RandomReader reader = RandomReader.draw(random);
                queries.addAll(List.of(reader.promql(), reader.sql()));
                expected.addAll(List.of(reader.expected(), reader.expected()));
            }
            for (String sharing : List.of("always", "auto")) {
                assertThat(answers(sharing, queries.toArray(String[]::new)))
                        .as(String.join(";\n", queries))
                        .isEqualTo(expected);
            }
            assertThat(linesWith(
                            explain("always", ExplainMode.TEXT, queries.toArray(String[]::new)), "ParquetScanExec"))
                    .hasSize(1);
        }
    }

    /** The same labels as a matcher, as SQL, and as the regions that pass. */
    private record Choice(String matcher, String condition, List<String> regions) {
        static final List<Choice> ALL = List.of(
                new Choice("", "true", List.of("none", "eu", "us")),
                new Choice("region=\"eu\"", "region = 'eu'", List.of("eu")),
                new Choice("region!=\"eu\"", "region IS DISTINCT FROM 'eu'", List.of("none", "us")),
                new Choice("region=~\"us|\"", "coalesce(region, 'us') = 'us'", List.of("none", "us")),
                new Choice("region!~\".+\"", "region IS NULL", List.of("none")));
    }

    /** Three steps from second 3,600. {@code pin} is zero if there is no {@code @}. */
    private record RandomReader(Choice choice, int range, int offset, int pin, int step) {
        static RandomReader draw(Random random) {
            return new RandomReader(
                    Choice.ALL.get(random.nextInt(Choice.ALL.size())),
                    random.nextInt(1, 200),
                    random.nextInt(-300, 300),
                    random.nextInt(3) == 0 ? random.nextInt(1_000, 6_000) : 0,
                    random.nextInt(1, 300));
        }

        int end(int index) {
            return (pin == 0 ? 3_600 + index * step : pin) - offset;
        }

        String promql() {
            return ("SELECT job, coalesce(region, 'none'), CAST(epoch(ts) AS INT), value"
                            + " FROM promql('sum without (host) (sum_over_time(m{%s}[%ds] offset %ds %s))', 3600, %d, %d)")
                    .formatted(choice.matcher, range, offset, pin == 0 ? "" : "@ " + pin, 3_600 + 2 * step, step);
        }

        String sql() {
            return IntStream.range(0, 3)
                    .mapToObj(index -> """
                            SELECT job, coalesce(region, 'none'), %d, sum(value) FROM m
                            WHERE %s AND ts > '%s' AND ts <= '%s' GROUP BY job, region""".formatted(
                                    3_600 + index * step,
                                    choice.condition,
                                    Instant.ofEpochSecond(end(index) - range),
                                    Instant.ofEpochSecond(end(index))))
                    .collect(Collectors.joining(" UNION ALL "));
        }

        List<String> expected() {
            var rows = new ArrayList<String>();
            for (int index = 0; index < 3; index++) {
                double sum = HOSTS
                        * IntStream.rangeClosed(end(index) - range + 1, end(index))
                                .sum();
                for (String region : choice.regions) {
                    for (String job : List.of("j0", "j1")) {
                        rows.add("(%s, %s, %d, %s)".formatted(job, region, 3_600 + index * step, sum));
                    }
                }
            }
            return rows.stream().sorted().toList();
        }
    }
}
