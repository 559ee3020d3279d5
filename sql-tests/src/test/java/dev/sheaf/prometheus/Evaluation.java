package dev.sheaf.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.sheaf.Column;
import dev.sheaf.DataFrame;
import dev.sheaf.Result;
import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.promql.syntax.PromqlLiterals;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An {@code eval} command of Prometheus's test format, with times in milliseconds. Sheaf gives no warnings or notes, and
 * words its own errors, so what a file expects of those is not checked.
 *
 * @param step zero in an instant query
 */
record Evaluation(String query, long start, long end, long step, boolean fails, boolean isOrdered, List<String> lines) {
    private static final String RANGE = "from (?<start>\\S+) to (?<end>\\S+) step (?<step>\\S+)";
    private static final Pattern COMMAND =
            Pattern.compile("eval(?:_(\\w+))? (?:instant at (?<time>\\S+)|range " + RANGE + ")\\s+(?<query>.+)");
    private static final Pattern RANGE_VECTOR = Pattern.compile("expect range vector " + RANGE);
    private static final Pattern READS_BOUNDS = Pattern.compile("(start|end|step|range)\\(\\)");
    private static final double TOLERANCE = 1e-6;
    private static final long MINUTE = 60_000;

    static Evaluation parse(String command, List<String> lines) {
        Matcher parts = COMMAND.matcher(command);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Unknown command: " + command);
        }
        boolean isInstant = parts.group("time") != null;
        return new Evaluation(
                parts.group("query"),
                millis(parts.group(isInstant ? "time" : "start")),
                millis(parts.group(isInstant ? "time" : "end")),
                isInstant ? 0 : millis(parts.group("step")),
                "fail".equals(parts.group(1)) || lines.stream().anyMatch(line -> line.startsWith("expect fail")),
                "ordered".equals(parts.group(1)) || lines.contains("expect ordered"),
                lines);
    }

    static long millis(String duration) {
        return Math.round(1000 * PromqlLiterals.duration(duration).orElseGet(() -> Double.parseDouble(duration)));
    }

    /** Throws the refusal, if Sheaf refuses a feature. */
    void check(Session session) {
        if (fails) {
            checkFails(session);
            return;
        }
        Optional<String> text =
                lines.stream().filter(line -> line.startsWith("expect string ")).findFirst();
        if (text.isPresent()) {
            String expected = SeriesNotation.unquote(text.get().substring("expect string ".length()));
            assertThat(frame(session).execute().toList())
                    .extracting(row -> row.getString("value"))
                    .containsExactly(expected);
            return;
        }
        Matcher grid = lines.stream()
                .map(RANGE_VECTOR::matcher)
                .filter(Matcher::matches)
                .findFirst()
                .orElse(null);
        var expected = new LinkedHashMap<Map<String, String>, SortedMap<Long, Double>>();
        lines.stream()
                .filter(line -> !line.startsWith("expect "))
                .map(SeriesNotation::parse)
                .forEach(series -> {
                    assertThat(series.hasHistograms())
                            .as("expects a native histogram")
                            .isFalse();
                    expected.put(
                            series.labels(),
                            grid == null
                                    ? series.samples(start, step)
                                    : series.samples(millis(grid.group("start")), millis(grid.group("step"))));
                });
        Map<Map<String, String>, SortedMap<Long, Double>> actual = series(frame(session));
        compare(actual, expected);
        if (isOrdered) {
            assertThat(List.copyOf(actual.keySet())).isEqualTo(List.copyOf(expected.keySet()));
        }
        if (step == 0 && grid == null && !READS_BOUNDS.matcher(query).find()) {
            checkAsMiddleStep(session, expected);
        }
    }

    private void checkFails(Session session) {
        try {
            fail("expected an error, but got " + frame(session).execute().toList());
        } catch (SheafException e) {
            if (e.kind() == ErrorKind.UNSUPPORTED || e.kind() == ErrorKind.INTERNAL || e.kind() == ErrorKind.RESOURCE) {
                throw e;
            }
        }
    }

    /** A step of a range query must give what the instant query at its time does. */
    private void checkAsMiddleStep(Session session, Map<Map<String, String>, SortedMap<Long, Double>> expected) {
        var around = new Evaluation(query, start - MINUTE, start + MINUTE, MINUTE, false, false, lines);
        Map<Map<String, String>, SortedMap<Long, Double>> actual = series(around.frame(session));
        actual.values().forEach(samples -> samples.keySet().retainAll(Set.of(start)));
        actual.values().removeIf(Map::isEmpty);
        compare(actual, expected);
    }

    private DataFrame frame(Session session) {
        return step == 0
                ? session.promql(query, Instant.ofEpochMilli(start))
                : session.promql(
                        query, Instant.ofEpochMilli(start), Instant.ofEpochMilli(end), Duration.ofMillis(step));
    }

    private static Map<Map<String, String>, SortedMap<Long, Double>> series(DataFrame frame) {
        var series = new LinkedHashMap<Map<String, String>, SortedMap<Long, Double>>();
        try (Result result = frame.execute()) {
            List<Column> columns = result.columns();
            for (Row row : result.toList()) {
                var labels = new TreeMap<String, String>();
                for (int i = 0; i < columns.size() - 2; i++) {
                    if (row.get(i) instanceof String value) {
                        labels.put(columns.get(i).name().replaceFirst("^label_(?=value$|ts$)", ""), value);
                    } else if (row.get(i) instanceof Map<?, ?> map) {
                        map.forEach((name, value) -> labels.put((String) name, (String) value));
                    }
                }
                Double earlier = series.computeIfAbsent(labels, _ -> new TreeMap<>())
                        .put(row.get("ts", Instant.class).toEpochMilli(), row.getDouble("value"));
                assertThat(earlier)
                        .as("another sample of %s at the same time", labels)
                        .isNull();
            }
        }
        return series;
    }

    private static void compare(
            Map<Map<String, String>, SortedMap<Long, Double>> actual,
            Map<Map<String, String>, SortedMap<Long, Double>> expected) {
        assertThat(actual.keySet()).isEqualTo(expected.keySet());
        expected.forEach((labels, samples) -> {
            SortedMap<Long, Double> found = actual.get(labels);
            if (!found.keySet().equals(samples.keySet())
                    || !samples.keySet().stream().allMatch(time -> agree(found.get(time), samples.get(time)))) {
                fail(labels + " should be " + samples + ", but is " + found);
            }
        });
    }

    private static boolean agree(double actual, double expected) {
        return Double.isFinite(expected)
                ? Math.abs(actual - expected) <= TOLERANCE * Math.abs(expected)
                : Double.compare(actual, expected) == 0;
    }
}
