package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PromQL's Java API, its errors and its limits. Its semantics are tested in {@code sql-tests}. */
class PromqlTest extends SessionFixture {
    private static final Instant MINUTE = Instant.ofEpochSecond(60);

    @BeforeEach
    void createMetric() {
        session.execute("""
                CREATE TABLE m AS SELECT TIMESTAMP '1970-01-01' + i * INTERVAL '30 seconds' AS ts, job, 'x' AS zone, i * k AS value
                FROM generate_series(0, 4) AS t(i), (VALUES ('a', 1), ('b', 10)) AS s(job, k)""");
    }

    private List<Double> values(String query) {
        return values(session.promql(query, MINUTE));
    }

    private static List<Double> values(DataFrame frame) {
        return frame.execute().toList().stream()
                .map(row -> row.getDouble("value"))
                .toList();
    }

    @Test
    void aFrameComposesAndSeesLaterRows() {
        DataFrame frame = session.promql("sum by (job) (m)", Instant.EPOCH, MINUTE, Duration.ofSeconds(25));
        DataFrame onlyB = frame.filter(Expressions.col("job").eq("b"));
        assertThat(values(frame)).containsExactly(0.0, 0.0, 1.0, 0.0, 0.0, 10.0);

        session.execute("INSERT INTO m VALUES ('1970-01-01 00:00:20', 'b', 'x', 7)");
        assertThat(values(onlyB)).containsExactly(0.0, 7.0, 10.0);
        assertThat(onlyB.execute().toList().getLast().get("ts", Instant.class)).isEqualTo(Instant.ofEpochSecond(50));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            ''                               | SYNTAX      | column 1: unexpected end of the query
            sum(m                            | SYNTAX      | column 6: unexpected end
            m{job="a}                        | SYNTAX      | a string is not closed
            m{job=a}                         | SYNTAX      | unexpected 'a'
            m{job="\\q"}                     | SYNTAX      | bad escape sequence \\q
            m{job="\\ud800"}                 | SYNTAX      | bad escape sequence
            m{job="\\xff"}                   | SYNTAX      | not valid UTF-8
            m{__name__="m"}                  | SYNTAX      | given twice
            {job=~".*"}                      | SYNTAX      | a selector needs a name
            m[5M]                            | SYNTAX      | '5M' is not a duration
            m[5s1m]                          | SYNTAX      | from the largest to the smallest
            m[0s]                            | SYNTAX      | at least 1ms
            m offset 1m[1m]                  | SYNTAX      | a range must directly follow a selector
            rate(m[1m])[5m]                  | SYNTAX      | a subquery has a colon
            (m) offset 1m                    | SYNTAX      | offset must follow a selector
            m @ 1 offset 1m @ 2              | SYNTAX      | @ is given twice
            m @ now()                        | SYNTAX      | start() or end()
            sum by (a) (m) by (a)            | SYNTAX      | only one by or without
            1e999                            | SYNTAX      | too large
            m @ Inf                          | INVALID     | the time after @ is out of range
            m[1000y]                         | INVALID     | a duration is out of range
            m{job=~"("}                      | INVALID     | bad regular expression
            rate(m)                          | INVALID     | argument 1 of rate must be a range vector, but is an instant vector
            topk(m, 1)                       | INVALID     | must be a scalar
            round(m, 1, 2)                   | INVALID     | round takes 1 or 2 arguments, not 3
            abs(m) by (job)                  | INVALID     | abs is not
            m[1m] + 1                        | INVALID     | but is a range vector
            1 > 2                            | INVALID     | needs bool
            m + bool m                       | INVALID     | bool can only follow a comparison
            m and 1                          | INVALID     | an operand of and must be an instant vector
            m or on(job) group_left m        | INVALID     | takes no group_left
            m + on(job) 1                    | INVALID     | has a scalar operand
            m + on(job) group_left(job) m    | INVALID     | both matched by on and copied
            topk(NaN, m)                     | INVALID     | is NaN
            rates(m[1m])                     | NAME        | Did you mean "rate"?
            histogram_count(m)               | UNSUPPORTED | the function histogram_count
            info(m)                          | UNSUPPORTED | the function info
            rate(m[1m] anchored)             | UNSUPPORTED | the modifier anchored
            m + fill(0) m                    | UNSUPPORTED | the modifier fill
            m </ 1                           | UNSUPPORTED | the operator </
            rate(m[1m - 2m])                 | INVALID     | must be at least 1ms, but is -60000ms
            rate(m[step()])                  | INVALID     | must be at least 1ms, but is 0ms
            m[min_of(1m / 0, 1m)]            | INVALID     | division by zero in a duration
            m[1m:1y * 1000]                  | INVALID     | a duration is out of range
            m offset time()                  | INVALID     | a duration may have only numbers
            m offset (1 > bool 0)            | INVALID     | a duration may have only numbers
            m[m]                             | INVALID     | a duration may have only numbers
            m + on(zone) m                   | DATA        | duplicate series for a match group on the right side
            m + on(zone) sum by (zone) (m)   | DATA        | many-to-one matching must be explicit, with group_left or group_right: {zone="x"}
            label_join(m, "job", "", "zone") | DATA        | the same labelset
            count_over_time(m[1y:1s])        | RESOURCE    | 1000000 steps
            """)
    void anErrorNamesItsCause(String query, ErrorKind kind, String message) {
        assertFails(kind, message, () -> values(query));
    }

    /** {@code %s} is the level below. The deepest query of each shape that is accepted must also run. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "(%s)",
                "-%s",
                "1 ^ %s",
                "%s + 1",
                "%s > 0",
                "%s or m",
                "%s * on(job) group_left(zone) m",
                "topk(scalar(sum(m)), %s)",
                "max_over_time(%s[1m:1m])",
                "label_replace(%s, 'job', '$1', 'job', '(.*)')"
            })
    void nestingIsBounded(String level) {
        int deepest = IntStream.iterate(100, depth -> depth - 1)
                .filter(depth -> isAccepted(nested(level, depth)))
                .findFirst()
                .orElseThrow();
        assertThat(deepest).isGreaterThan(40);
        assertThat(values(nested(level, deepest))).hasSize(2);
        assertFails(ErrorKind.RESOURCE, "the limit is", () -> values(nested(level, 2_000)));
    }

    private boolean isAccepted(String query) {
        try {
            return session.promql(query, MINUTE) != null;
        } catch (SheafException e) {
            assertThat(e).hasMessageContaining("nested too deeply: the limit is");
            return false;
        }
    }

    private static String nested(String level, int depth) {
        int hole = level.indexOf("%s");
        return level.substring(0, hole).repeat(depth) + "m"
                + level.substring(hole + 2).repeat(depth);
    }

    @Test
    void sizeIsBounded() {
        assertFails(ErrorKind.RESOURCE, "100000 characters", () -> values("m" + " ".repeat(100_000)));
        assertFails(ErrorKind.RESOURCE, "1000 selectors", () -> values(balanced("m", 10)));
        assertFails(ErrorKind.RESOURCE, "1000 selectors and calls", () -> values(balanced("scalar(vector(1))", 12)));
        assertFails(
                ErrorKind.RESOURCE,
                "regular expression is too large",
                () -> values("m{job=~'((a{1000}){1000}){1000}'}"));
        String multiplying = "label_replace(%s, 'job', '" + "$0".repeat(50) + "', 'job', '.*')";
        assertFails(ErrorKind.RESOURCE, "characters in a label", () -> values(nested(multiplying, 20)));
        assertThat(values(balanced("1", 12))).containsExactly(4096.0);
    }

    @Test
    void aTimeoutStopsAKernelOverLongWindows() {
        session.execute(
                "CREATE TABLE long AS SELECT TIMESTAMP '1970-01-01' + i * INTERVAL '1 second' AS ts, i * 7919 % 1000 AS value FROM range(200000) AS t(i)");
        DataFrame hours = session.promql(
                "mad_over_time(long[1w])",
                Instant.ofEpochSecond(200_000),
                Instant.ofEpochSecond(700_000),
                Duration.ofSeconds(1));
        assertFails(
                ErrorKind.TIMEOUT,
                "timeout",
                () -> hours.execute(Duration.ofMillis(500)).toList());
    }

    @Test
    void seriesThatOutgrowMemoryAreSpilled() {
        session.execute("""
                CREATE VIEW wide AS SELECT TIMESTAMP '1970-01-01' + (i / 20000) * INTERVAL '1 second' AS ts,
                  CAST(i % 20000 AS VARCHAR) AS id, i / 20000 AS value FROM range(1200000) AS t(i)""");
        session.set("threads", "2");
        session.set("memory_limit", "16MB");
        assertThat(values("sum(sum_over_time(wide[1m]))")).containsExactly(20_000.0 * 59 * 60 / 2);
    }

    private static String balanced(String leaf, int height) {
        String half = height == 1 ? leaf : balanced(leaf, height - 1);
        return "(" + half + "+" + half + ")";
    }
}
