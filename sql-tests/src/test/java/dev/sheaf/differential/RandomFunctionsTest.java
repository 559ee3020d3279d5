package dev.sheaf.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compares functions with DuckDB over random rows: those of time in several zones, around changes of the clocks.
 * {@code -Ddifferential.rows=n} sets the number of rows.
 */
class RandomFunctionsTest {
    private static final int ROWS = Integer.getInteger("differential.rows", 150);

    private static final String OF_INSTANTS = """
            t; t::DATE; t::TIMESTAMP; t::TIMESTAMP::TIMESTAMPTZ; t::VARCHAR::TIMESTAMPTZ; t::DATE::TIMESTAMPTZ; [t]; t < u::DATE
            hour(t); minute(t); dayofweek(t); yearweek(t); epoch(t); last_day(t); dayname(t); date_part('timezone', t)
            date_trunc('day', t); date_trunc('week', t); date_trunc('month', t); date_trunc('minute', t)
            (t + INTERVAL 1 DAY)::TIMESTAMP; (t - INTERVAL 1 MONTH)::TIMESTAMP; t + INTERVAL 90 MINUTE
            date_diff('day', t, u); date_diff('month', t, u); date_diff('minute', t, u); date_sub('hour', t, u)
            strftime(t, '%Y-%m-%d %H:%M %z %Z'); t AT TIME ZONE 'Asia/Kathmandu'; time_bucket(INTERVAL 3 DAY, t)
            time_bucket(INTERVAL 1 DAY, t, 'Europe/Oslo'); time_bucket(INTERVAL 5 HOUR, t, 'Europe/Oslo')
            time_bucket(INTERVAL 2 MONTH, t, 'Asia/Tokyo'); time_bucket(INTERVAL 7 HOUR, t, u); t::TIMESTAMP::TIMESTAMP(0)
            time_bucket(INTERVAL 1 WEEK, t::TIMESTAMP, INTERVAL 30 HOUR)""";

    private static final String OF_TEXTS_AND_NUMBERS = """
            damerau_levenshtein(a, b); jaro_similarity(a, b); jaro_winkler_similarity(a, b); jaccard(a || 'x', b || 'y')
            parse_filename(a); parse_filename(a, true); parse_dirpath(a); parse_path(a); url_encode(a); url_decode(url_encode(b))
            regexp_escape(a); regexp_extract(a, '(a+)(b*)', ['x', 'y']); bin(a); bin(n); to_base(abs(n), 7, 3); bit_count(n)
            left_grapheme(a, n % 5); right_grapheme(a, n % 5); format_bytes(n::BIGINT * 99991); bar(x, -50, 50, 9); a[n % 5]
            asinh(x); acosh(abs(x) + 1); atanh(x / 101); gamma(x + 0.01); lgamma(x + 0.01); even(x); round_even(x, 0)
            round_even(x::DECIMAL(9, 3), 2); fmod(x, 7); printf('%e|%10.3g|%+d|%#x|%-6.2s|%08.2f', x, x, n, abs(n), a, x)
            format('{:*^9}|{:+.2e}|{:,}|{:#b}|{:>7.3f}', a, x, n * 1000, n, x)""";

    private static final String AGGREGATES = """
            skewness(x); kurtosis(x); kurtosis_pop(x); sem(x); mad(x); mad(t::TIMESTAMP::DATE); entropy(n % 5); geomean(abs(x) + 1)
            max(a, 3); min(x, 2); arg_max(a, id, 4); arg_max_null(a, id); sum(n > 0)""";

    @ParameterizedTest
    @ValueSource(strings = {"America/New_York", "Australia/Lord_Howe", "Europe/London"})
    void timeInAZone(String zone) throws SQLException {
        compare(zone, OF_INSTANTS, "SELECT (%s)::VARCHAR FROM r ORDER BY id");
    }

    @Test
    void textAndNumbers() throws SQLException {
        compare("UTC", OF_TEXTS_AND_NUMBERS, "SELECT (%s)::VARCHAR FROM r ORDER BY id");
    }

    @Test
    void aggregatesOfGroupsAndOfFrames() throws SQLException {
        compare(
                "UTC",
                AGGREGATES + "; weighted_avg(x, abs(n) + 1); avg(t::DATE)::DATE",
                "SELECT (%s)::VARCHAR FROM r GROUP BY id %% 7 ORDER BY id %% 7");
        compare(
                "UTC",
                AGGREGATES,
                "SELECT (%s OVER (ORDER BY id ROWS 20 PRECEDING))::VARCHAR FROM r QUALIFY row_number() OVER (ORDER BY id) > 20 ORDER BY id");
    }

    private static void compare(String zone, String expressions, String query) throws SQLException {
        var differences = new ArrayList<String>();
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Connection sheaf = DriverManager.getConnection("jdbc:sheaf:");
                Statement oracle = duckDb.createStatement();
                Statement tested = sheaf.createStatement()) {
            for (String setup : List.of(
                    "SET TimeZone = '" + zone + "'",
                    "CREATE TABLE r (id INTEGER, t TIMESTAMPTZ, u TIMESTAMPTZ, a VARCHAR, b VARCHAR, n INTEGER, x DOUBLE)",
                    "INSERT INTO r VALUES " + rows(ZoneId.of(zone)))) {
                oracle.execute(setup);
                tested.execute(setup);
            }
            for (String expression : expressions.split("; |\n", -1)) {
                List<String> expected = column(oracle, query.formatted(expression));
                List<String> actual = column(tested, query.formatted(expression));
                assertThat(actual).hasSameSizeAs(expected);
                IntStream.range(0, expected.size())
                        .filter(i -> !agree(expected.get(i), actual.get(i)))
                        .limit(2)
                        .forEach(i -> differences.add(
                                expression + " in row " + i + ": " + actual.get(i) + ", not " + expected.get(i)));
            }
        }
        assertThat(differences).isEmpty();
    }

    private static String rows(ZoneId zone) {
        var random = new Random(zone.getId().hashCode());
        return IntStream.range(0, ROWS)
                .mapToObj(id -> Stream.of(
                                instant(zone, random),
                                instant(zone, random),
                                word(random),
                                word(random),
                                Integer.toString(random.nextInt(-999, 999)),
                                Double.toString(random.nextInt(-800, 800) / 8.0))
                        .map(value -> random.nextInt(20) == 0 ? "NULL" : "'" + value + "'")
                        .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                .collect(Collectors.joining(", "));
    }

    /** Within hours or a day of a change. */
    private static String instant(ZoneId zone, Random random) {
        Instant some = Instant.parse("2008-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(3000)));
        ZoneOffsetTransition change = zone.getRules().nextTransition(some);
        return (change == null ? some : change.getInstant())
                .plus(Duration.ofDays(random.nextInt(-1, 2)))
                .plusMillis(random.nextInt(-12, 12) * 600_000L + random.nextInt(2) * 700L)
                .toString();
    }

    private static String word(Random random) {
        return random.ints(random.nextInt(9), 0, 8)
                .mapToObj(i -> "aabbc/. ".substring(i, i + 1))
                .collect(Collectors.joining());
    }

    private static List<String> column(Statement statement, String query) throws SQLException {
        var values = new ArrayList<String>();
        try (ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                values.add(String.valueOf(rows.getString(1)));
            }
        }
        return values;
    }

    private static boolean agree(String expected, String actual) {
        String fraction = "-?\\d+(\\.\\d+(e[-+]\\d+)?|e[-+]\\d+)";
        if (!expected.matches(fraction) || !actual.matches(fraction)) {
            return expected.equals(actual);
        }
        double exact = Double.parseDouble(expected);
        return Math.abs(exact - Double.parseDouble(actual)) <= 1e-11 * Math.max(Math.abs(exact), 1);
    }
}
